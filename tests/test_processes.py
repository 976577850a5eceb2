"""No process outlives its case, and each result is on disk as soon as it is known."""

import json
import signal
import subprocess

import pytest
from support import PROGRAM, is_alive, wait_until, write_tree


@pytest.mark.parametrize("script, status", [
    ("sleep 600 & echo $! >PID", "PASS"),
    ("setsid sh -c 'echo $$ >PID; exec sleep 600' & until test -s PID; do :; done", "PASS"),
    ("trap '' TERM; echo $$ >PID; sleep 600", "TIMEOUT"),
    ("echo $$ >PID; kill -STOP $$", "TIMEOUT"),
])
def test_stragglers_are_killed(run_tree, tmp_path, script, status):
    script = script.replace("PID", str(tmp_path / "pid"))
    run = run_tree({"a.test": f"RUN: {script}\nTIMEOUT: {1 if status == 'TIMEOUT' else 30}\n"})
    assert run.statuses() == {"a.test": status}
    assert not is_alive(int((tmp_path / "pid").read_text()))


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
    assert (tmp_path / "out/results.json").exists() == (how == signal.SIGINT)
