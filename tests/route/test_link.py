"""Neither a bad network nor another user of the host changes a verdict."""

import concurrent.futures
import json
import os
import time

import pytest
from proxy import Proxy
from sshd import Sshd
from support import wait_until, write_tree

ON_HOST = {"targets/host/local.ini": "[ssh]\ncc-on-host = yes\n"}
TOY = {"runtimes/toy/runtime.ini": "extensions = .toy\nbinary = %{root}/bin/toy\n"
                                   "exec = %run %{binary} %{root}\n",
       "cases/a.toy": "", "cases/a.ok": "good\n", "tree/data": "good\n",
       "tree/bin/toy": '#!/bin/sh\ncat "$1/data"\n'}


@pytest.fixture
def box(tmp_path_factory):
    with Sshd(tmp_path_factory.mktemp("box")) as server:
        yield server


@pytest.fixture
def network(box):
    with Proxy(box) as proxy:
        yield proxy


@pytest.fixture
def background():
    with concurrent.futures.ThreadPoolExecutor() as pool:
        yield pool.submit


@pytest.fixture
def run_toy(run_cells, box, tmp_path):
    write_tree(tmp_path, TOY)
    (tmp_path / "tree/bin/toy").chmod(0o755)

    def run(case="cases/a.toy"):
        return run_cells(case, "-t", "host", *box.flags, "--runtime-root", "toy=tree",
                         "--no-explain", cwd=tmp_path).cells[0]["status"]
    return run


def await_file(path):
    return f"until test -e {path}; do sleep 0.05; done"


def copies(box):
    return set((box.home / ".cache/bringup/roots").iterdir())


def test_two_builds_at_one_path_do_not_mix(run_toy, background, tmp_path):
    write_tree(tmp_path, {"tree/data": "broken\n", "cases/b.toy":
                          f"RUN: touch {tmp_path}/sent; {await_file(tmp_path / 'go')}\n"
                          "RUN: %exec | grep good"})
    broken = background(run_toy, "cases/b.toy")
    wait_until((tmp_path / "sent").exists)
    write_tree(tmp_path, {"tree/data": "good\n"})
    assert run_toy() == "PASS"
    (tmp_path / "go").touch()
    assert broken.result() == "FAIL"


def test_only_what_differs_is_sent(run_toy, box, network, tmp_path):
    write_tree(tmp_path, {"tree/large": os.urandom(2 << 20)})
    assert run_toy() == "PASS" and network.uploaded > 2 << 20
    first, = copies(box)
    network.uploaded = 0
    (first / "data").write_text("damaged\n")
    assert run_toy() == "PASS" and copies(box) == {first}
    write_tree(tmp_path, {"tree/data": "broken\n"})
    assert run_toy() == "FAIL" and len(copies(box)) == 2
    assert network.uploaded < 1 << 20


def test_a_link_may_take_a_folders_place(run_toy, tmp_path):
    assert run_toy() == "PASS"
    (tmp_path / "tree/bin").rename(tmp_path / "tree/sbin")
    (tmp_path / "tree/bin").symlink_to("sbin")
    assert run_toy() == "PASS"


def test_idle_copies_are_pruned_and_busy_ones_kept(run_toy, box):
    roots = box.home / ".cache/bringup/roots"
    ages = {f"busy-{i}": 60 for i in range(5)} | {f"idle-{i}": 3600 * i for i in range(1, 7)}
    for name, age in ages.items():
        write_tree(roots / name, {"file": ""})
        os.utime(roots / name, (time.time() - age,) * 2)
    assert run_toy() == "PASS"
    assert set(ages) - {path.name for path in copies(box)} == {"idle-5", "idle-6"}


