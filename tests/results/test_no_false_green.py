"""What the owner of a nightly matrix must not be told is green: by diff, resume, merge or known."""

import json
import os
import resource
import subprocess

import pytest
from support import PROGRAM, Run, bringup, write_tree
from test_changes import CRASH, FAIL, PASS, night

MALFORMED = "RUN: true\nREQUIRES: (\n"
WRONG = "int main(void) { return 1; }\n"
HANG = "// TIMEOUT: 1\n#include <unistd.h>\nint main(void) { pause(); }\n"
BROKEN = "int main(void) { return undeclared; }\n"


def listed(folder, *arguments):
    process = bringup("diff", *arguments, "--json", cwd=folder)
    lists = json.loads(process.stdout)
    return process.returncode, {kind: [cell["case"] for cell in cells]
                                for kind, cells in lists.items()
                                if cells and kind not in ("warnings", "versions", "bisect")}


def again(folder, *flags):
    return Run(bringup("run", "-o", "run", *flags, cwd=folder), folder / "run")


@pytest.mark.parametrize("gap", [{"a.test": MALFORMED, "base.test": PASS},
                                 {"a.test": PASS + "NEEDS: base.test", "base.test": FAIL},
                                 {"a.test": PASS + "REQUIRES: os=aix", "base.test": PASS}],
                         ids=["unresolved", "blocked", "unsupported"])
@pytest.mark.parametrize("first, status", [(PASS, 1), (FAIL, 0)], ids=["passed", "failed"])
def test_a_verdict_outlasts_nights_without_one(tmp_path, gap, first, status):
    night(tmp_path, "1", {"a.test": first, "base.test": PASS})
    assert night(tmp_path, "2", gap, "--baseline", "1").returncode == 1
    assert night(tmp_path, "3", gap, "--baseline", "2").returncode == 0
    last = night(tmp_path, "4", {"a.test": FAIL, "base.test": PASS}, "--baseline", "3")
    assert last.returncode == status and ("PASS -> FAIL" in last.stdout) == bool(status)
    assert listed(tmp_path, "3", "4")[0] == status


def test_merge_hands_verdicts_on(tmp_path):
    night(tmp_path, "1", {"a.test": PASS, "base.test": PASS})
    night(tmp_path, "shard", {"a.test": PASS + "NEEDS: base.test", "base.test": FAIL})
    assert bringup("merge", "shard", "-o", "2", "--baseline", "1", cwd=tmp_path).returncode == 1
    night(tmp_path, "3", {"a.test": FAIL, "base.test": PASS})
    assert listed(tmp_path, "2", "3") == (1, {"regressed": ["a.test"], "fixed": ["base.test"]})


def test_unresolved_to_fail_with_no_history(tmp_path):
    night(tmp_path, "old", {"a.test": MALFORMED})
    night(tmp_path, "new", {"a.test": FAIL})
    assert listed(tmp_path, "old", "new") == (1, {"regressed": ["a.test"]})


def test_a_failure_that_changes_its_manner(tmp_path):
    night(tmp_path, "old", {"a.c": WRONG, "b.c": CRASH, "c.c": CRASH, "d.c": CRASH}, "--no-explain")
    night(tmp_path, "new", {"a.c": CRASH, "b.c": HANG, "c.c": BROKEN, "d.c": WRONG}, "--no-explain")
    assert listed(tmp_path, "old", "new") == (1, {"regressed": ["a.c", "b.c", "c.c"],
                                                  "milder": ["d.c"]})


def test_pass_to_xfail(tmp_path):
    night(tmp_path, "old", {"a.test": PASS})
    night(tmp_path, "new", {"a.test": FAIL + "XFAIL: *"})
    assert listed(tmp_path, "old", "new") == (1, {"regressed": ["a.test"]})


def test_new_cases(tmp_path):
    night(tmp_path, "old", {"a.test": PASS})
    cases = {"a.test": PASS, "b.test": FAIL}
    assert night(tmp_path, "new", cases, "--baseline", "old").returncode == 1
    assert listed(tmp_path, "old", "new") == (1, {"new-failing": ["b.test"]})
    assert listed(tmp_path, "old", "new", "--strict")[0] == 1
    assert night(tmp_path, "new", cases, "--baseline", "old", "--strict").returncode == 1
    cases["b.test"] = MALFORMED
    assert night(tmp_path, "new", cases, "--baseline", "old").returncode == 3
    assert listed(tmp_path, "old", "new") == (3, {"new-unresolved": ["b.test"]})


