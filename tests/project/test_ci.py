"""What .ci/run makes of each way in which `make test` can end."""

import shutil
import subprocess

import pytest
from support import ROOT, write_tree


@pytest.mark.parametrize("recipe, count, succeeds", [
    ("echo 3 passed, 0 failed", "3 passed, 0 failed", True),
    ("echo 3 passed, 2 failed; false", "3 passed, 2 failed", False),
    ("echo 3 passed, 1 failed", "3 passed, 1 failed", False),
    ("echo 3 passed, 0 failed; false", "3 passed, 1 failed", False),
    ("false", "0 passed, 1 failed", False),
    ("true", "0 passed, 1 failed", False),
], ids=["pass", "fail", "skip", "cut-short", "no-build", "no-count"])
def test_the_count_comes_last_and_once(tmp_path, recipe, count, succeeds):
    write_tree(tmp_path, {"Makefile": f"test:\n\t@echo progress; {recipe}\n"})
    shutil.copytree(ROOT / ".ci", tmp_path / ".ci")
    process = subprocess.run([tmp_path / ".ci/run"], text=True, timeout=60, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT)
    lines = process.stdout.splitlines()
    assert "progress" in lines and lines[-1] == count and process.stdout.count("passed") == 1
    assert (process.returncode == 0) == succeeds
