"""A program in a sysroot never passes on this machine's files, whatever it starts or leaves."""

import os
import shutil

import psutil
import pytest
from support import write_tree

LEAK = "open F, '<', '/usr/include/stdio.h';"
DAEMON = "use POSIX; system 'true'; exit if fork; setsid; POSIX::close($_) for 0..63;"
AFTER_GO = "select undef, undef, undef, 0.01 until -e 'go';"
DONE = "open D, '>', 'done'; sleep 300;"
TWO_STEPS = "# RUN: %exec | cat\n# RUN: touch go; until test -e done; do sleep 0.01; done\n"
PROGRAMS = {
    "after-a-child": (f"system 'true'; {LEAK}", "used this machine's /usr/include/stdio.h"),
    "in-a-child": ("%ENV = (); system 'cat /usr/include/stdio.h >/dev/null';", "used this"),
    "before-an-exec": (f"{LEAK} exec 'true';", "used this"),
    "other-program": ("system '/usr/sbin/iconvconfig', '-V';",
                      "started this machine's /usr/sbin/iconvconfig"),
    "closed-log": (f"use POSIX; POSIX::close($_) for 3..63; {LEAK}", "used this"),
    "late-daemon": (f"{TWO_STEPS}{DAEMON} {AFTER_GO} {LEAK} {DONE}", "used this"),
    "forked-daemon": (f"{TWO_STEPS}exit if fork; close STDOUT; {AFTER_GO} {LEAK} {DONE}",
                      "used this"),
    "daemon": (f"{TWO_STEPS}{DAEMON} {AFTER_GO} {DONE}", None),
    "only-looks": ("system 'true'; exit !-e '/usr/include/stdio.h';", None),
    "descriptors": ("exit(`exec 3>&1; cat /dev/null; echo a >&3` ne qq(a\\n));", None),
}


@pytest.fixture(scope="module")
def run(run_cells, tmp_path_factory):
    cases = {f"cases/{name}.pl": text + "\n" for name, (text, _) in PROGRAMS.items()}
    cases["cases/killed.pl"] = "system 'true'; kill 'SEGV', $$;\n"
    tree = write_tree(tmp_path_factory.mktemp("leaks"), cases)
    return run_cells("cases", "-t", "arm-hf", "--no-explain", cwd=tree)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_with_children(run, name):
    cell, leak = run[f"{name}.pl"], PROGRAMS[name][1]
    assert cell["status"] == ("UNRESOLVED" if leak else "PASS"), cell
    assert not leak or leak in cell["reason"]


def test_its_signal_comes_through_proot(run):
    assert run["killed.pl"]["reason"].startswith("SIGSEGV")


def test_no_daemon_outlives_its_cell(run):
    lines = [" ".join(each.info["cmdline"] or []) for each in psutil.process_iter(["cmdline"])]
    assert not [line for line in lines if "daemon.pl" in line and run.folder.parent.name in line]


def test_a_check_that_could_not_be_made_is_no_pass(run_tree, tmp_path):
    # proot does not follow a program for this machine's own CPU, which this target claims to have.
    target = f"like = arm-hf\ncpu = {os.uname().machine}\n"
    write_tree(tmp_path, {"targets/mine/target.ini": target})
    cell = run_tree({"a.pl": PROGRAMS["closed-log"][0]}, target="mine")["a.pl"]
    assert cell["status"] == "UNRESOLVED" and "could not be checked for leaks" in cell["reason"]


def test_an_emulator_that_is_a_script_is_no_failure_of_the_program(run_tree, tmp_path):
    write_tree(tmp_path, {"bin/qemu-arm": f'#!/bin/sh\nexec {shutil.which("qemu-arm")} "$@"\n'})
    (tmp_path / "bin/qemu-arm").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    run = run_tree({"a.pl": "system 'true';",
                    "a.c": '#include <stdlib.h>\nint main(void) { return system("true"); }\n'},
                   target="arm-hf", env=environment)
    assert run.statuses() == {"a.pl": "UNRESOLVED", "a.c": "PASS"}
    assert "a script" in run["a.pl"]["reason"]