def test_an_interrupted_baseline(tmp_path):
    old = night(tmp_path, "old", {"a.test": PASS, "b.test": PASS}).folder
    (old / "results.json").unlink()
    lines = (old / "journal.jsonl").read_text().splitlines(keepends=True)
    (old / "journal.jsonl").write_text(
        "".join(line for line in lines if '"cases/b.test"' not in line))
    new = night(tmp_path, "new", {"a.test": PASS, "b.test": FAIL}, "--baseline", "old")
    assert new.returncode == 1 and "is unfinished" in new.stdout


def test_a_runtime_that_drops_out_is_lost(tmp_path):
    runtime = write_tree(tmp_path, {"runtimes/mine/runtime.ini": "extensions = .mine\nexec = sh\n"})
    cases = {"a.test": PASS, "b.mine": "true\n"}
    assert night(tmp_path, "old", cases).statuses() == {"a.test": "PASS", "b.mine": "PASS"}
    (runtime / "runtimes/mine/runtime.ini").unlink()
    new = night(tmp_path, "new", cases, "--baseline", "old")
    assert new.returncode == 1 and "b.mine  [mine]  PASS -> gone" in new.stdout


@pytest.mark.parametrize("name, text", [
    ("a.c", WRONG), ("value.h", "#define VALUE 1\n"), ("deep/inner.h", "#define INNER 1\n")])
def test_resume_runs_an_edited_case_again(tmp_path, name, text):
    night(tmp_path, "run", {"a.c": '#include "value.h"\nint main(void) { return VALUE; }\n',
                            "value.h": '#include "deep/inner.h"\n#define VALUE INNER\n',
                            "deep/inner.h": "#define INNER 0\n",
                            "b.test": f"RUN: echo >>{tmp_path}/n"})
    write_tree(tmp_path / "cases", {name: text})
    assert again(tmp_path, "--resume").statuses() == {"a.c": "FAIL", "b.test": "PASS"}
    assert (tmp_path / "n").read_text() == "\n"


def test_rerun_failed_under_other_flags(tmp_path):
    night(tmp_path, "run", {name: f"int main(void) {{\n#{test} X\nreturn 1;\n#endif\n}}\n"
                            for name, test in [("a.c", "ifdef"), ("b.c", "ifndef")]},
          "--revision", "aaa")
    run = again(tmp_path, "--rerun-failed", "--cflags", "-DX", "--revision", "bbb")
    assert run.statuses() == {"a.c": "FAIL", "b.c": "PASS"}
    assert "revision, cflags" in run.stderr and run.results["run"]["revision"] == "bbb"
    assert again(tmp_path, "--rerun-failed").statuses() == run.statuses()


def test_merge_refuses_a_mixture(tmp_path):
    cases = {"base.test": PASS, **{f"{i}.test": PASS + "NEEDS: base.test" for i in range(8)}}
    night(tmp_path, "first", cases, "--shard", "1/2", "--cflags", "-O0")
    night(tmp_path, "flags", cases, "--shard", "2/2", "--cflags", "-O2")
    night(tmp_path, "edited", {**cases, "base.test": PASS * 2}, "--shard", "2/2", "--cflags", "-O0")
    for other, message in [("flags", "different cflags"), ("edited", "different versions of")]:
        refused = bringup("merge", "first", other, "-o", "no", cwd=tmp_path)
        assert refused.returncode == 2 and message in refused.stderr


@pytest.mark.parametrize("by_release", [False, True])
def test_a_known_failure_matches_only_itself(tmp_path, by_release):
    cases = dict.fromkeys(["same.c", "broken.c", "crash.c"], WRONG)
    old = night(tmp_path, "run", cases)
    bringup("known", "run", cwd=tmp_path)
    if by_release:
        write_tree(tmp_path, {"targets/host/known-failures.ini": "".join(
            f"[case {cell['case']}]\nruntime = c\nroute = native\ncause = none\n"
            f"reason = {cell['reason']}\n\n" for cell in old.cells)})
    new = night(tmp_path, "run", {**cases, "broken.c": BROKEN, "crash.c": CRASH}, "--no-explain")
    assert new.statuses() == {"same.c": "XFAIL", "broken.c": "FAIL", "crash.c": "FAIL"}


def test_a_known_cause_under_no_explain(tmp_path):
    night(tmp_path, "run", {"a.c": CRASH, "b.c": CRASH})
    bringup("known", "run", cwd=tmp_path)
    aborts = "#include <stdlib.h>\nint main(void) { abort(); }\n"
    new = night(tmp_path, "run", {"a.c": CRASH, "b.c": aborts}, "--no-explain")
    assert new.statuses() == {"a.c": "XFAIL", "b.c": "FAIL"}


