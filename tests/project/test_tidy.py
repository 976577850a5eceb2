"""The record of clang-tidy's clean passes saves work, and never hides a complaint."""

import shutil

import pytest
from linters import linter
from support import write_tree
from tidy import Tidy

# The real tool, behind a script that counts its checks and can give another version.
TOOL = """#!/bin/sh
here=$(dirname "$0")
if [ "$1" = --version ]; then exec cat "$here/version"; fi
echo >>"$here/checks"
. "$here/meanwhile"
exec '%s' "$@"
""" % linter("clang-tidy")
CONFIGURATION = "Checks: '-*,{}'\nWarningsAsErrors: '*'\n".format
STRICTER = CONFIGURATION("readability-identifier-length")
GOOD, BAD = "#ifndef DIVISOR\n#define DIVISOR 1\n#endif\n", "#define DIVISOR 0\n"
INNER = "tree/far/in ner.h"
FILES = {
    "tool": TOOL, "version": "1", "checks": "", "meanwhile": "",
    "tree/.clang-tidy": CONFIGURATION("clang-analyzer-core.DivideZero"),
    "tree/code/a.c": "#include <outer.h>\n#include <made.h>\n"
                     "int f(int x) { return x / DIVISOR; }\n",
    "tree/far/outer.h": '#include "in ner.h"\n', INNER: GOOD, "made/made.h": "",
}


@pytest.fixture
def check(tmp_path):
    """Returns how many times the tool has run, and the complaints."""
    write_tree(tmp_path, FILES)
    (tmp_path / "tool").chmod(0o755)

    def run(*flags, tree="tree", made="made"):
        tidy = Tidy(tmp_path / tree, tmp_path / made, tmp_path / "records", str(tmp_path / "tool"))
        said = tidy.complaints("code/a.c", ["-Inear", "-Ifar", f"-I{tmp_path / made}", *flags])
        return len((tmp_path / "checks").read_text()), said
    return run


def test_a_clean_pass_serves_another_checkout(check, tmp_path):
    assert check() == check() == (1, "")
    shutil.copytree(tmp_path / "tree", tmp_path / "clone")
    shutil.copytree(tmp_path / "made", tmp_path / "it's é")
    write_tree(tmp_path, {"clone/far/unused.h": BAD})
    assert check(tree="clone", made="it's é") == (1, "")


@pytest.mark.parametrize("files, flags, says", [
    ({"tree/code/a.c": "int f(int x) { return x / 0; }\n"}, [], "Division by zero"),
    ({INNER: BAD}, [], "Division by zero"),
    ({"tree/near/outer.h": BAD}, [], "Division by zero"),
    ({"made/made.h": "#undef DIVISOR\n" + BAD}, [], "Division by zero"),
    ({INNER: '#include "absent.h"\n'}, [], "'absent.h' file not found"),
    ({}, ["-DDIVISOR=0"], "Division by zero"),
    ({"tree/.clang-tidy": STRICTER}, [], "too short"),
    ({"tree/code/.clang-tidy": STRICTER}, [], "too short"),
], ids=["source", "header", "hiding-header", "generated-header", "missing-header", "flags",
        "configuration", "nearer-configuration"])
def test_a_change_is_checked_until_it_passes(check, tmp_path, files, flags, says):
    assert check() == (1, "")
    write_tree(tmp_path, files)
    for expected in 2, 3:
        count, said = check(*flags)
        assert count == expected and says in said


def test_another_version_checks_again(check, tmp_path):
    assert check() == (1, "")
    write_tree(tmp_path, {"version": "2"})
    assert check() == (2, "")


def test_an_edit_during_the_check_records_nothing(check, tmp_path):
    write_tree(tmp_path, {INNER: BAD, "meanwhile": "echo '#define DIVISOR 1' >'far/in ner.h'"})
    assert check() == (1, "")
    write_tree(tmp_path, {INNER: BAD, "meanwhile": ""})
    assert "Division by zero" in check()[1]


def test_records_that_cannot_be_written_cost_only_time(check, tmp_path):
    write_tree(tmp_path, {"records": "not a folder"})
    assert [check(), check()] == [(1, ""), (2, "")]
