"""`setup` makes again what is damaged in the cache, and leaves the rest alone."""

import os
import shutil

import pytest
from support import CACHE, write_tree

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
    mark = max(CACHE.glob("sysroots/luajit-armhf-*.done"), key=os.path.getmtime)
    assert not any(path.is_char_device() for path in mark.with_suffix("").rglob("*"))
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


def test_jobs_reach_a_build_and_its_tree_is_named(bringup, tmp_path):
    write_tree(tmp_path, {"runtimes/mine/runtime.ini": "[runtime]\ndownloads-tree = yes\n"
                          "download = echo $BRINGUP_JOBS > jobs\n"})
    process = bringup("setup", "host", "-r", "mine", "-j", 5, cwd=tmp_path,
                      env={**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert process.returncode == 0, process.stderr
    tree = tmp_path / process.stdout.split("its tree is ")[1].strip()
    assert (tree / "jobs").read_text() == "5\n"
