"""Crossings, limits and distance: what they reach in real back ends."""

import re

import mono_build
import pytest
from support import Run, bringup, set_up, write_tree
from test_abi import parts


def sweep(folder, *flags):
    return Run(bringup("codegen", *flags, "-o", folder / "out", cwd=folder, timeout=1800),
               folder / "out")


def limits_of(folder, options):
    write_tree(folder, {"runtimes/luajit/local.ini": f"[runtime]\noptions = {options}\n"})
    run = sweep(folder, "-t", "host", "-r", "luajit", "--kind", "limits", "--regime", "none")
    return run, int(re.search(r"the most that it compiles is .*?(\d+) constants", run.stderr)[1])


def test_the_size_at_which_a_runtime_stops_compiling_is_found(tmp_path):
    (first, fewer), (second, more) = (limits_of(tmp_path / str(most), f"-Omaxirconst={most}")
                                      for most in (200, 300))
    assert more - fewer == 50  # a real takes two places
    for run in first, second:
        assert [cell["status"] for cell in parts(run) if "/constants-" in cell["case"]] == ["PASS"]
    assert first.statuses().keys() == second.statuses().keys()


def test_a_loop_that_carries_more_than_the_registers_hold(tmp_path):
    set_up("arm64", "-r", "luajit")
    run = sweep(tmp_path, "-t", "arm64", "-r", "luajit", "--kind", "limits", "--regime", "none",
                "--no-shrink")
    failed = {int(match[1]) for cell in parts(run) if cell["status"] == "FAIL"
              and (match := re.search(r"/carried-reals-(\d+)-", cell["case"]))}
    assert min(failed) == 32


def test_branches_span_more_than_the_target_reaches(tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "[target]\nbranch-reach = 100000\n"})
    run = sweep(tmp_path, "-t", "host", "-r", "mono", "--kind", "distance", "--regime", "none",
                "--keep")
    assert run.returncode == 0
    source = max((run.folder / "sources").iterdir(), key=lambda path: path.stat().st_size)
    assert len(re.findall(r"v[01] = (?:\(\(double\))?\(\d+", source.read_text())) * 20 > 100000


def coverage_of(run, name):
    record = next(record for record in (run.folder / "coverage.lcov").read_text().split("SF:")
                  if record.split("\n")[0].endswith(name))
    return int(re.search(r"LH:(\d+)", record)[1]) / int(re.search(r"LF:(\d+)", record)[1])


@pytest.fixture(scope="module")
def own_luajit():
    def make(tree):
        mono_build.fetch(tree, "luajit")
        mono_build.step(tree, "make", "-j2", "-C", "src", "CROSS=aarch64-linux-gnu-", "CCOPT=-O0",
                        "CCDEBUG=-g", "BUILDMODE=static")
    set_up("arm64")
    tree = mono_build.made_once("luajit-arm64-covered", make)
    return "-t", "arm64", "-r", "luajit", "--runtime-root", f"luajit={tree}", "--coverage"


@pytest.mark.full
def test_the_default_sweep_runs_nearly_all_of_a_back_end(tmp_path, own_luajit):
    assert coverage_of(sweep(tmp_path, *own_luajit, "--no-shrink"), "lj_asm_arm64.h") > 0.95


@pytest.mark.full
def test_programs_that_reach_new_code_are_kept_and_varied(tmp_path, own_luajit):
    run = sweep(tmp_path, *own_luajit, "--kind", "switch", "--regime", "none", "--minutes", 0.3,
                "--no-shrink")
    kept, late = map(int, re.search(r"(\d+) programs were kept .*, (\d+) of", run.stderr).groups())
    assert kept > late > 0
    assert any(cell["case"].startswith("codegen-varied/") for cell in parts(run))
