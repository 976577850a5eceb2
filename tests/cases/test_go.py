"""Go: its cases and sweeps, on targets with and without a C compiler, and from an own tree."""

import os
import shutil

import planted_go
import pytest
from support import Run, bringup, set_up, write_tree
from test_abi import assert_clean, failures, parts
from test_codegen import misspelt

FAMILIES = ["invoke", "gc", "signal", "profiler"]
FOREIGN = ["arm-hf", "arm64", "mipsel", "ppc64", "ppc64le", "riscv64", "s390x"]


def sweep(folder, *arguments):
    return Run(bringup(*arguments, "-r", "go", "-o", "out", cwd=folder, timeout=1800),
               folder / "out")


@pytest.mark.parametrize("target", ["host", "loongarch64",
                                    *(pytest.param(name, marks=pytest.mark.full)
                                      for name in FOREIGN)])
def test_each_family_passes(run_cells, target):
    set_up(target, "-r", "go")
    run = run_cells(*FAMILIES, "abi/convention.test", "codegen/divide.test",
                    "-t", target, "-r", "go",
                    timeout=1800)
    assert run.returncode == 0, run.stdout
    passed = {cell["case"].split("/")[0] for cell in run.cells if cell["status"] == "PASS"}
    known = {"ppc64": {"signal"}, "riscv64": {"abi"}}.get(target, set())
    assert passed >= {*FAMILIES, "abi", "codegen"} - known


@pytest.mark.parametrize("target, magic", [
    ("aix-ppc", "01 f7"), pytest.param("netbsd-x86", "7f 45", marks=pytest.mark.full)])
def test_it_only_builds_where_it_cannot_run(run_tree, target, magic):
    case = (f"// RUN: %compile && od -An -N2 -tx1 %t | grep '{magic}' && %exec\n"
            "package main\nfunc main() {}\n")
    cell = run_tree({"a.go": case}, "-r", "go", target=target)["a.go"]
    assert (cell["status"], cell["route"]) == ("BUILT", "build-only")


def test_the_shipped_shapes_say_what_they_give(tmp_path):
    run = sweep(tmp_path, "codegen", "-t", "host", "--kind", "shapes,exceptions",
                "--regime", "none")
    assert_clean(run)
    assert len(parts(run)) > 400


def test_a_wrong_operation_is_shrunk_and_exported(tmp_path):
    misspelt(tmp_path, "go", "xor.integer = ($1 ^ $2)",
             "xor.u64 = ($1 | $2)\nxor.integer = ($1 ^ $2)")
    cell, = failures(sweep(tmp_path, "codegen", "-t", "host", "--kind", "arithmetic", "--regime",
                           "none"))
    assert cell["expression"] == "a0 | a1"
    exported = bringup("export", cell["reproducer"], "-t", "host", "-o", "report", cwd=tmp_path)
    assert exported.returncode == 0, exported.stderr
    assert "expected %v, received %v" in next(tmp_path.glob("report/*.go")).read_text()


def test_a_wrong_convention_is_caught_through_cgo(tmp_path):
    run = sweep(tmp_path, "abi", "-t", "host", "--count", 6, "--no-shrink", "--regime", "none",
                "--native-cflags", "'-DCONVENTION=__attribute__((ms_abi))'")
    failed = {cell["case"].split("/")[0] for cell in parts(run) if cell["status"] == "FAIL"}
    assert failed == {"abi-call", "abi-callback", "abi-nested"}


def test_an_own_tree_is_used_for_its_target_and_again_after_an_edit(run_tree, tmp_path):
    """Go itself takes a changed compiler of the same version for the one that it has cached."""
    tree = tmp_path / "tree"
    tree.mkdir()
    for name in "bin", "src", "VERSION":
        (tree / name).symlink_to(f"/usr/lib/go/{name}")
    shutil.copytree("/usr/lib/go/pkg", tree / "pkg", ignore=shutil.ignore_patterns("linux_*_*"),
                    copy_function=os.symlink)
    cases = {"a.go": "// RUN: %compile && %exec\npackage main\nfunc main() {}\n"}

    def status(*flags):
        return run_tree(cases, "-r", "go", "--no-explain", *flags)["a.go"]["status"]
    assert status("--runtime-root", f"host:go={tree}") == "PASS"
    compiler, = tree.glob("pkg/tool/*/compile")
    real = compiler.resolve()
    compiler.unlink()
    write_tree(tmp_path, {compiler: f'#!/bin/sh\n[ "$1" = -V=full ] && exec {real} "$@"\nexit 1\n'})
    compiler.chmod(0o755)
    assert status("--runtime-root", f"host:go={tree}") == "FAIL"
    assert status("--runtime-root", f"arm-hf:go={tree}") == "PASS"


@pytest.mark.full
@pytest.mark.parametrize("command", ["codegen", "abi"])
def test_the_default_sweeps_find_nothing_on_this_machine(tmp_path, command):
    assert_clean(sweep(tmp_path, command, "-t", "host"))


@pytest.mark.full
def test_most_planted_mistakes_are_caught(tmp_path):
    verdicts = planted_go.measure(tmp_path, 2027)
    assert sum(map(bool, verdicts.values())) >= 12, verdicts
