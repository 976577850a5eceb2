"""From one run to the next: diff, baselines, known failures, repeats, resuming and shards."""

import json
import shutil
import signal
import subprocess

import pytest
from support import PROGRAM, ROOT, Run, bringup, wait_until, write_tree

PASS, FAIL = "RUN: true\n", "RUN: false\n"
CRASH = "int main(void) { return *(volatile int *)8; }\n"


def night(folder, name, cases, *flags):
    shutil.rmtree(folder / "cases", ignore_errors=True)
    write_tree(folder / "cases", cases)
    return Run(bringup("run", "cases", "-t", "host", "-o", name, *flags, cwd=folder), folder / name)


def changes(folder, *arguments):
    process = bringup("diff", *arguments, "--json", cwd=folder)
    lists = json.loads(process.stdout)
    return process.returncode, {kind: [cell["case"] for cell in lists[kind]]
                                for kind in ("regressed", "fixed", "lost", "added") if lists[kind]}


def test_diff(tmp_path):
    night(tmp_path, "old", {"breaks.test": PASS, "mended.test": FAIL, "red.test": FAIL,
                            "gone.test": PASS, "skips.test": PASS}, "--revision", "v1")
    night(tmp_path, "new", {"breaks.test": FAIL, "mended.test": PASS, "red.test": FAIL,
                            "new.test": PASS, "skips.test": PASS + "REQUIRES: os=aix"},
          "--revision", "v2")
    assert changes(tmp_path, "old", "new") == (1, {
        "regressed": ["breaks.test"], "fixed": ["mended.test"], "added": ["new.test"],
        "lost": ["gone.test", "skips.test"]})
    assert changes(tmp_path, "old", "old") == (0, {})
    assert ("bisect commits cases/breaks.test -t host -r c --repo . --good v1 --bad v2"
            in bringup("diff", "old", "new", cwd=tmp_path).stdout)


def test_a_less_faithful_route_is_a_loss(tmp_path):
    night(tmp_path, "old", {"a.test": PASS})
    write_tree(tmp_path, {"targets/host/local.ini": "route = qemu-user\nemulator = env\n"
                                                    "cc = clang\n"})
    new = night(tmp_path, "new", {"a.test": PASS}, "--baseline", "old")
    assert new.returncode == 1 and "PASS on native -> PASS on qemu-user" in new.stdout
    assert "-> Debian clang version" in new.stdout


def test_two_targets_in_one_run(tmp_path):
    night(tmp_path, "run", {"a.test": "RUN: test %{cpu} != arm", "b.test": PASS}, "-t", "arm-hf")
    assert changes(tmp_path, "run", "-t", "host,arm-hf") == (1, {"regressed": ["a.test"]})


def test_a_baseline_fails_only_on_news(tmp_path):
    cases = {"red.test": FAIL, "a.test": PASS, "b.test": PASS}
    assert night(tmp_path, "old", cases).returncode == 1
    assert night(tmp_path, "new", cases, "--baseline", "old").returncode == 0
    part = bringup("run", "cases/a.test", "-t", "host", "--baseline", "old", cwd=tmp_path)
    assert part.returncode == 0
    del cases["b.test"]
    assert night(tmp_path, "new", cases, "--baseline", "old").returncode == 1


def test_known_failures(tmp_path):
    night(tmp_path, "run", {"a.c": CRASH, "b.test": FAIL, "c.test": FAIL})
    assert "3 added" in bringup("known", "run", cwd=tmp_path).stdout
    path = tmp_path / "targets/host/known-failures.ini"
    path.write_text("# ours\n" + path.read_text().replace("reason = RUN", "reason = not yet: RUN"))
    run = night(tmp_path, "run", {"a.c": CRASH, "b.test": FAIL, "c.test": FAIL})
    assert run.returncode == 0 and "known: not yet" in run["b.test"]["reason"]

    run = night(tmp_path, "run", {"a.c": "int main() {return 1;}", "b.test": PASS, "c.test": FAIL})
    assert run.statuses() == {"a.c": "FAIL", "b.test": "XPASS", "c.test": "XFAIL"}
    assert "its manner was crash and is now wrong" in run["a.c"]["reason"]
    assert "0 added, 1 changed, 1 removed" in bringup("known", "run", cwd=tmp_path).stdout
    text = path.read_text()
    assert text.startswith("# ours") and "b.test" not in text and "not yet" in text


def test_repeat(tmp_path):
    third = f"RUN: echo >>{tmp_path}/n; (( $(wc -l <{tmp_path}/n) %% 3 ))"
    run = night(tmp_path, "run", {"a.test": third, "b.test": PASS}, "--repeat", 6)
    assert [(cell["status"], cell["runs"], cell["failures"]) for cell in run.cells] == [
        ("FAIL", 6, 2), ("PASS", 6, 0)]
    assert "failed 2 of 6 runs (33%)" in run.stdout


def test_a_named_target_that_is_not_set_up(tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "cc = no-such-cc\n"})
    assert night(tmp_path, "old", {"a.test": PASS}).returncode == 3
    assert "<error" in (tmp_path / "old/junit.xml").read_text()
    assert night(tmp_path, "run", {"a.test": PASS}, "--baseline", "old").returncode == 3
    assert bringup("merge", "old", "-o", "merged", cwd=tmp_path).returncode == 3
    strict = night(tmp_path, "run", {"a.test": PASS}, "--strict")
    assert strict.returncode == 1 and "host could not run at all" in strict.stderr


