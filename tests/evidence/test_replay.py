"""Replaying a failed cell's evidence/ folder, and what the rules are told of a target."""

import json
import os
import pathlib
import re
import shutil

import pytest
from support import ROOT, set_up, write_tree

RECORDINGS = ROOT / "tests/fixtures/recordings"
PROGRAMS = ROOT / "tests/fixtures/causes"
NULL_CALL = f"RUN: %cc -w {PROGRAMS}/any.c -o %t && %run %t null-call\n"
REGISTERS = (ROOT / "platform/registers/x86_64.ini").read_text()
ADDED_LINE = len(REGISTERS.splitlines()) + 1
NO_DATA = "the target has no register data; give its target.ini the key 'registers'"


def replay(bringup, *arguments, **options):
    process = bringup("explain", "--json", *arguments, **options)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout).get("cause", {})


@pytest.fixture
def no_qemu(tmp_path):
    """An environment whose PATH has only what reading evidence needs."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("bash", "sh", "gdb-multiarch", "llvm-mc", "llvm-symbolizer"):
        if shutil.which(name):
            (folder / name).symlink_to(shutil.which(name))
    return os.environ | {"PATH": str(folder)}


def test_a_fresh_failure_replays_to_its_cause(bringup, run_tree):
    run = run_tree({"null.test": NULL_CALL})
    cause = run["null.test"]["cause"]
    assert cause["id"] == "null-dereference"
    assert replay(bringup, run.folder / "cells/host/c/null.test/evidence") == cause


@pytest.mark.parametrize("name, cause, says", [
    ("ppc64-framed", "function-descriptor", "`mflr r0`"),
    ("arm-generated", "thumb-state", "is Thumb code"),
    ("x86_64-null-call", "null-dereference", "the PC is 0"),
])
def test_a_stored_recording_gives_its_cause(bringup, no_qemu, name, cause, says):
    found = replay(bringup, RECORDINGS / name, env=no_qemu)
    assert found["id"] == cause
    assert says in " ".join(found["evidence"])


def test_a_stored_near_miss_gives_none(bringup, no_qemu):
    process = bringup("explain", RECORDINGS / "ppc64-wild-call", env=no_qemu)
    assert process.returncode == 0, process.stderr
    assert re.match("SIGSEGV at .*address 0x12345678", process.stdout)
    assert "ld r10, 0(r9)" in process.stdout
    assert "no cause that bringup knows" in process.stdout


def test_tools_do_not_get_the_users_environment(bringup, no_qemu, tmp_path):
    tools = ("gdb-multiarch", "llvm-mc")
    for name in tools:
        tool = tmp_path / "bin" / name
        tool.unlink(missing_ok=True)
        tool.write_text(f"#!/bin/sh\nexport -p > {tmp_path}/{name}.seen\n")
        tool.chmod(0o755)
    replay(bringup, RECORDINGS / "ppc64-framed",
           env=no_qemu | {"DEBUGINFOD_URLS": "file:///nonexistent", "LC_ALL": "POSIX"})
    for name in tools:
        seen = (tmp_path / f"{name}.seen").read_text()
        assert re.search(r"(?m) LANG=.?C.?$", seen)
        assert "DEBUGINFOD_URLS" not in seen and "LC_ALL" not in seen


def test_a_feature_from_the_command_line_reaches_the_rules(bringup, run_tree, tmp_path):
    set_up("ppc64", "-r", "c")
    ppc64 = (ROOT / "targets/ppc64/target.ini").read_text()
    write_tree(tmp_path, {"targets/mine/target.ini": ppc64.replace(" descriptors", "")})
    cases = {"framed.test": f"RUN: %cc -w {PROGRAMS}/powerpc.c -o %t && %run %t framed\n"}
    without = run_tree(cases, target="mine")["framed.test"]
    assert without["evidence"]["signal"] == "SIGSEGV" and "cause" not in without
    told = run_tree(cases, "--feature", "descriptors", target="mine")["framed.test"]
    assert told["cause"]["id"] == "function-descriptor"

    stored = (RECORDINGS / "ppc64-framed", "-t", "mine")
    assert not replay(bringup, *stored, cwd=tmp_path)
    found = replay(bringup, *stored, "--feature", "descriptors", cwd=tmp_path)
    assert found["id"] == "function-descriptor"


@pytest.mark.parametrize("target", ["host", "mine"])
def test_the_context_fix_names_a_file_that_exists(run_tree, tmp_path, target):
    write_tree(tmp_path, {
        "targets/mine/target.ini": "[target]\nlike = host\ncontext = own.h\n",
        "targets/mine/own.h": (ROOT / "platform/context/linux-x86_64.h").read_text()})
    script = f"RUN: %cc -DOLD_CONTEXT {PROGRAMS}/unbuildable.c -o %t\n"
    cause = run_tree({"old.test": script}, target=target)["old.test"]["cause"]
    assert cause["id"] == "signal-context-layout"
    assert "platform//" not in cause["fix"]
    named = pathlib.Path(re.search("; (.*) has this target's fields", cause["fix"])[1])
    assert (tmp_path / named).is_file()
    assert (named.name == "own.h") == (target == "mine")


@pytest.mark.parametrize("text, says, still_used", [
    (None, r"target\.ini:3: there is no register file 'cpu\.ini'.*correct 'registers'", False),
    ("[cpu]\nbits 64\n", r"cpu\.ini:2:1: expected 'key = value'", False),
    (REGISTERS + "stack-bais = 0\n",
     rf"cpu\.ini:{ADDED_LINE}:1: unknown key 'stack-bais'; did you mean 'stack-bias'\?", True),
    (REGISTERS + "largest-page = big\n",
     rf"cpu\.ini:{ADDED_LINE}:1: 'largest-page' is 'big'; write one number", True),
], ids=["missing", "malformed", "unknown-key", "bad-number"])
def test_a_faulty_register_file_is_reported(bringup, run_tree, tmp_path, text, says, still_used):
    folder = tmp_path / "targets/mine"
    write_tree(folder, {"target.ini": "[target]\nlike = host\nregisters = cpu.ini\n"})
    if text:
        write_tree(folder, {"cpu.ini": text})
    run = run_tree({"null.test": NULL_CALL}, target="mine")
    cell = run["null.test"]
    remark = cell["evidence"]["remarks"][0]
    assert re.search(says, remark)
    assert remark in run.stdout
    assert cell.get("cause", {}).get("id") == ("null-dereference" if still_used else None)

    process = bringup("explain", RECORDINGS / "x86_64-null-call", "-t", "mine", cwd=tmp_path)
    assert process.returncode == 2
    assert re.search(says, process.stderr)


def test_a_cpu_with_no_register_file_says_so(bringup, run_tree, tmp_path):
    write_tree(tmp_path, {"targets/mine/target.ini": "[target]\nlike = host\ncpu = novel\n"})
    cell = run_tree({"null.test": NULL_CALL}, target="mine")["null.test"]
    assert cell["evidence"]["remarks"][0] == NO_DATA
    replay(bringup, RECORDINGS / "x86_64-null-call", "-t", "mine", cwd=tmp_path)
