"""However it is installed, bringup needs no checkout, no root and no plain path."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile

import pytest
from support import BUILD, CACHE, ROOT, bringup, write_tree

USER = {"user": "nobody", "group": "nogroup"} if os.geteuid() == 0 else {}
OWN_TARGET = {"targets/mine/target.ini": "like = host\nstack = linux.h\n",
              "targets/mine/linux.h": '#include "stack/linux.h"\n'}


def call(*command, cwd=ROOT):
    subprocess.run(command, cwd=cwd, check=True, timeout=900, stdout=subprocess.DEVNULL)


def make_here(goal):
    call("make", "-s", f"BUILD={BUILD.relative_to(ROOT)}", goal)


@pytest.fixture
def folder():
    """Not pytest's own, which only its owner may enter."""
    with tempfile.TemporaryDirectory(suffix=" it's \"é\"") as name:
        os.chmod(name, 0o777)
        yield pathlib.Path(name)


def from_package(folder):
    make_here("deb")
    package, = BUILD.glob("bringup_*.deb")
    call("dpkg-deb", "-x", package, folder)
    folder.chmod(0o777)


def build_and_install(source, folder, *settings):
    call("make", "-s", "-j2", "CFLAGS=-O0", *settings, "install", f"DESTDIR={folder}",
         "PREFIX=/usr", cwd=source)
    shutil.rmtree(source)


def from_clone(folder):
    call("git", "clone", "-q", ROOT.as_uri(), folder / "source")
    build_and_install(folder / "source", folder)


def from_tarball_with_posix_alone(folder):
    make_here("dist")
    tarball, = BUILD.glob("bringup-*.tar.gz")
    call("tar", "-xf", tarball, "-C", folder)
    build_and_install(next(folder.iterdir()), folder, "CPPFLAGS=-DBRINGUP_POSIX_ONLY")


def run_installed(folder, *arguments):
    run = subprocess.run(
        [folder / "usr/bin/bringup", *arguments], cwd=folder, capture_output=True, text=True,
        env={"PATH": f"/usr/local/bin:/usr/bin:/bin:{CACHE}/unpacked/commands", "HOME": str(folder),
             "XDG_CACHE_HOME": str(folder / "cache")}, timeout=1800, **USER)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.parametrize("install", [
    from_package, pytest.param(from_clone, marks=pytest.mark.full),
    pytest.param(from_tarball_with_posix_alone, marks=pytest.mark.full)])
def test_it_runs_anywhere_as_an_ordinary_user(folder, install):
    install(folder)
    write_tree(folder, OWN_TARGET)
    printed = run_installed(folder, "run", "boot", "invoke/raw-entry.c", "gc/stack-bounds-main.c",
                            "-r", "c", "-t", "mine,arm-hf,aix-ppc")
    assert "UNSUPPORTED" not in printed and "BLOCKED" not in printed
    results = (folder / "reports/latest/results.json").read_text()
    assert str(ROOT) not in results and "function-descriptor" in results
    assert (folder / "cache/bringup/prepared").is_dir() and not (folder / ".cache").exists()
    assert (folder / "usr/share/man/man1/bringup.1").is_file()
    assert (folder / "usr/share/bash-completion/completions/bringup").is_file()


@pytest.mark.full
def test_the_whole_matrix_from_an_empty_cache(folder, run_cells):
    from_clone(folder)
    run_installed(folder, "setup")
    run_installed(folder, "run")

    def verdicts(cells):
        return {(cell["case"], cell["target"], cell["runtime"]): cell["status"] for cell in cells}
    stored = json.loads((folder / "reports/latest/results.json").read_text())
    assert verdicts(stored["cells"]) == verdicts(run_cells().cells)


def test_the_man_page_and_the_completion_know_every_command():
    commands = [line.split()[0] for line in bringup("--help").stdout.splitlines()
                if line.startswith("  ")]
    page = (ROOT / "packaging/bringup.1").read_text().partition(".SH COMMANDS")[2].split()
    assert len(commands) > 10 and all(command in page for command in commands)

    def complete(*words):
        script = (f'. packaging/bringup.bash; COMP_WORDS=("$@"); COMP_CWORD={len(words)}; '
                  '_bringup "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        return subprocess.check_output(["bash", "-c", script, "-", BUILD / "bringup", *words],
                                       cwd=ROOT, text=True, timeout=60).split()
    assert set(commands) < set(complete(""))
    assert complete("run", "--sha") == ["--shard"]
    assert complete("run", "-t", "host,arm-") == ["host,arm-hf"]