def test_known_keeps_the_message_and_the_step(tmp_path):
    night(tmp_path, "run", {"a.test": PASS + "RUN: echo the sum is 5; false\n"})
    bringup("known", "run", cwd=tmp_path)
    assert "the sum is 5" in (tmp_path / "targets/host/known-failures.ini").read_text()
    moved = night(tmp_path, "run", {"a.test": PASS * 2 + "RUN: echo the sum is 5; false\n"})
    assert moved["a.test"]["status"] == "XFAIL"
    assert night(tmp_path, "run", {"a.test": PASS + FAIL})["a.test"]["status"] == "FAIL"


def test_known_writes_what_it_can_read(tmp_path):
    cases = dict.fromkeys(["new\nline.test", "a]b.test", " space.test", "x #y.test"], FAIL)
    run = night(tmp_path, "run", cases)
    run.results["cells"] += [{**run.cells[0], "case": f"many/{i}.test"} for i in range(4001)]
    (run.folder / "results.json").write_text(json.dumps(run.results))
    assert "4005 added" in bringup("known", "run", cwd=tmp_path).stdout
    assert set(night(tmp_path, "run", cases).statuses().values()) == {"XFAIL"}


def test_report_holds_two_nights_and_passes_over_a_damaged_one(tmp_path):
    cells = ",\n".join(json.dumps({"case": f"{i}.c", "target": "host", "runtime": "c",
                                   "route": "native", "status": "PASS", "seconds": 0.1})
                       for i in range(2000))
    write_tree(tmp_path, {f"{i}/results.json": '{"format": 1,\n"run": {"started": "%04d"},\n'
                          '"cells": [\n%s\n]}\n' % (i, cells) for i in range(60)})
    write_tree(tmp_path, {"30/results.json": '{"format": 1, "cells": [{'})

    def report(count):
        process = subprocess.Popen([PROGRAM, "report", *map(str, range(count)), "-o", "out"],
                                   cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        warnings = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return warnings, usage.ru_maxrss

    (_, few), (warnings, many) = report(3), report(60)
    assert b"30 is left out" in warnings
    if "sanitized" not in str(PROGRAM):
        assert many < max(few, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss) + 4096


def test_keep_runs(tmp_path):
    write_tree(tmp_path, {"cases/a.test": PASS, "reports/notes/mine.txt": "kept"})

    def dated_after(*flags):
        assert bringup("run", "cases", "-t", "host", *flags, cwd=tmp_path).returncode == 0
        return set(tmp_path.glob("reports/2*"))

    first = dated_after()
    dated_after()
    three = dated_after()
    assert len(three) == 3
    assert dated_after("--keep-runs", 1, "--baseline", *first) & three == first
    assert dated_after("--keep-runs", 1) == {(tmp_path / "reports/latest").resolve()}
    assert (tmp_path / "reports/notes/mine.txt").exists()


def test_a_runtime_that_is_not_set_up(tmp_path):
    write_tree(tmp_path, {"runtimes/mine/runtime.ini":
                          "extensions = .mine\nprograms = no-such-program\nexec = sh\n"})
    cases = {"a.test": PASS, "b.mine": "true\n"}
    assert night(tmp_path, "run", cases).returncode == 0
    assert night(tmp_path, "run", cases, "-r", "c,mine").returncode == 3
    strict = night(tmp_path, "run", cases, "--strict")
    assert strict.returncode == 1 and "mine is not set up on host" in strict.stderr


@pytest.mark.parametrize("command", ["diff run run --json", "diff run run", "list", "--version"])
def test_output_that_cannot_be_written(tmp_path, command):
    night(tmp_path, "run", {"a.test": PASS})
    with open("/dev/full", "w") as full:
        process = subprocess.run([PROGRAM, *command.split()], cwd=tmp_path, stdout=full,
                                 stderr=subprocess.PIPE, timeout=60)
    assert process.returncode == 3 and b"cannot write" in process.stderr


def test_the_repeat_command_of_a_name_that_is_not_text(tmp_path):
    cell, = night(tmp_path, "run", {os.fsdecode(b"caf\xe9 \x1b'.test"): FAIL}).cells
    repeated = subprocess.run(["sh", "-c", cell["repeat"] + " -o again"], cwd=tmp_path,
                              capture_output=True, text=True, timeout=60)
    assert Run(repeated, tmp_path / "again").statuses() == {cell["case"]: "FAIL"}


def test_a_failure_at_an_earlier_step(tmp_path):
    night(tmp_path, "late", {"a.test": "RUN: test a\nRUN: test ''\n"})
    night(tmp_path, "early", {"a.test": "RUN: test -z a\nRUN: test ''\n"})
    assert listed(tmp_path, "late", "early") == (1, {"regressed": ["a.test"]})
    assert listed(tmp_path, "early", "late")[0] == 0


def test_steps_that_are_written_alike_are_told_apart(tmp_path):
    def case(first, above=""):
        return {"a.test": f"{above}RUN: echo {first} >%t\nRUN: test -z $(cat %t)\n"
                          "RUN: echo b >%t\nRUN: test -z $(cat %t)\n"}
    night(tmp_path, "late", case("", above="RUN: true\n"))
    night(tmp_path, "moved", case(""))
    night(tmp_path, "early", case("a"))
    assert listed(tmp_path, "late", "early") == (1, {"regressed": ["a.test"]})
    assert listed(tmp_path, "late", "moved") == listed(tmp_path, "early", "late") == (0, {})
    assert bringup("known", "late", cwd=tmp_path).returncode == 0
    assert night(tmp_path, "listed", case("")).statuses() == {"a.test": "XFAIL"}
    assert night(tmp_path, "worse", case("a")).statuses() == {"a.test": "FAIL"}


@pytest.mark.parametrize("before, after, is_sooner", [
    ("a b!", "new a! b", True), ("a b!", "new new a! b", True), ("a!", "new! a", True),
    ("a b!", "a new! b", True), ("a b!", "a!", True), ("a b c!", "new edited! c", True),
    ("x t y t!", "x t!", True), ("x t y t!", "t x t! y t", True), ("a b!", "other!", True),
    ("a b c! d", "c d!", False), ("a b c!", "c!", False), ("a b!", "new a b!", False),
    ("a b!", "a edited!", False), ("t t!", "new t t!", False), ("a new! b", "a b!", False)])
def test_an_earlier_step_is_told_across_an_edit(tmp_path, before, after, is_sooner):
    for name, steps in ("1", before), ("2", after):
        words = steps.split()
        failing = next(i for i, word in enumerate(words) if word.endswith("!"))
        script = "".join(f"RUN: echo {word.rstrip('!')} >>%t; test $(wc -l <%t) != $(cat %s.stop)\n"
                         for word in words)
        run = night(tmp_path, name, {"a.test": script, "a.test.stop": str(failing + 1)})
        assert run["a.test"]["step_number"] == failing + 1
    assert listed(tmp_path, "1", "2") == ((1, {"regressed": ["a.test"]}) if is_sooner else (0, {}))


def test_a_known_failure_of_a_second_step_does_not_excuse_the_first(tmp_path):
    step = "RUN: test ! -e %t\n"
    night(tmp_path, "1", {"a.test": f"{step}RUN: touch %t\n{step}"})
    assert bringup("known", "1", cwd=tmp_path).returncode == 0
    worse = night(tmp_path, "2", {"a.test": f"RUN: touch %t\n{step}"})
    assert worse.statuses() == {"a.test": "FAIL"}
    known = tmp_path / "targets/host/known-failures.ini"
    listing = known.read_text()
    for wrong in "0", "1.5", "second":
        known.write_text(listing.replace("occurrence = 2", f"occurrence = {wrong}"))
        refused = bringup("run", "cases", "-t", "host", cwd=tmp_path)
        assert refused.returncode == 2 and "needs a whole number from 1 up" in refused.stderr


def test_stay_red(tmp_path):
    def after(number, cases):
        night(tmp_path, "shard", {"red.c": WRONG, "base.test": PASS, **cases}, "--no-explain")
        merged = bringup("merge", "shard", "-o", number, "--baseline", number - 1, "--stay-red",
                         cwd=tmp_path)
        status, lists = listed(tmp_path, number - 1, number)
        assert merged.returncode == status
        return status, lists.get("unmended")
    needy = "// NEEDS: base.test\n"
    night(tmp_path, "0", {"red.c": WRONG, "base.test": PASS, "a.c": needy + "int main() {}"})
    assert after(1, {"a.c": needy + CRASH}) == (1, None)
    assert after(2, {"a.c": needy + CRASH}) == (1, ["a.c"])
    assert after(3, {"a.c": needy + WRONG, "base.test": FAIL}) == (1, None)
    assert after(4, {"a.c": needy + WRONG}) == (1, ["a.c"])
    assert after(5, {"a.c": needy + "int main() {}", "new.test": FAIL}) == (1, None)
    assert after(6, {"a.c": needy + "int main() {}", "new.test": FAIL}) == (1, ["new.test"])
    bringup("known", "6", cwd=tmp_path)
    assert after(7, {"a.c": needy + "int main() {}", "new.test": FAIL}) == (0, None)


def test_an_audit_that_cannot_run(tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "[target]\naudit =\n"})
    first = night(tmp_path, "1", {"a.c": "int main() {}"}, "--audit")
    assert (first.returncode, first["a.c"]["status"]) == (3, "UNRESOLVED")
    second = night(tmp_path, "2", {"a.c": "int main() {}"}, "--audit", "--baseline", 1)
    assert second.returncode == 3
