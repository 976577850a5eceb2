"""The report of a run that has a baseline, as the owner of a nightly job reads it."""

import os
import subprocess

import pytest
from support import Run, write_tree

OLD = {f"gc/old-{i}.test": f"RUN: echo long ago; exit {i + 1}" for i in range(3)}
GOOD = {f"data/{i}.test": "RUN: true" for i in range(40)}


@pytest.fixture
def night(run_tree):
    first = run_tree({**OLD, **GOOD, "signal/z.test": "RUN: true",
                      "data/above.test": "NEEDS: signal/z.test\nRUN: true"}, "--no-explain")
    return lambda cases: run_tree(cases, "--no-explain", "--baseline", first.folder)


def test_a_quiet_night_fits_a_screen(night):
    run = night({})
    lines = run.stdout.splitlines()
    assert run.returncode == 0 and len(lines) < 24 and "next" not in run.stdout
    assert lines[0].startswith("Since ") and lines[1].startswith("0 regressed")
    assert [line.split()[:4] for line in lines if "old-" in line] == [
        ["FAIL", "host", name, "[c]"] for name in OLD]
    assert "host (native): 42 PASS, 3 FAIL" in lines


def test_the_regression_comes_first_and_is_next(night):
    run = night({"signal/z.test": "RUN: echo just now; false"})
    repeat = run["signal/z.test"]["repeat"]
    assert run.stdout.splitlines()[1].startswith("regressed")
    assert f"next:  {repeat}\n" in run.stdout and run.stdout.count("next:") == 1
    assert run.stdout.index("just now") < run.stdout.index("old-0") and "long ago" not in run.stdout
    markdown = (run.folder / "matrix.md").read_text()
    assert markdown.index("| regressed |") < markdown.index("signal/z.test -t host")


def test_an_old_failure_that_gets_worse_is_told_in_full(night):
    run = night({"gc/old-1.test": "RUN: echo worse; %run sh -c 'kill -SEGV $$'"})
    assert run.returncode == 1 and "output    worse" in run.stdout
    assert "Failing before too (2)" in run.stdout


def test_repeat_runs_one_runtime(run_tree, tmp_path):
    run = run_tree({"each.test": "EACH-RUNTIME: codegen\nRUN: false"}, "-r", "c,luajit")
    again = subprocess.run(run["each.test", "host", "luajit"]["repeat"], shell=True, cwd=tmp_path,
                           text=True, capture_output=True, timeout=60)
    assert "each.test  [luajit]" in again.stdout and "each.test  [c]" not in again.stdout


@pytest.mark.parametrize("within, given", [(".", "mine"), ("mine", "."), ("mine/gc", ".."),
                                           ("mine/base", "..")])
def test_repeat_keeps_the_name_of_a_case_outside_cases(run_cells, tmp_path, within, given):
    write_tree(tmp_path / "mine", {"gc/a.test": "NEEDS: base/b.test\nRUN: false",
                                   "base/b.test": "RUN: true"})
    run = run_cells(given, "-t", "host", cwd=tmp_path / within)
    again = subprocess.run(run["gc/a.test"]["repeat"] + " -o again", shell=True, text=True,
                           cwd=tmp_path / within, capture_output=True, timeout=60)
    assert Run(again, tmp_path / within / "again").statuses() == run.statuses()


@pytest.mark.parametrize("tree, given", [("cases", "cases"), ("cases", "cases/gc/"),
                                         ("cases", "gc/a.test"), ("mine", "mine"),
                                         ("mine", "mine/./gc")])
def test_a_case_in_a_linked_folder_has_one_name(run_cells, tmp_path, tree, given):
    write_tree(tmp_path, {"elsewhere/a.test": "NEEDS: base/b.test\nRUN: false",
                          "further/b.test": "RUN: true", "project/targets/.keep": ""})
    project = tmp_path / "project"
    (project / tree).mkdir()
    (project / tree / "gc").symlink_to("../../elsewhere")
    (project / tree / "base").symlink_to("../../further")
    run = run_cells(given, "-t", "host", cwd=project)
    again = subprocess.run(run["gc/a.test"]["repeat"] + " -o again", shell=True, text=True,
                           cwd=project, capture_output=True, timeout=60)
    assert run.statuses() == {"gc/a.test": "FAIL", "base/b.test": "PASS"}
    assert Run(again, project / "again").statuses() == run.statuses()


def test_paths_are_short_unless_that_would_name_another_case(run_cells, tmp_path):
    def repeat(path):
        run = run_cells(path, "-t", "host", "--cflags=-Dmain=other", "--no-explain", cwd=tmp_path)
        return run.cells[0]["repeat"].split()[2], run.cells[0]["source"]
    short, shipped = repeat("boot/exit-status.c")
    assert short == "cases/boot/exit-status.c"
    write_tree(tmp_path, {"cases/boot/exit-status.c": "int main(void) { return 0; }"})
    assert repeat(shipped)[0] == shipped