def test_rerun_failed(tmp_path):
    night(tmp_path, "run", {"good.test": f"RUN: echo >>{tmp_path}/n",
                            "bad.test": f"RUN: test -e {tmp_path}/cure",
                            "above.test": PASS + "NEEDS: bad.test"})
    (tmp_path / "cure").touch()
    again = Run(bringup("run", "--rerun-failed", "-o", "run", cwd=tmp_path), tmp_path / "run")
    assert list(again.statuses().values()) == ["PASS"] * 3 and (tmp_path / "n").read_text() == "\n"


def test_resume_after_a_kill_and_a_torn_line(tmp_path):
    write_tree(tmp_path / "cases", {
        "a.test": f"RUN: echo >>{tmp_path}/n; false", "b.test": PASS + "NEEDS: a.test",
        "c.test": f"RUN: test -e {tmp_path}/go || {{ touch {tmp_path}/go; sleep 600; }}"})
    first = subprocess.Popen([PROGRAM, "run", "cases", "-t", "host", "-j1"], cwd=tmp_path,
                             stdout=subprocess.DEVNULL)
    wait_until((tmp_path / "go").exists)
    first.send_signal(signal.SIGKILL)
    first.wait(30)
    with open(tmp_path / "reports/latest/journal.jsonl", "a") as journal:
        journal.write('{"case": "c.test", "tar')
    other = bringup("run", "cases/a.test", "--resume", cwd=tmp_path)
    assert other.returncode == 2 and "a run of other cells" in other.stderr
    run = Run(bringup("run", "--resume", cwd=tmp_path), tmp_path / "reports/latest")
    assert run.statuses() == {"a.test": "FAIL", "b.test": "BLOCKED", "c.test": "PASS"}
    assert (tmp_path / "n").read_text() == "\n"


def test_shards(tmp_path):
    cases = {"base.test": PASS, **{f"{i}.test": PASS + "NEEDS: base.test" for i in range(20)}}
    shards = [night(tmp_path, f"s{k}", cases, "--shard", f"{k}/3") for k in (1, 2, 3)]
    assert sum(len(shard.cells) for shard in shards) == 20 + 3
    assert [len(shard.cells) for shard in shards] == [9, 3, 11]
    merged = Run(bringup("merge", "s1", "s2", "s3", "-o", "all", cwd=tmp_path), tmp_path / "all")
    assert len(merged.cells) == 21 and merged.returncode == 0
    assert all((merged.folder / cell["log"]).exists() for cell in merged.cells)

    night(tmp_path, "other", {**cases, "more.test": PASS}, "--shard", "3/3")
    night(tmp_path, "halves", cases, "--shard", "2/2")
    for folders, message in [("s1 s3", "missing shard 2/3"), ("s1 s2 s2 s3", "2/3 is doubled"),
                             ("s1 s2 other", "mismatched"), ("s1 halves", "mismatched")]:
        refused = bringup("merge", *folders.split(), "-o", "no", cwd=tmp_path)
        assert refused.returncode == 2 and message in refused.stderr


def test_format_1_still_opens(tmp_path):
    stored = ROOT / "tests/fixtures/results-1"
    merged = Run(bringup("merge", stored, "-o", tmp_path), tmp_path)
    assert merged.cells == json.loads((stored / "results.json").read_text())["cells"]
    assert changes(ROOT, stored / "journal.jsonl", stored) == (0, {})


@pytest.mark.parametrize("text, message", [
    ('{"format": 2, "cells": []}', "use a newer bringup"), ('{"format": 1, "cells": [{', "damaged"),
    ('{"format": 1, "cells": [{"case": 3}]}', "cell 1 is damaged"), ("[]", "not bringup's")])
def test_a_newer_or_damaged_file(tmp_path, text, message):
    write_tree(tmp_path, {"results.json": text})
    process = bringup("diff", tmp_path, tmp_path)
    assert process.returncode == 2 and message in process.stderr


def test_a_report_of_all_that_is_in_reports(tmp_path):
    write_tree(tmp_path, {"reports/README.md": "Runs land here.", "a.test": PASS})
    bringup("run", "a.test", "-t", "host", cwd=tmp_path)
    process = bringup("report", *tmp_path.glob("reports/*"))
    assert process.returncode == 0 and process.stdout.endswith("matrix.html\n"), process.stderr


def test_results_too_large_to_hold_in_memory(tmp_path):
    run = night(tmp_path, "old", {f"{i}.test": f"RUN: seq {i} 20000 && false" for i in range(200)})
    assert (run.folder / "results.json").stat().st_size > 12 << 20
    assert all(cell["output"].startswith(cell["case"][:-len(".test")] + "\n") for cell in run.cells)
    merged = Run(bringup("merge", "old", "-o", "new", cwd=tmp_path), tmp_path / "new")
    resumed = Run(bringup("run", "--resume", "-o", "old", cwd=tmp_path), tmp_path / "old")
    assert merged.cells == resumed.cells == run.cells


@pytest.mark.parametrize("save", [lambda text: json.dumps(json.loads(text), indent=2),
                                  lambda text: "\ufeff" + text.replace("\n", "\r\n")],
                         ids=["indented", "bom-crlf"])
def test_results_as_another_program_saves_them(tmp_path, save):
    stored = ROOT / "tests/fixtures/results-1"
    write_tree(tmp_path, {"results.json": save((stored / "results.json").read_text())})
    assert changes(ROOT, stored, tmp_path) == (0, {})
