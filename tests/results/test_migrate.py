"""A run and the known failures, as version 0.1.0 stored them, still mean what they meant."""

import json
import shutil

import pytest
from support import ROOT, Run, bringup, write_tree

STORED = ROOT / "tests/fixtures/results-1-parts"


@pytest.fixture
def tree(tmp_path):
    """The run was made with this fault in LuaJIT."""
    return write_tree(shutil.copytree(STORED, tmp_path / "tree"), {
        "runtimes/luajit/local.ini": "environment = LUA_INIT='bit.rol = bit.ror'"})


def run(tree, *flags):
    return Run(bringup("run", "cases", "-t", "host", "--no-explain", "-o", "new", *flags, cwd=tree),
               tree / "new")


def test_the_run_opens_whole(tree):
    merged = Run(bringup("merge", "run", "-o", "merged", cwd=tree), tree / "merged")
    assert merged.cells == json.loads((STORED / "run/results.json").read_text())["cells"]


def test_nothing_unchanged_is_red_against_it(tree):
    shutil.rmtree(tree / "targets")
    assert run(tree, "--baseline", "run").returncode == 0
    write_tree(tree, {"cases/one-fails.t": (STORED / "cases/one-fails.t").read_text().replace(
        "exit 1", "kill 'SEGV', $$")})
    assert run(tree, "--baseline", "run").returncode == 1


def test_the_known_failures_match_and_are_made_exact(tree):
    listed = run(tree)
    entries = (tree / "targets/host/known-failures.ini").read_text().count("[case ")
    excused = [cell for cell in listed.cells if cell.get("known") and not cell.get("summed")]
    assert listed.returncode == 0 and len(excused) == entries
    assert "1 removed, 2 made exact" in bringup("known", "new", cwd=tree).stdout
    assert run(tree).statuses() == listed.statuses()
    write_tree(tree, {"runtimes/luajit/local.ini": "environment = LUA_INIT='bit.rol = bit.lshift'"})
    assert "its wrong values have changed" in run(tree)["sweep.lua"]["reason"]