@pytest.mark.parametrize("seconds", [3, pytest.param(20, marks=pytest.mark.full)])
def test_a_stall_is_not_the_programs_time(run_tree, box, network, background, tmp_path, seconds):
    marks = write_tree(tmp_path / "marks", {"ready": ""})
    go = await_file(tmp_path / "go")
    scripts = {"before": f"touch {marks}/before; {go}; %run true",
               "during": f"%run sh -c 'touch {marks}/during; {go}'",
               "output": f"%run sh -c 'touch {marks}/output; {go}; seq 300000' >out",
               "input": f"({go}; seq 9) | %run sh -c 'touch {marks}/input; cat'",
               "hang": f"%run sh -c 'touch {marks}/hang; sleep 600'"}
    run = background(run_tree, {f"{name}.test": f"RUN: {script}\nTIMEOUT: 2"
                                for name, script in scripts.items()},
                     *box.flags, "-j", 5, "--no-explain")
    wait_until(lambda: all((marks / name).exists() for name in scripts))
    network.stall(seconds)
    (tmp_path / "go").touch()
    expected = {f"{name}.test": "PASS" for name in scripts} | {"hang.test": "TIMEOUT"}
    assert run.result().statuses() == expected
    assert len(box.connections()) == 1


def test_slow_transfers_are_not_the_programs_time(run_tree, box, network):
    network.rate = 1 << 20
    run = run_tree({"a.test": "RUN: head -c 2000000 /dev/urandom >in\nRUN: %run cp in out\n"
                              "RUN: cmp in out\nTIMEOUT: 1.5"}, *box.flags)
    assert run.statuses() == {"a.test": "PASS"}, run.stdout


@pytest.mark.parametrize("scripts", [
    ["%run sleep 0.4; %run sleep 0.4; %run sleep 0.4", "%run true; sleep 600",
     "sleep 600 | %run cat", "%run yes | sleep 600", "yes | %run sleep 600",
     "%run sleep 600 | %run cat"],
    pytest.param(["%run yes >/dev/null", "yes | %run cat >/dev/null"], marks=pytest.mark.full),
], ids=["waits", "floods"])
def test_the_programs_own_time_does_count(run_tree, box, scripts):
    run = run_tree({f"{i}.test": f"RUN: {script}\nTIMEOUT: 1" for i, script in enumerate(scripts)},
                   *box.flags, "-j", 4, "--no-explain", timeout=90)
    assert set(run.statuses().values()) == {"TIMEOUT"}, run.stdout


def run_through_outage(run_tree, box, network, background, tmp_path, seconds):
    run = background(run_tree, {
        "a.test": f"RUN: %run sh -c 'touch {tmp_path}/started; {await_file(tmp_path / 'go')}'",
        "b.test": "RUN: %run true\nNEEDS: a.test", "c.test": "RUN: %run true"},
        *box.flags, "-j", 1, "--timeout", 3)
    wait_until((tmp_path / "started").exists)
    network.cut(seconds)
    (tmp_path / "go").touch()
    return run.result()


@pytest.mark.parametrize("seconds", [5, pytest.param(45, marks=pytest.mark.full)])
def test_an_outage_is_waited_out(run_tree, box, network, background, tmp_path, seconds):
    run = run_through_outage(run_tree, box, network, background, tmp_path, seconds)
    assert set(run.statuses().values()) == {"PASS"}, run.stdout


def test_an_outage_past_the_connect_timeout(run_tree, box, network, background, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "connect-timeout = 4\n"})
    run = run_through_outage(run_tree, box, network, background, tmp_path, 600)
    assert run["a.test"]["status"] == "UNRESOLVED" and run.returncode == 3


def test_a_compiler_on_the_host_leaves_the_input_alone(run_tree, box, tmp_path):
    write_tree(tmp_path, ON_HOST)
    run = run_tree({
        "loop.c": "// RUN: seq 3 | while read n; do %cc %s -o %t$n; done; test -e %t3\n"
                  "int main(void) { return 0; }\n",
        "piped.test": "RUN: echo 'int main(void) { return 0; }' | %cc -xc - -o %t && %run %t",
    }, *box.flags)
    assert set(run.statuses().values()) == {"PASS"}, run.stdout


def test_facts_with_the_compiler_on_the_host(bringup, box, tmp_path):
    write_tree(tmp_path, ON_HOST)
    here, there = (json.loads(bringup("facts", "-t", "host", "--json", *flags, cwd=tmp_path).stdout)
                   for flags in ([], box.flags))
    assert all(fact["established"] for fact in there["facts"].values())
    assert there["facts"]["context-pc"] == here["facts"]["context-pc"]
