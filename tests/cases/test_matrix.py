"""The shipped cases on the default targets, and the same cases under real lit."""

import json
import re
import subprocess
import sys

import pytest
from support import LIT, PROGRAM, ROOT
from traps import check_answers


@pytest.fixture(scope="module")
def matrix(run_cells):
    return run_cells()


def lit_verdicts(cases, target, folder, *flags):
    subprocess.run([sys.executable, LIT, "-q", "--timeout=120", "-o", folder / "lit.json",
                    f"-Dtarget={target}", f"-Dbringup={PROGRAM}", f"-Doutput={folder}/lit", cases,
                    *flags], timeout=900, stdout=subprocess.DEVNULL)
    tests = json.loads((folder / "lit.json").read_text())["tests"]
    return {test["name"].split(" :: ")[1]: test["code"] for test in tests}


def test_nothing_is_unexpected(matrix):
    assert matrix.returncode == 0, matrix.stdout
    assert not matrix.stderr.count("warning")
    assert not any(lane.get("needs_setup") for lane in matrix.results["run"]["lanes"])
    assert all(("reason" in cell) != (cell["status"] == "PASS") for cell in matrix.cells)


def test_each_column_says_what_ran(matrix):
    assert {(cell["target"], cell["route"]) for cell in matrix.cells} == {
        ("host", "native"), ("arm-hf", "qemu-user"), ("ppc64", "qemu-user"),
        ("aix-ppc", "stand-in"), ("netbsd-x86", "build-only")}
    assert "PASS" not in {cell["status"] for cell in matrix.cells if cell["route"] == "build-only"}


@pytest.mark.parametrize("family", ["invoke", "gc", "signal", "profiler"])
def test_every_family_really_runs(matrix, family):
    def passes(target, runtime):
        return sum(cell["case"].startswith(family) and cell["status"] == "PASS"
                   for cell in matrix.cells
                   if (cell["target"], cell["runtime"]) == (target, runtime))
    assert all(passes(target, "c") >= 6 for target in ("host", "arm-hf", "ppc64", "aix-ppc"))
    assert passes("host", "mono") and passes("arm-hf", "mono")


def test_raw_entry(matrix):
    assert matrix["invoke/raw-entry.c", "arm-hf"]["status"] == "PASS"
    assert matrix["invoke/raw-entry.c", "ppc64"]["status"] == "XFAIL"
    assert matrix["invoke/raw-entry.c", "aix-ppc"]["reason"].startswith("SIGSEGV at 0x7c0802a4")


def test_the_traps_are_found_where_they_are(matrix):
    check_answers(matrix, ["host", "arm-hf", "ppc64", "aix-ppc"])


def test_versions_are_recorded(matrix):
    lane, = (lane for lane in matrix.results["run"]["lanes"]
             if (lane["target"], lane["runtime"]) == ("arm-hf", "mono"))
    assert re.search(r"gcc.*\d", lane["versions"]["compiler"])
    assert lane["versions"]["emulator"].startswith("qemu-arm version")
    assert lane["versions"]["runtime"].startswith("Mono JIT compiler version")


# One sweep and the cases for Mono that others need stand for the rest of those.
SLOW = r"abi/|codegen/(?!switch)|(gc|profiler|signal)/.*\.cs"


def test_lit_agrees_on_the_shipped_cases(matrix, tmp_path):
    ours = {cell["case"]: cell["status"] for cell in matrix.cells
            if cell["target"] == "arm-hf" and "rung" not in cell and not cell.get("summed")
            and (cell["runtime"] == "c" or not cell["case"].endswith(".test"))
            and not re.search(SLOW, cell["case"])}
    theirs = lit_verdicts(ROOT / "cases", "arm-hf", tmp_path, f"--filter-out={SLOW}")
    assert ours and ours == {case: theirs.get(case) for case in ours}


def test_lit_agrees_on_every_kind_of_verdict(run_tree, tmp_path):
    cases = {"pass.test": "RUN: echo %%s | FileCheck %s\nCHECK: %s\n",
             "fail.test": "RUN: false | true\n", "xfail.test": "RUN: false\nXFAIL: cpu={{a.m}}\n",
             "xpass.test": "RUN: true\nXFAIL: *\n", "bad.test": "RUN: true\nREQUIRES: (\n",
             "unsupported.test": "RUN: false\nREQUIRES: thumb, !tls\n", "empty.test": "\n",
             "flaky.test": "RUN: test -e ../x || ! touch ../x\nALLOW_RETRIES: 1\n",
             "noted.c": '// RUN: %compile && not %exec\n#include <bringup/case.h>\n'
                        'int main(void) { unsupported("no"); }\n'}
    ours = run_tree(cases, target="arm-hf").statuses()
    tmp_path.joinpath("cases/lit.cfg.py").symlink_to(ROOT / "cases/lit.cfg.py")
    assert lit_verdicts(tmp_path / "cases", "arm-hf", tmp_path) == ours
    assert len(set(ours.values())) == 7
