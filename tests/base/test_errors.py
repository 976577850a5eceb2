"""An error keeps its place on the way out, and only a missing file is passed over in silence."""

import shutil

import pytest

import support

PASSING_CASE = {"cases/a.test": "RUN: true\n"}
TARGET = "targets/mine/target.ini"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of the program with a platform/ of its own, which is empty."""
    for name in ("build", "platform"):
        (tmp_path / name).mkdir()
    for name in ("runtimes", "targets"):
        (tmp_path / name).symlink_to(support.ROOT / name)
    monkeypatch.setattr(support, "PROGRAM", shutil.copy(support.PROGRAM, tmp_path / "build"))
    return tmp_path


def test_malformed_cpu_names_are_reported(bringup, installed):
    support.write_tree(installed, {"platform/cpu-names.ini": "\n[cpu arm\n"})
    process = bringup("list", "targets", cwd=installed)
    assert process.returncode == 2
    assert process.stderr.startswith("platform/cpu-names.ini:2:1: this heading has no closing")


def test_cpu_names_may_be_missing(bringup, installed):
    assert bringup("list", "targets", cwd=installed).returncode == 0


@pytest.mark.parametrize("named", ["wide.h", "includes-it.h"])
def test_an_unreadable_hook_file_is_reported(bringup, tmp_path, named):
    support.write_tree(tmp_path, {
        **PASSING_CASE,
        TARGET: f"like = host\nemitter = {named}\n",
        "targets/mine/includes-it.h": '#include "absent.h"\n#include "wide.h"\n',
        "targets/mine/wide.h": "void emit_return(void) {}\n".encode("utf-16")})
    process = bringup("run", "cases", "-t", "mine", cwd=tmp_path)
    assert process.returncode == 2
    assert "wide.h:1:1: this file is UTF-16" in process.stderr


def test_unreadable_known_failures_are_not_overwritten(bringup, run_tree, tmp_path):
    run = run_tree({"a.test": "RUN: false\n"})
    content = "[case b.test]\n".encode("utf-16")
    support.write_tree(tmp_path, {"targets/host/known-failures.ini": content})
    process = bringup("known", run.folder, cwd=tmp_path)
    assert process.returncode == 2
    assert "known-failures.ini:1:1: this file is UTF-16" in process.stderr
    assert (tmp_path / "targets/host/known-failures.ini").read_bytes() == content


def test_unreadable_notes_are_no_pass(run_tree):
    cell = run_tree({"a.test": 'RUN: mkdir "$BRINGUP_NOTES"\n'})["a.test"]
    assert cell["status"] == "UNRESOLVED"
    assert "notes: cannot read it" in cell["reason"]


def test_an_unreadable_record_of_the_hosts_files_is_reported(run_tree):
    run = run_tree({"a.test": "RUN: mkdir ../mirror\nRUN: %run true\n"}, "--shell", "host=sh")
    assert run["a.test"]["status"] == "UNRESOLVED"
    assert "mirror: cannot read it" in run["a.test"]["reason"]


@pytest.mark.parametrize("files, arguments, opening", [
    ({TARGET: "like = host\n  colour = red\n"}, ["run", "cases"], f"{TARGET}:2:3: "),
    ({TARGET: "like = host\ncflags = %{nothing}\n"}, ["run", "cases"], f"{TARGET}:2: "),
    ({"cases/a.test": "RUN: true\nREQUIRES: nothing\n"}, ["run", "cases", "--strict"],
     "cases/a.test:2:1: "),
    ({"cases/a.test": "RUN: true\nTIMEOUT: soon\n"}, ["debug", "cases/a.test"],
     "cases/a.test:2:1: "),
    ({"cases/a.test": "RUN: true\nTIMEOUT: soon\n"}, ["bisect", "flags", "cases/a.test"],
     "cases/a.test:2:1: "),
    ({}, ["run", "a:1"], "bringup: a:1: no such file"),
])
def test_only_a_message_with_a_place_goes_without_the_prefix(bringup, tmp_path, files, arguments,
                                                             opening):
    support.write_tree(tmp_path, {**PASSING_CASE, TARGET: "like = host\n", **files})
    process = bringup(*arguments, "-t", "mine", cwd=tmp_path)
    assert process.returncode == 2
    assert process.stderr.startswith(opening)
