"""A suite.ini cannot leave tests out by a slip."""

import pytest
from support import bringup, write_tree

TREE = dict.fromkeys(["t/good.t", "t/bad.t", "t/base/deep.t"], "print qq(1..1\\nok\\n)")


def run(folder, keys):
    write_tree(folder, {**TREE, "t/suite.ini": f"[suite]\nruntime = perl\n{keys}\n"})
    return bringup("run", "t", "-t", "host", cwd=folder)


@pytest.mark.parametrize("word, advice", [
    ("bda.t", "did you mean 'bad.t'?"), ("bsae", "did you mean 'base'?"),
    ("bsae/*.t", "did you mean 'base/*.t'?"), ("nothing/like/it", "remove it")])
def test_a_word_of_tests_must_name_a_file(tmp_path, word, advice):
    process = run(tmp_path, f"tests = good.t {word}")
    assert process.returncode == 2 and f"t/suite.ini:3:1: '{word}'" in process.stderr
    assert advice in process.stderr


@pytest.mark.parametrize("line", ["leave-out = good.t # unlike bad.t", "options = -w # warn"])
def test_a_comment_needs_its_own_line(tmp_path, line):
    process = run(tmp_path, f"tests = *.t\n{line}")
    assert process.returncode == 2 and "suite.ini:4:1: a comment" in process.stderr


def test_a_folder_may_end_with_a_slash(tmp_path):
    assert run(tmp_path, "tests = ./good.t base/").returncode == 0


@pytest.mark.parametrize("keys, status", [
    ("recognised-by = good.t\ntests = good.t newer.t", 0),
    ("recognised-by = good.t\ntests = newer.t", 2), ("tests = good.t newer.t", 2)])
def test_a_pattern_for_others_may_name_files_that_a_tree_lacks(tmp_path, keys, status):
    write_tree(tmp_path, {"suites/any/suite.ini": f"[suite]\n{keys}\n"})
    assert run(tmp_path, "like = any").returncode == status
