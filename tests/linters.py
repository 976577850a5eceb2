"""clang-format and clang-tidy, always of one version, since each version judges differently."""

import fcntl
import shutil
import subprocess

from support import CACHE, ROOT

VERSION, RELEASE = 14, "bookworm"
NAMES = [f"{name}-{VERSION}" for name in ("clang-format", "clang-tidy", "clang")]
WRAPPER = """#!/bin/sh
root=$(dirname "$0")/..
LD_LIBRARY_PATH=$root/usr/lib/$(uname -m)-linux-gnu exec "$root/usr/bin/$(basename "$0")" "$@"
"""


def unpack(folder):
    shutil.rmtree(folder, ignore_errors=True)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    subprocess.run([ROOT / "scripts/make-sysroot", folder, architecture, RELEASE, *NAMES],
                   check=True, timeout=900)
    (folder / "draft").mkdir()
    for name in NAMES:
        (folder / "draft" / name).write_text(WRAPPER)
        (folder / "draft" / name).chmod(0o755)
    (folder / "draft").rename(folder / "commands")


def linter(name):
    """The machine's own if it has that version, or else one unpacked from Debian's packages."""
    program = f"{name}-{VERSION}"
    if shutil.which(program):
        return program
    if subprocess.run([ROOT / "scripts/install-packages", program], capture_output=True,
                      timeout=900).returncode == 0 and shutil.which(program):
        return program
    folder = CACHE / "linters"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "linters.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "commands").exists():
            unpack(folder)
    return str(folder / "commands" / program)
