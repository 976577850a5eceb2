"""Getting Debian's packages, on machines that are not like this one, without harming them."""

import os
import shutil
import subprocess

import pytest
from support import ROOT, write_tree

# apt on a machine that has gcc-multilib, and lacks the package `gone`.
APT_GET = """case "$*" in
    *gone*) exit 100 ;;
    *--simulate*--no-remove*gcc-arm*) exit 100 ;;
    *--simulate*gcc-arm*) printf '%s 1\\n' 'Remv gcc-multilib' 'Inst binutils-arm' 'Inst gcc-arm' ;;
    *--simulate*ssh-server*) printf 'Inst %s 1\\n' libwrap0 systemd ssh-server ;;
    *--simulate*) ;;
    *install*) echo "$*" >>"$LOG" ;;
    esac"""


def fake_system(tmp_path, programs):
    """A PATH that has only the shell's usual tools, and these scripts."""
    for name in ("sed", "tr", "uname", "dirname", "grep", "env"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    return {"PATH": str(tmp_path), "OS_RELEASE": str(tmp_path / "os-release"),
            "HOME": str(tmp_path), "LOG": str(tmp_path / "log")}


@pytest.fixture
def install(tmp_path):
    """Returns the process, and what apt and the two scripts were asked to do."""
    note = 'shift; echo "${0##*/} $*" >>"$LOG"'
    environment = fake_system(tmp_path, {
        "id": "echo 0", "dpkg-query": "", "apt-cache": "echo '  Depends: llvm-21'",
        "apt-get": APT_GET, "unpack-packages": note, "borrow-gcc": note})
    shutil.copy(ROOT / "scripts/install-packages", tmp_path)

    def run(*packages):
        process = subprocess.run([tmp_path / "install-packages", *packages], env=environment,
                                 capture_output=True, text=True, timeout=60)
        lines = (tmp_path / "log").read_text().splitlines()
        assert all("--no-remove" in line for line in lines if " install " in line)
        return process, [line.split("Use-Pty=0 ")[-1] for line in lines]
    return run


def test_one_missing_package_costs_no_other(install):
    process, done = install("one", "gone", "llvm-tools")
    assert done == ["one", "llvm-21-tools"]
    assert process.returncode == 1 and process.stderr.endswith(": gone\n")


def test_what_would_remove_a_package_or_start_a_server_is_unpacked(install):
    process, done = install("one", "gcc-arm", "ssh-server")
    assert done == ["one binutils-arm libwrap0", "unpack-packages gcc-arm ssh-server"]
    assert process.returncode == 0


def test_a_big_endian_compiler_that_is_not_offered_is_borrowed(install):
    assert install("one", "gcc-powerpc64-linux-gnu")[1] == ["one", "borrow-gcc powerpc64-linux-gnu"]


@pytest.mark.parametrize("system, advice", [("fedora", "dnf install"), ("arch", "pacman -S")])
def test_another_system_is_told_what_to_install(tmp_path, system, advice):
    (tmp_path / "os-release").write_text(f"ID={system}\n")
    process = subprocess.run([ROOT / "scripts/install-packages", "gcc"], timeout=60, text=True,
                             env=fake_system(tmp_path, {}), capture_output=True)
    assert advice in process.stderr and "Containerfile" in process.stderr


def with_cache(tmp_path):
    """The cache's commands come first, as if this machine had none of their names."""
    return {**os.environ, "XDG_CACHE_HOME": str(tmp_path),
            "PATH": f"{tmp_path}/bringup/unpacked/commands:{os.environ['PATH']}"}


def test_an_unpacked_cross_compiler_works(run_cells, tmp_path):
    version = int(subprocess.check_output(["arm-linux-gnueabihf-gcc", "-dumpversion"]))
    packages = [f"gcc-{part}arm-linux-gnueabihf" for part in ("", f"{version}-")]
    made = set()
    for package in packages:
        subprocess.run([ROOT / "scripts/unpack-packages", tmp_path / "bringup/unpacked", package],
                       check=True, timeout=600)
        made.add((tmp_path / "bringup/unpacked/root/usr/include").lstat().st_ctime_ns)
    assert len(made) == 1, "a link that a running compiler may need was made afresh"
    driver = (tmp_path / "bringup/unpacked/commands/arm-linux-gnueabihf-gcc").resolve()
    assert driver.is_relative_to(tmp_path.resolve())
    run = run_cells("boot", "profiler/reload.c", "-t", "arm-hf", "-r", "c",
                    env=with_cache(tmp_path))
    assert set(run.statuses().values()) == {"PASS"}, run.stdout


@pytest.mark.parametrize("target, triple", [("ppc64", "powerpc64-linux-gnu"),
                                            ("aix-ppc", "powerpc-linux-gnu")])
def test_a_borrowed_compiler_keeps_the_targets_abi(run_cells, tmp_path, target, triple):
    subprocess.run([ROOT / "scripts/borrow-gcc", tmp_path / "bringup/unpacked", triple],
                   check=True, timeout=1800)
    run = run_cells("boot", "invoke/raw-entry.c", "-t", target, "-r", "c", env=with_cache(tmp_path))
    assert run.returncode == 0 and run["boot/threads.c"]["status"] == "PASS", run.stdout
    assert run["invoke/raw-entry.c"]["kind"] == "trait"


def test_a_missing_keyring_is_named_with_its_remedy(tmp_path):
    process = subprocess.run([ROOT / "scripts/make-sysroot", tmp_path / "root", "armhf", "bookworm",
                              "dash"], env={**os.environ, "DEBIAN_KEYRING": "/none"}, text=True,
                             capture_output=True, timeout=60)
    assert process.returncode == 1 and "install debian-archive-keyring" in process.stderr


@pytest.mark.parametrize("set_up, ran, succeeds", [(0, 0, True), (1, 0, False), (0, 1, False)])
def test_make_matrix_runs_what_it_can_and_then_fails(tmp_path, set_up, ran, succeeds):
    write_tree(tmp_path, {"bringup": f"""#!/bin/sh
        case $1 in setup) echo "host c ready"; echo "arm-hf mono lacks"; exit {set_up};;
        *) echo the matrix; exit {ran};; esac"""})
    (tmp_path / "bringup").chmod(0o755)
    process = subprocess.run(["make", "-o", "program", f"BUILD={tmp_path}", "matrix"], cwd=ROOT,
                             text=True, capture_output=True, timeout=60)
    assert "the matrix" in process.stdout and (process.returncode == 0) == succeeds
    assert ("arm-hf mono lacks" in process.stderr) == bool(set_up)
