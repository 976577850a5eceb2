"""What the end-to-end tests share."""

import json
import os
import pathlib
import platform
import subprocess
import tempfile
import time

import pytest

ROOT = pathlib.Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BRINGUP_BUILD", "build")
PROGRAM = BUILD / "bringup"
CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache") / "bringup"
LLVM = min(pathlib.Path("/usr/lib").glob("llvm-*/bin/FileCheck")).parent.parent
IS_DEBIAN_12 = platform.freedesktop_os_release().get("VERSION_CODENAME") == "bookworm"
LIT = str(LLVM / "build/utils/lit/lit.py")


def bringup(*arguments, cwd=ROOT, timeout=600, **options):
    """Runs the real program to its end."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([PROGRAM, *map(str, arguments)], cwd=cwd, timeout=timeout,
                          capture_output=True, encoding="utf-8", errors="replace", **options)


def set_up(*arguments):
    """`make test` itself sets up only the default targets, routes and variants."""
    process = bringup("setup", *arguments, timeout=1800)
    assert process.returncode == 0, process.stdout + process.stderr


def arm_sysroot(runtime):
    """The one that arm-hf uses by default; the cache may also hold those of other releases."""
    set_up("arm-hf", "-r", runtime)
    name = "a" + {"mono": ".cs", "perl": ".pl", "cpython": ".py"}[runtime]
    with tempfile.TemporaryDirectory() as scratch:
        write_tree(pathlib.Path(scratch), {name: f"# RUN: printf %%s %{{sysroot}} >{scratch}/said"})
        bringup("run", name, "-t", "arm-hf", "-r", runtime, cwd=scratch)
        return pathlib.Path(pathlib.Path(scratch, "said").read_text())


class Run:
    """A finished `bringup run`, and the results that it stored."""

    def __init__(self, process, folder):
        self.returncode, self.folder = process.returncode, folder
        self.stdout, self.stderr = process.stdout, process.stderr
        stored = folder / "results.json"
        assert stored.exists(), process.stdout + process.stderr
        self.results = json.loads(stored.read_text())
        self.cells = self.results["cells"]

    def __getitem__(self, key):
        """The one cell with this case, or case and target, or case, target and runtime."""
        key = (key,) if isinstance(key, str) else key
        found = [cell for cell in self.cells
                 if (cell["case"], cell["target"], cell["runtime"])[:len(key)] == key]
        assert len(found) == 1, f"{len(found)} cells match {key}:\n{self.stdout}"
        return found[0]

    def statuses(self):
        return {cell["case"]: cell["status"] for cell in self.cells}


def write_tree(folder, files):
    """Writes {relative path: text or bytes} below the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.01)


def is_alive(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def by_target(trials):
    """Parameters for trials that have a name and a target. CI has no time for the rarer CPUs."""
    rarer = ("s390x", "riscv64", "ppc64le", "mipsel", "sparc64")
    return [pytest.param(each, id=f"{each.name}-{each.target}",
                         marks=[pytest.mark.full] if each.target in rarer else [])
            for each in trials]
