"""Slow patterns, special files, long scripts and odd names neither hang a run nor spoil it."""

import os

import pytest
from support import write_tree

SLOW_MATCH = "RUN: cat %S/line; false\nXFAIL: *\nFAILS-WITH: .*x.{3000}z\n"
LINE = "".join("xy"[bin(i * i * 2654435761).count("1") % 2] for i in range(30000))
MAIN = "int main(void) { return 0; }\n"


def test_a_pattern_that_takes_too_many_steps_excuses_nothing(run_tree):
    run = run_tree({"a.test": SLOW_MATCH, "line": LINE})
    assert run["a.test"]["status"] == "UNRESOLVED" and "FAILS-WITH:" in run["a.test"]["reason"]


def test_a_fifo_among_the_cases(run_tree, tmp_path):
    cases = write_tree(tmp_path / "cases", {"a.test": "RUN: mkfifo %t", "c.c": MAIN})
    for name in "b.test", "c.ok", "d.c":
        os.mkfifo(cases / name)
    run = run_tree({}, timeout=30)
    assert run["a.test"]["status"] == "PASS"
    for name in "b.test", "c.c", "d.c":
        assert run[name]["status"] == "UNRESOLVED" and "FIFO" in run[name]["reason"]


@pytest.mark.parametrize("name", ["targets/host/local.ini", "targets/host/target.ini",
                                  "targets/host/known-failures.ini", "runtimes/c/local.ini"])
def test_a_fifo_among_the_settings(bringup, tmp_path, name):
    write_tree(tmp_path, {"a.c": MAIN})
    (tmp_path / name).parent.mkdir(parents=True)
    os.mkfifo(tmp_path / name)
    process = bringup("run", "a.c", "-t", "host", cwd=tmp_path, timeout=30)
    assert process.returncode == 2 and "FIFO" in process.stderr


def test_a_fifo_in_place_of_results(bringup, tmp_path):
    os.mkfifo(tmp_path / "results.json")
    assert bringup("diff", tmp_path, tmp_path, timeout=30).returncode == 2


def test_results_may_come_through_a_pipe(bringup, run_tree):
    results = run_tree({"a.test": "RUN: true"}).folder / "results.json"
    assert bringup("diff", results, "/dev/stdin", input=results.read_text()).returncode == 0


def test_long_run_lines(run_tree, tmp_path):
    write_tree(tmp_path, {"cases/no-interpreter": "test $# = 4000\n"})
    (tmp_path / "cases/no-interpreter").chmod(0o755)
    line = f"RUN: x={'a' * 60000}; test ${{#x}} = 60000\n"
    run = run_tree({"a.test": line * 3, "b.test": line * 40 + "RUN: false\n",
                    "c.test": f"RUN: test -n {'a' * 60000}\n" * 3,
                    "d.test": f"RUN: : {'%s ' * 4000}\n",
                    "e.test": f"RUN: %S/no-interpreter {'%s ' * 4000}\n"})
    assert "RUN at line 41 failed" in run["b.test"]["reason"]
    assert [cell["case"] for cell in run.cells if cell["status"] != "PASS"] == ["b.test"]


def test_list_escapes_control_characters(bringup, tmp_path):
    write_tree(tmp_path, {os.fsdecode(b"cases/a\x1b[2J\n\xff\xc2\x9b\xc3\xa9.test"): "RNU: \x07%s",
                          "targets/odd/target.ini": "like = host\ndescription = \x1b[31m\n"})
    cases = bringup("list", "cases/", cwd=tmp_path).stdout
    assert r"a\x1b[2J\x0a\xff\xc2\x9bé.test" in cases
    listing = cases + bringup("list", "targets", cwd=tmp_path).stdout
    assert r"\x1b[31m" in listing and listing.replace("\n", "").isprintable()
