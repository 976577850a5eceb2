"""Mono from Debian's source package: without `__thread`, for ppc64 (function descriptors) and for
this machine.

Each tree is made once, in ~/.cache/bringup/tests/. Run as a program, this prints their paths.
"""

import fcntl
import json
import os
import pathlib
import shutil
import subprocess
import tempfile

from support import ROOT, bringup, set_up

CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache")
TREES = CACHE / "bringup/tests"
BINARY = "mono/mini/mono-sgen"
CLASS_LIBRARIES = "mcs/class/lib/net_4_x"


def step(folder, *command):
    """Runs one step at low priority. If it fails, the end of its output is the error."""
    done = subprocess.run(["nice", *map(str, command)], cwd=folder, timeout=3600,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
    assert done.returncode == 0, f"{command} failed in {folder}:\n{done.stdout[-4000:]}"
    return done.stdout


def fetch(tree, package):
    step(ROOT, ROOT / "scripts/install-packages", "dpkg-dev", "xz-utils")
    step(ROOT, ROOT / "scripts/get-source", tree, package)


def copy_variant(tree, target):
    """A copy of what `setup` builds for mono:pthread-keys, which a test is free to change."""
    flags = ["-r", "mono:pthread-keys"]
    set_up(target, *flags)
    with tempfile.TemporaryDirectory() as scratch:
        bringup("run", "boot/hello.cs", "-t", target, *flags, "-o", scratch)
        lanes = json.loads(pathlib.Path(scratch, "results.json").read_text())["run"]["lanes"]
    shutil.copytree(next(lane["root"] for lane in lanes if "root" in lane), tree, symlinks=True)


def plant_descriptor_bug(tree):
    shutil.copytree(pthread_tree(), tree, symlinks=True)
    source = tree / "mono/mini/mini-runtime.c"
    opening = "mini_create_ftnptr (MonoDomain *domain, gpointer addr)\n{\n"
    text = source.read_text()
    assert text.count(opening) == 1, f"{source} must define mini_create_ftnptr once"
    source.write_text(text.replace(opening, opening + "\treturn addr;\n"))
    step(tree, "make", "-C", "mono/mini", "mono-sgen")


def made_once(name, make):
    TREES.mkdir(parents=True, exist_ok=True)
    tree, done = TREES / name, TREES / f"{name}.done"
    with open(TREES / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            shutil.rmtree(tree, ignore_errors=True)
            make(tree)
            done.touch()
    return tree


def pthread_tree():
    """The build tree, for `--runtime-root mono=TREE -t ppc64`."""
    return made_once("mono-ppc64", lambda tree: copy_variant(tree, "ppc64"))


def host_tree(name="mono-host"):
    """Files of tests run side by side, so one that changes the tree names a copy of its own."""
    return made_once(name, lambda tree: copy_variant(tree, "host"))


def descriptor_bug_tree():
    """A copy whose mini_create_ftnptr returns the code's address, not a descriptor for it."""
    return made_once("mono-ppc64-descriptor-bug", plant_descriptor_bug)


if __name__ == "__main__":
    print(pthread_tree(), descriptor_bug_tree(), sep="\n")
