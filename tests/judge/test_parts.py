"""A holder's own ending is judged apart from its parts, and neither can hide the other."""

import shutil

import pytest
from support import Run, bringup, write_tree

PATTERNS = "[suite]\ntests = d.pl\ntest-passes = ^(.*) ok$\ntest-fails = ^(.*) FAILED$\n"


def tap(*lines, then=""):
    return "$| = 1;\n" + "".join(f"print qq({line}\\n);\n" for line in lines) + then


def run(folder, name, files, *flags, path="cases"):
    write_tree(folder / "cases", files)
    process = bringup("run", path, "-t", "host", "--no-explain", "-o", name, *flags, cwd=folder)
    return Run(process, folder / name)


def listed(folder, files):
    assert run(folder, "first", files).returncode == 1
    assert bringup("known", "first", cwd=folder).returncode == 0
    assert run(folder, "listed", files, "--baseline", "first").returncode == 0
    assert run(folder, "alone", files).returncode == 0


def test_a_known_crash_of_a_file_does_not_excuse_its_tests(tmp_path):
    crash = "kill 'SEGV', $$;"
    listed(tmp_path, {"a.t": tap("1..2", "ok 1", "ok 2", then=crash)})
    assert run(tmp_path, "worse", {"a.t": tap("1..2", "not ok 1", "ok 2", then=crash)}).statuses(
        ) == {"a.t": "XFAIL", "a.t#1": "FAIL", "a.t#2": "PASS"}
    assert run(tmp_path, "sooner", {"a.t": tap("1..2", then=crash)})["a.t#1"]["status"] == "FAIL"


def test_a_known_test_does_not_excuse_a_driver_that_stops(tmp_path):
    listed(tmp_path, {"suite.ini": PATTERNS,
                      "d.pl": tap("a FAILED", "b ok", "c ok", then="exit 1")})
    stopped = run(tmp_path, "stopped", {"d.pl": tap("a FAILED", "b ok", then="exit 1")})
    assert stopped.returncode == 1 and "after 2 of the 3 tests" in stopped["d.pl#a"]["reason"]
    died = run(tmp_path, "died", {"d.pl": tap("a FAILED", "b ok", "c ok", then="exit 255")})
    assert (died["d.pl"]["status"], died["d.pl#a"]["status"]) == ("FAIL", "XFAIL")


def test_a_known_test_that_now_ends_its_file(tmp_path):
    listed(tmp_path, {"a.t": tap("1..3", "ok 1", "not ok 2", "ok 3")})
    assert run(tmp_path, "dies", {"a.t": tap("1..3", "ok 1", then="exit 2")}).returncode == 1


def test_a_test_keeps_its_verdict_while_its_file_is_skipped(tmp_path):
    run(tmp_path, "1", {"a.t": tap("1..2", "not ok 1", "ok 2")})
    assert run(tmp_path, "2", {"a.t": tap("1..0 # skip")}, "--baseline", "1").returncode == 1
    assert run(tmp_path, "3", {}, "--baseline", "2").returncode == 0
    same = run(tmp_path, "4", {"a.t": tap("1..2", "not ok 1", "ok 2")}, "--baseline", "3")
    worse = run(tmp_path, "4", {"a.t": tap("1..2", "not ok 1", "not ok 2")}, "--baseline", "3")
    assert (same.returncode, worse.returncode) == (0, 1)
    assert "a.t#2  [perl]  PASS -> FAIL" in worse.stdout


def flaky(folder, directive=""):
    """The second test fails in the second run alone."""
    return {"a.t": f"{directive}\nopen F, '>>{folder}/n'; print F 'x'; close F;\n"
                   f"print qq(1..2\\nok 1\\n), -s '{folder}/n' == 2 ? 'not ' : '', qq(ok 2\\n);"}


def test_repeat_counts_each_test(tmp_path):
    cells = run(tmp_path, "1", flaky(tmp_path), "--repeat", 4).cells
    assert [(cell["status"], cell["runs"], cell["failures"]) for cell in cells] == [
        ("BLOCKED", 4, 1), ("PASS", 4, 0), ("FAIL", 4, 1)]
    (tmp_path / "n").unlink()
    assert run(tmp_path, "2", {}, "--repeat", 3, path="cases/a.t#2").returncode == 1
    bringup("known", "1", cwd=tmp_path)
    (tmp_path / "n").unlink()
    assert run(tmp_path, "3", {}, "--repeat", 3).statuses() == {
        "a.t": "PASS", "a.t#1": "PASS", "a.t#2": "XFAIL"}


def test_a_retry_marks_the_test_that_needed_it(tmp_path):
    (tmp_path / "n").write_text("x")
    assert run(tmp_path, "1", flaky(tmp_path, "# ALLOW_RETRIES: 1")).statuses() == {
        "a.t": "FLAKYPASS", "a.t#1": "PASS", "a.t#2": "FLAKYPASS"}


def test_an_xfail_covers_the_tests_that_fit_it(tmp_path):
    head = "# XFAIL: *\n# FAILS-WITH: sums\n"
    assert run(tmp_path, "1", {"a.t": head + tap("1..2", "not ok 1 - sums", "ok 2")}).statuses(
        ) == {"a.t": "XFAIL", "a.t#1": "XFAIL", "a.t#2": "PASS"}
    more = run(tmp_path, "2", {"a.t": head + tap("1..2", "not ok 1 - sums", "not ok 2")})
    assert more.returncode == 1 and more["a.t#2"]["status"] == "FAIL"