def test_a_long_reason_is_folded_and_keeps_its_end(run_tree, tmp_path):
    signature = "void f(" + "double, " * 230 + "int): expected 1, received 2"
    run = run_tree({"a.test": f"RUN: echo 'wrong {signature}' >>$BRINGUP_NOTES; echo %s; false"})
    told = run.stdout.split("a.test  [c]\n")[1].split("  step")[0].splitlines()
    assert len(told) == 7 and max(map(len, told)) <= 200 and told[-1].endswith("received 2")
    assert "output    cases/a.test\n" in run.stdout


def test_one_broken_file_hides_no_other(run_tree):
    tap = 'print "1..300\\n"; print "%sok $_\\n" for 1..300;'
    first = run_tree({"a.t": tap % "", "z.test": "RUN: true"})
    run = run_tree({"a.t": tap % "not ", "z.test": "RUN: false"}, "--baseline", first.folder,
                   "--no-explain")
    assert "  host  z.test  [c]  PASS -> FAIL" in run.stdout and "and 297 more" in run.stdout
    assert "(native)  z.test" in run.stdout and len(run.stdout.splitlines()) < 50
    assert "| regressed | host (native) c z.test" in (run.folder / "matrix.md").read_text()


def test_a_test_that_is_now_skipped_is_next(run_tree):
    first = run_tree({"a.t": 'print "1..2\\nok 1\\nok 2\\n"'})
    run = run_tree({"a.t": 'print "1..2\\nok 1\\nok 2 # SKIP\\n"'}, "--baseline", first.folder)
    assert run.returncode == 1 and "a.t#2" in run.stdout.split("next:")[1].splitlines()[0]


def test_a_pass_is_not_called_an_old_failure(night):
    run = night({"gc/old-0.test": "XFAIL: *\nRUN: true"})
    assert "Failing before too (2)" in run.stdout and "expected to fail (1)" in run.stdout


def test_next_works_from_another_folder(night, bringup, tmp_path_factory):
    before, after = night({}), night({"signal/z.test": "RUN: false"})
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    merged = bringup("merge", after.folder, "--baseline", before.folder, "-o", "m", cwd=elsewhere)
    again = subprocess.run(merged.stdout.split("next:")[1].splitlines()[0], shell=True, text=True,
                           cwd=elsewhere, capture_output=True, timeout=60)
    assert "1 cell: 1 FAIL" in again.stdout


def test_a_case_is_lost_though_the_baselines_checkout_has_it(run_cells, tmp_path):
    write_tree(tmp_path, {"A/cases/x.test": "RUN: true", "A/cases/y.test": "RUN: true",
                          "B/cases/x.test": "RUN: true"})
    first = run_cells("cases", "-t", "host", cwd=tmp_path / "A")
    run = run_cells("cases", "-t", "host", "--baseline", first.folder, cwd=tmp_path / "B")
    assert run.returncode == 1 and "lost (1)" in run.stdout
    part = run_cells("../A/cases/x.test", "-t", "host", "--baseline", first.folder,
                     cwd=tmp_path / "B")
    assert part.returncode == 0


@pytest.mark.parametrize("name, program", [("a.lua", 'assert(false, "%s check at " .. os.clock())'),
                                           ("a.pl", 'die "%s check of $$";')])
def test_other_dying_words_are_a_change(run_tree, name, program):
    first = run_tree({name: program % "second"}, "--no-explain")
    for word, status in ("second", 0), ("first", 1):
        run = run_tree({name: program % word}, "--no-explain", "--baseline", first.folder)
        assert run.returncode == status, run.stdout


def test_resume_runs_again_with_another_assembler(bringup, run_tree, tmp_path):
    first = run_tree({"a.c": "int main(void) { return 0; }"})
    write_tree(tmp_path, {"bin/as": "#!/bin/sh\nexit 1\n"})
    (tmp_path / "bin/as").chmod(0o755)
    again = bringup("run", "--resume", "--no-explain", "-o", first.folder, cwd=tmp_path,
                    env={**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert again.returncode == 1


def test_output_keeps_its_slashes_in_a_run_from_the_root(run_cells, tmp_path):
    write_tree(tmp_path, {"a.test": "RUN: echo $((3 * 2)) / 2; false"})
    run = run_cells(tmp_path / "a.test", "-t", "host", "--no-explain", cwd="/")
    assert "output    6 / 2\n" in run.stdout
