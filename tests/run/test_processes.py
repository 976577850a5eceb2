"""No process outlives its case, and each result is on disk as soon as it is known."""

import json
import os
import random
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from sshd import Sshd
from support import PROGRAM, Run, is_alive, wait_until, write_tree

STRAGGLERS = [
    ("sleep 600 & echo $! >PID", "PASS"),
    ('setsid sh -c "echo \\$\\$ >PID; exec sleep 600" & until test -s PID; do :; done', "PASS"),
    ('trap "" TERM; echo $$ >PID; sleep 600', "TIMEOUT"),
    ("echo $$ >PID; kill -STOP $$", "TIMEOUT"),
]


@pytest.mark.parametrize("form", ["{}", "sh -c '{}'", "%run sh -c '{}'"],
                         ids=["bash", "direct", "remote"])
def test_stragglers_are_killed(run_tree, tmp_path, tmp_path_factory, form):
    """A later cell looks, since the end of the run would clear up after an earlier one."""
    cases, expected = {}, {}
    for i, (script, status) in enumerate(STRAGGLERS):
        line = form.format(script.replace("PID", f"{tmp_path}/{i}.pid"))
        cases[f"{i}.test"] = f"RUN: {line}\nTIMEOUT: {1 if status == 'TIMEOUT' else 30}\n"
        expected[f"{i}.test"] = status
    cases["look.test"] = (f"RUN: for pid in $(cat {tmp_path}/*.pid); do "
                          "while test -e /proc/$pid; do :; done; done\nTIMEOUT: 0.9")
    with Sshd(tmp_path_factory.mktemp("box")) as box:
        run = run_tree(cases, "-j1", "--no-explain", *(box.flags if "%run" in form else []))
    assert run.statuses() == {**expected, "look.test": "PASS"}, run.stdout
    assert len(list(tmp_path.glob("*.pid"))) == len(STRAGGLERS)
    assert '"look.test"' in (run.folder / "journal.jsonl").read_text().splitlines()[-1]


@pytest.mark.parametrize("how, status", [("STOP", "TIMEOUT"), ("TERM", "UNRESOLVED"),
                                         ("KILL", "UNRESOLVED")])
def test_a_case_that_signals_its_parent(run_tree, tmp_path, how, status):
    run = run_tree({
        "a.test": f"RUN: echo $$ >{tmp_path}/pid; kill -{how} $PPID; exec sleep 600\nTIMEOUT: 2",
        "b.test": f"RUN: while test -e /proc/$(cat {tmp_path}/pid); do :; done\nTIMEOUT: 1"}, "-j1")
    assert run.statuses() == {"a.test": status, "b.test": "PASS"}


def test_cells_run_in_parallel(run_tree, tmp_path):
    meet = "RUN: touch {0}/{1}; until test -e {0}/{2}; do sleep 0.01; done\n"
    run = run_tree({"a.test": meet.format(tmp_path, "a", "b"),
                    "b.test": meet.format(tmp_path, "b", "a")}, "-j", 2)
    assert run.returncode == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_a_run(tmp_path, how):
    pid = tmp_path / "pid"
    write_tree(tmp_path, {"cases/a.test": "RUN: true",
                          "cases/b.test": f"NEEDS: a.test\nRUN: echo $$ >{pid}; exec sleep 600"})
    run = subprocess.Popen([PROGRAM, "run", "cases", "-t", "host", "-o", "out"], cwd=tmp_path,
                           stdout=subprocess.DEVNULL)
    wait_until(lambda: pid.exists() and pid.read_text())
    run.send_signal(how)
    assert run.wait(30) == -how
    wait_until(lambda: not is_alive(int(pid.read_text())), 10)
    journal = (tmp_path / "out/journal.jsonl").read_text().splitlines()
    assert [json.loads(line).get("case") for line in journal] == [None, "a.test"]
    for name in "results.json", "matrix.html", "matrix.md", "junit.xml", "results.tap":
        assert (tmp_path / "out" / name).exists() == (how == signal.SIGINT)


def test_a_run_killed_at_any_moment_loses_only_the_cells_in_flight(bringup, tmp_path):
    count, generator = 120, random.Random(9)
    write_tree(tmp_path, {f"cases/{i}.test": f"RUN: echo {i} >>{tmp_path}/ran; test {i % 7} != 0\n"
                          + f"NEEDS: {i - 1}.test" * (i % 3 == 1) for i in range(count)})
    command = ["run", "cases", "-t", "host", "-j2", "-o"]
    clean = Run(bringup(*command, "clean", cwd=tmp_path), tmp_path / "clean")
    ran = tmp_path / "ran"
    needed, kills = len(ran.read_text().split()), sorted(generator.sample(range(100), 8))
    ran.write_text("")
    for moment in kills:
        run = subprocess.Popen([PROGRAM, *command, "out", "--resume"], cwd=tmp_path,
                               stdout=subprocess.DEVNULL)
        wait_until(lambda: len(ran.read_text().split()) >= moment)
        run.kill()
        run.wait(30)
    resumed = Run(bringup(*command, "out", "--resume", cwd=tmp_path), tmp_path / "out")
    assert resumed.statuses() == clean.statuses()
    assert len(ran.read_text().split()) <= needed + 2 * len(kills)


def test_two_runs_at_once(bringup, tmp_path):
    meet = f"touch {tmp_path}/met-$$; until test $(ls {tmp_path}/met-* | wc -l) = 2; do :; done"
    write_tree(tmp_path, {
        "cases/meet.test": f"RUN: {meet}",
        **{f"cases/{i}.c": f"// NEEDS: meet.test\n// RUN: %cc %s -o %t && %run %t; test $? = {i}\n"
                           f"int main(void) {{ return {i}; }}\n" for i in range(12)}})
    shared = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: bringup("run", "cases", "-t", "host", cwd=tmp_path,
                                               env=shared), range(2)))
    assert all("13 cells: 13 PASS" in run.stdout for run in runs), runs
    assert len(list(tmp_path.glob("reports/2*/results.json"))) == 2


def test_two_runs_cannot_share_a_folder(run_tree, tmp_path):
    write_tree(tmp_path, {"inner.test": "RUN: true"})
    run = run_tree({"a.test": f"RUN: not {PROGRAM} run {tmp_path}/inner.test -t host "
                              "-o %T/../../../../.. 2>&1 | grep 'another bringup is using it'"})
    assert run.statuses() == {"a.test": "PASS"}, run.stdout


def test_the_slowest_cells_start_first(run_tree, tmp_path):
    note = f"RUN: echo {{}} >>{tmp_path}/order; sleep {{}}\n".format
    cases = {"a.test": note("quick", 0), "b.test": note("middling", 0.5), "c.test": note("rung", 0),
             "d.test": note("slow", 1.5) + "NEEDS: c.test"}
    # Of two runs that end together, only one gets its timings into the cache.
    alone = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    for _ in range(2):
        (tmp_path / "order").write_text("")
        run_tree(cases, "-j1", env=alone)
    assert (tmp_path / "order").read_text().split() == ["rung", "slow", "middling", "quick"]


def test_a_signal_to_a_steps_own_shell_is_named(run_tree):
    cell = run_tree({"a.test": "RUN: kill -SEGV $$\nRUN: true\n"})["a.test"]
    assert (cell["status"], cell["reason"]) == ("FAIL", "RUN at line 1 failed (SIGSEGV)")
