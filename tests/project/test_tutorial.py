"""The tutorial's commands, run as they stand, print the lines that it shows."""

import os
import re
import subprocess

import pytest
from support import BUILD, ROOT, set_up


@pytest.mark.full
def test_the_tutorial_goes_from_red_to_green(tmp_path):
    set_up("arm64", "-r", "luajit")
    for name in "scripts", "cases":
        (tmp_path / name).symlink_to(ROOT / name)
    blocks = re.findall(r"(?ms)^```(sh)?\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text())
    script = "".join(text for language, text in blocks[1:] if language)
    (tmp_path / "steps").write_text(script)
    variables = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", "NO_COLOR": "1",
                 "LANG": "C.UTF-8"}
    done = subprocess.run(["script", "-qec", "stty cols 100; bash steps", "/dev/null"],
                          cwd=tmp_path, env=variables, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout
    # The path of a case and the emulator's version differ from one machine to the next.
    shown = [line for language, text in blocks if not language for line in text.splitlines()
             if "next:" not in line and "qemu-aarch64" not in line]
    assert len(shown) > 15 and [line for line in shown if line not in done.stdout] == []
