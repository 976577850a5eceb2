"""Builds Perl with USDT probes from Debian's source package, once.

Run it to build ahead of the tests; it prints the build tree.
"""

import fcntl
import os
import re
import shutil
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
FOLDER = CACHE / "bringup" / "tests" / "perl-dtrace"
STEP_SECONDS = 1800


def step(folder: Path, *command: str) -> None:
    with open(FOLDER / "build.log", "a") as log:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log,
                              stderr=log, timeout=STEP_SECONDS)
    if done.returncode:
        raise RuntimeError(f"`{' '.join(command)}` failed; see {log.name}")


def source_list() -> str:
    """This machine's own entry for Debian 12, as a deb-src line."""
    listing = subprocess.check_output(
        ["apt-get", "--print-uris", "update"], text=True, timeout=60)
    match = re.search(r"^'(\S+)/dists/bookworm/InRelease'", listing, re.MULTILINE)
    if not match:
        raise RuntimeError("apt's sources have no entry for bookworm")
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    return f"deb-src [signed-by={keyring}] {match[1]} bookworm main\n"


def unpack_source(tree: Path) -> None:
    """Uses a private copy of apt's state, so that it needs no root and changes nothing."""
    state = FOLDER / "apt"
    (state / "lists" / "partial").mkdir(parents=True)
    (state / "sources.list").write_text(source_list())
    apt = ["apt-get", f"-oDir::Etc::SourceList={state}/sources.list",
           "-oDir::Etc::SourceParts=-", f"-oDir::State::Lists={state}/lists",
           f"-oDir::Cache={state}"]
    step(state, *apt, "update")
    step(state, *apt, "source", "--download-only", "perl")
    step(state, "dpkg-source", "--extract", str(next(state.glob("perl_*.dsc"))), str(tree))
    shutil.rmtree(state)


def build() -> Path:
    """Returns the build tree, which is not installed."""
    tree = FOLDER / "perl"
    FOLDER.parent.mkdir(parents=True, exist_ok=True)
    with open(FOLDER.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (FOLDER / "done").exists():
            shutil.rmtree(FOLDER, ignore_errors=True)
            unpack_source(tree)
            step(tree, "sh", "Configure", "-des", "-Dusedtrace", "-Dusethreads", "-Doptimize=-O0")
            step(tree, "nice", "make")
            (FOLDER / "done").touch()
    return tree


if __name__ == "__main__":
    print(build())