def test_the_audit_covers_a_single_test(tmp_path):
    write_tree(tmp_path, {"a.c": '#include <stdio.h>\nvoid spoil(void);\n'
                                 '__asm__(".text\\n.arm\\n.type spoil, %function\\nspoil: '
                                 'add r8, r8, #1\\nbx lr\\n.thumb");\n'
                                 'int main(void) { spoil(); puts("1..1\\nok 1"); }\n'})
    process = bringup("run", "a.c#1", "-t", "arm-hf", "--audit", "-o", "o", cwd=tmp_path)
    assert Run(process, tmp_path / "o")["a.c#1"]["cause"]["id"] == "callee-saved-clobbered"
    assert process.returncode == 1


def test_a_known_failure_does_not_rest_on_its_diagnosis(tmp_path):
    write_tree(tmp_path, {"a.c": "int main(void) { volatile char c = -1; return c >= 0; }\n"})

    def on_arm(*flags):
        process = bringup("run", "a.c", "-t", "arm-hf", *flags, cwd=tmp_path)
        return process.returncode
    assert on_arm("-o", "1") == 1 and bringup("known", "1", cwd=tmp_path).returncode == 0
    assert "cause = char-sign" in (tmp_path / "targets/arm-hf/known-failures.ini").read_text()
    write_tree(tmp_path, {"targets/arm-hf/local.ini": "experiment-seconds = 0.001\n"})
    assert on_arm("-o", "2") == on_arm("-o", "3", "--baseline", "1") == 0


@pytest.mark.parametrize("ending", ["exit 1;", "kill 'SEGV', $$;", ""])
def test_a_known_ending_does_not_excuse_a_file_that_runs_no_test(tmp_path, ending):
    lines = ["1..2", "ok 1", "ok 2"] if ending else ["TAP version 13", "ok 1", "ok 2"]
    listed(tmp_path, {"a.t": tap(*lines, then=ending)})
    none = tap(*lines[:not ending], then=ending)
    assert run(tmp_path, "none", {"a.t": none})["a.t"]["status"] == "FAIL"


def test_a_test_that_takes_the_number_of_a_known_one(tmp_path):
    listed(tmp_path, {"a.t": tap("1..2", "ok 1 - a", "not ok 2 - b at 0x10")})
    moved = {"a.t": tap("1..2", "ok 1", "not ok 2 - b at 0x20")}
    assert run(tmp_path, "same", moved).returncode == 0
    other = {"a.t": tap("1..2", "ok 1 - b", "not ok 2 - c at 0x10")}
    assert run(tmp_path, "other", other)["a.t#2"]["status"] == "FAIL"
    shutil.rmtree(tmp_path / "targets")
    assert run(tmp_path, "unlisted", other, "--baseline", "first").returncode == 1


@pytest.mark.parametrize("name, text, others, old, new", [
    ("a.c", "#include <assert.h>\nint main(int one) { assert(one); assert(!one); }", {},
     "assert(one)", "assert(one - 1)"),
    ("a.pl", 'print "a\\nb\\n$$\\n"', {"a.ok": "a\nb\nc\n"}, "a\\nb", "x\\nb"),
    ("a.test", "RUN: echo a $$ | FileCheck %s\nCHECK: a\nCHECK: z\n", {}, "CHECK: a", "CHECK: y")])
def test_a_known_failure_that_wants_something_else(tmp_path, name, text, others, old, new):
    listed(tmp_path, {name: text, **others})
    assert run(tmp_path, "worse", {name: text.replace(old, new)})[name]["status"] == "FAIL"


def test_a_retry_that_skips_the_failed_test_is_no_pass(tmp_path):
    second = f'print mkdir("{tmp_path}/once") ? "not ok 2\\n" : "ok 2 # SKIP\\n";'
    again = run(tmp_path, "out", {"a.t": "# ALLOW_RETRIES: 1\n" + tap("1..2", "ok 1", then=second)})
    assert again.returncode == 1 and again["a.t#2"]["status"] == "FAIL"


@pytest.mark.parametrize("case, flags, changed, text", [
    ({"a.c": "#include <v.h>\nint main(void) { return V; }"}, "--cflags=-isystem {}/kit",
     "kit/v.h", "#define V %d"),
    ({"a.c": "int v(void); int main(void) { return v(); }"}, "--libs={}/kit/v.c",
     "kit/v.c", "int v(void) { return %d; }"),
    ({"a.pl": "use FindBin; use lib $FindBin::Bin; use K::M; exit K::M::v();"}, "--cflags=-w",
     "cases/K/M.pm", "package K::M; sub v { %d } 1;")])
def test_resume_keeps_no_pass_that_rests_on_a_changed_file(tmp_path, case, flags, changed, text):
    flags = flags.format(tmp_path).split("=", 1)
    write_tree(tmp_path, {changed: text % 0})
    assert run(tmp_path, "out", case, *flags).returncode == 0
    write_tree(tmp_path, {changed: text % 10})
    assert run(tmp_path, "out", {}, *flags, "--resume").returncode == 1
