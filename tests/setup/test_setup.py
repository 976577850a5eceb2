"""`setup` makes again what is damaged in the cache, and leaves the rest alone."""

import os
import shutil
import subprocess

import pytest
from support import CACHE, ROOT, write_tree

DAMAGE = {"removed": lambda path: path.unlink(), "emptied": lambda path: path.write_text(""),
          "altered": lambda path: path.write_text("WHOLE\n"),
          "no folder": lambda path: shutil.rmtree(path.parent)}


@pytest.fixture
def set_up(bringup, tmp_path):
    """Sets up a runtime whose download is lib/data. Returns how often that has been made."""
    write_tree(tmp_path, {"runtimes/toy/runtime.ini":
                          "extensions = .toy\nexec = true\ndownload = mkdir lib && "
                          f"echo whole >lib/data && echo >>{tmp_path}/downloads\n"})

    def run():
        process = bringup("setup", "host", "-r", "toy", cwd=tmp_path,
                          env={**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")})
        assert process.returncode == 0 and "ready" in process.stdout, process.stderr
        return len((tmp_path / "downloads").read_text())
    return run


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_mended(set_up, tmp_path, damage):
    assert set_up() == 1
    data, = tmp_path.glob("cache/bringup/*/*/lib/data")
    assert set_up() == 1
    DAMAGE[damage](data)
    assert set_up() == 2 and data.read_text() == "whole\n"
    assert set_up() == 2


def test_a_copied_cache_is_whole(set_up, tmp_path):
    assert set_up() == 1
    shutil.copytree((tmp_path / "cache").rename(tmp_path / "old"), tmp_path / "cache")
    assert set_up() == 1


@pytest.mark.full
def test_a_real_sysroot(bringup, run_tree, tmp_path):
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    mark = next(CACHE.glob("sysroots/luajit-armhf-*.done"))
    sysroot = tmp_path / "cache/bringup/sysroots" / mark.stem
    shutil.copytree(mark.with_suffix(""), sysroot, symlinks=True)
    shutil.copy(mark, sysroot.parent)

    def passes():
        run = run_tree({"a.lua": "print(1)\n"}, target="arm-hf", env=environment)
        return set(run.statuses().values()) == {"PASS"}

    def is_remade():
        process = bringup("setup", "arm-hf", "-r", "luajit", env=environment)
        assert process.returncode == 0, process.stderr
        return "has changed" in process.stdout + process.stderr
    assert passes() and not is_remade()
    next(sysroot.rglob("libm.so.6")).unlink()
    assert not passes()
    assert is_remade() and passes()


def fake_system(tmp_path, programs):
    """A PATH that has only the shell's usual tools, and these scripts."""
    for name in ("sed", "tr", "uname", "dirname", "grep", "env"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    return {"PATH": str(tmp_path), "OS_RELEASE": str(tmp_path / "os-release")}


def test_one_missing_package_costs_no_other(tmp_path):
    environment = fake_system(tmp_path, {
        "id": "echo 0", "dpkg-query": "", "apt-cache": "echo '  Depends: llvm-21'",
        "apt-get": f'case "$*" in *gone*) exit 100;; *install*) echo "$*" >>{tmp_path}/got;; esac'})
    process = subprocess.run([ROOT / "scripts/install-packages", "one", "gone", "llvm-tools"],
                             env=environment, capture_output=True, text=True, timeout=60)
    got = [line.split()[-1] for line in (tmp_path / "got").read_text().splitlines()]
    assert got == ["one", "llvm-21-tools"]
    assert process.returncode == 1 and process.stderr.endswith(": gone\n")


@pytest.mark.parametrize("system, advice", [("fedora", "dnf install"), ("arch", "pacman -S")])
def test_another_system_is_told_what_to_install(tmp_path, system, advice):
    (tmp_path / "os-release").write_text(f"ID={system}\n")
    process = subprocess.run([ROOT / "scripts/install-packages", "gcc"], timeout=60, text=True,
                             env=fake_system(tmp_path, {}), capture_output=True)
    assert advice in process.stderr and "Containerfile" in process.stderr


def test_jobs_reach_a_build_and_its_tree_is_named(bringup, tmp_path):
    write_tree(tmp_path, {"runtimes/mine/runtime.ini": "[runtime]\ndownloads-tree = yes\n"
                          "download = echo $BRINGUP_JOBS > jobs\n"})
    process = bringup("setup", "host", "-r", "mine", "-j", 5, cwd=tmp_path,
                      env={**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert process.returncode == 0, process.stderr
    tree = tmp_path / process.stdout.split("its tree is ")[1].strip()
    assert (tree / "jobs").read_text() == "5\n"
