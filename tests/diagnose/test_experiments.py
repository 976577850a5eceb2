"""A failed case is run again with one thing changed; like failures are diagnosed once."""

import pytest
from faults import FAULTS, PATIENT
from support import ROOT, set_up, write_tree

FIXTURES = ROOT / "tests/fixtures/faults"
TARGETS = sorted({target for _, target, _, _ in FAULTS} | {"linux-x86"})
NULL_READ = "int main(void) { static int *volatile none; return *none + %d; }\n"


@pytest.fixture(scope="module", autouse=True)
def targets():
    set_up(*TARGETS, "-r", "c")


@pytest.fixture
def run_fault(run_cells, tmp_path):
    def run(name, target, *arguments):
        write_tree(tmp_path, PATIENT | {f"cases/{name}.c": (FIXTURES / f"{name}.c").read_text()})
        return run_cells("cases", "-t", target, *arguments, cwd=tmp_path)
    return run


@pytest.mark.parametrize("name, target, cause, certainty", FAULTS)
def test_cause(run_fault, name, target, cause, certainty):
    run = run_fault(name, target)
    found = run[f"{name}.c"].get("cause", {})
    assert (found.get("id"), found.get("certainty")) == (cause, certainty), run.stdout
    assert ("the program's own bug" in run.stdout) == name.startswith("own-"), run.stdout


def test_what_was_tried_is_shown(run_fault):
    run = run_fault("end-of-file", "arm-hf")
    tried = {each["change"]: each["outcome"] for each in run["end-of-file.c"]["experiments"]}
    assert tried["on host"] == tried["built with -fsigned-char"] == "passed"
    assert "passes: on host; built with -fsigned-char" in run.stdout
    assert "-fsigned-char" in (run.folder / "junit.xml").read_text()


def test_a_suspect_has_the_step_that_would_settle_it(run_fault):
    run = run_fault("own-optional-library", "arm-hf")
    suspect, = run["own-optional-library.c"]["suspects"]
    assert suspect["id"] == "library-link-missing" and suspect["settle"] in run.stdout


def test_the_interpreter_cures_a_miscompile(run_tree):
    run = run_tree({"a.cs": """using System.Runtime.CompilerServices;
class P {
    [MethodImpl(MethodImplOptions.NoInlining)] static long F(long a) { return a * -2147483648L; }
    static int Main() { return F(3) < 0 ? 0 : 1; }
}"""})
    assert (run["a.cs"]["cause"]["id"], run["a.cs"]["cause"]["certainty"]) == (
        "miscompiled", "proven")


def test_a_user_adds_an_experiment(bringup, run_tree, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "[Experiment wide]\r\nCflags = -DWIDE\r\n"
                          "cause = word-size\r\nchange = built wide\r\n"})
    run = run_tree({"a.c": "int main(void) {\n#if !defined WIDE && defined __x86_64__\nreturn 1;\n"
                    "#endif\n}\n"})
    assert run["a.c"]["cause"]["evidence"] == ["built wide, it passes"]
    write_tree(tmp_path, {"targets/host/local.ini": "[experiment wide]\ncflag = -DWIDE\n"})
    done = bringup("run", "cases", "-t", "host", cwd=tmp_path)
    assert done.returncode == 2 and "local.ini:2:1: an experiment has no key 'cflag'" in done.stderr


def test_a_pass_by_chance_proves_nothing(run_tree, tmp_path):
    """It fails twice, and passes from then on whatever is changed."""
    write_tree(tmp_path, PATIENT)
    run = run_tree({"a.test": "RUN: echo 'int main(int count) { return count < 4; }' >a.c\n"
                    f"RUN: %cc -w a.c -o %t && echo x >>{tmp_path}/runs\n"
                    f"RUN: %run %t $(cat {tmp_path}/runs)\n"})
    assert run["a.test"]["experiments"] and "cause" not in run["a.test"], run.stdout


def test_no_explain_runs_nothing_twice(run_tree, tmp_path):
    run = run_tree({"a.test": f"RUN: echo x >>{tmp_path}/runs; %run /bin/false\n"}, "--no-explain")
    assert (tmp_path / "runs").read_text() == "x\n" and "experiments" not in run["a.test"]


def test_a_slow_case_gets_no_experiments_and_says_so(run_tree, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "[target]\nexperiment-seconds = 0.2\n"})
    run = run_tree({"a.test": "RUN: sleep 1; %run /bin/false\n"})
    assert "experiments" not in run["a.test"] and "for want of time" in run.stdout


def test_like_failures_are_diagnosed_once(run_tree, tmp_path):
    write_tree(tmp_path, PATIENT)
    cases = {f"null-{number}.c": NULL_READ % number for number in range(1, 6)}
    for name in "end-of-file.c", "wide-shift.c", "own-optional-library.c":
        cases[name] = (FIXTURES / name).read_text()
    run = run_tree(cases, target="arm-hf")
    shared = {cell["case"]: cell["like"] for cell in run.cells if "like" in cell}
    assert len(shared) == 4 and all(name.startswith("null-") for name in shared)
    assert all(run[name]["cause"]["id"] == "null-dereference" for name in shared)
    assert run.stdout.count("[null-dereference]") == 1 and "4 more failed in the same" in run.stdout


@pytest.mark.parametrize("entry", ["cause = stack-overflow", "cause = SIGSEGV"])
def test_a_known_failure_that_names_the_symptom_still_matches(run_fault, tmp_path, entry):
    write_tree(tmp_path, {"targets/arm64/known-failures.ini":
                          f"[case small-altstack.c]\n{entry}\nreason = ours\n"})
    assert run_fault("small-altstack", "arm64")["small-altstack.c"]["status"] == "XFAIL"
