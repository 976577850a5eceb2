"""Tests that report for themselves: TAP, DejaGnu, Automake, JUnit and patterns; and suite.ini."""

import json
import os

import pytest
from support import bringup, write_tree


def perl(*lines, then=""):
    return "$| = 1;\n" + "".join(f"print q({line}), qq(\\n);\n" for line in lines) + then


def suite(run_cells, tmp_path, keys, files, *arguments, target="host"):
    write_tree(tmp_path / "tests", files)
    write_tree(tmp_path, {"mine/suite.ini": f"[suite]\nfolder = ../tests\n{keys}"})
    before = sorted((tmp_path / "tests").rglob("*"))
    run = run_cells("mine", "-t", target, *arguments, cwd=tmp_path)
    assert sorted((tmp_path / "tests").rglob("*")) == before
    return run


def test_tap(run_tree):
    run = run_tree({
        "mixed.t": perl("1..5", "ok 1", "not ok 2 - sums", "not ok 3 # TODO later",
                        "ok 4 # SKIP no fork", "    not ok 1", "    1..1", "not ok 5 - inner"),
        "short.t": perl("1..2", "ok 1"),
        "unplanned.t": perl("ok 1"),
        "bails.t": perl("1..2", "ok 1", "Bail out! no disk"),
        "skipped.t": perl("1..0 # SKIP no threads"),
        "status.t": perl("1..1", "ok 1", then="exit 3;"),
        "crash.t": perl("1..3", "ok 1", then="kill 'SEGV', $$;"),
        "unasked.pl": perl("1..1", "not ok 1"),
        "good.t": perl("ok 1", "1..1")}, "--no-explain")
    statuses = run.statuses()
    assert [statuses[f"mixed.t#{number}"] for number in range(1, 6)] == [
        "PASS", "FAIL", "XFAIL", "UNSUPPORTED", "FAIL"]
    assert [statuses[f"crash.t#{number}"] for number in (1, 2, 3)] == ["PASS", "FAIL", "BLOCKED"]
    assert {name: status for name, status in statuses.items() if "#" not in name} == {
        **dict.fromkeys(["mixed.t", "short.t", "bails.t", "crash.t", "unasked.pl"], "BLOCKED"),
        "unplanned.t": "FAIL", "status.t": "FAIL", "skipped.t": "UNSUPPORTED", "good.t": "PASS"}
    assert {statuses[name] for name in ("short.t#2", "bails.t#2", "unasked.pl#1")} == {"FAIL"}


def test_an_inner_test_is_a_cell_like_any_other(tmp_path):
    def run(name, *more):
        return bringup("run", *more, "-t", "host", "-o", name, cwd=tmp_path)
    write_tree(tmp_path, {"cases/a.t": perl("1..2", "not ok 1", "ok 2")})
    assert run("old", "cases").returncode == 1
    assert bringup("known", "old", cwd=tmp_path).returncode == 0
    assert run("listed", "cases").returncode == 0
    write_tree(tmp_path, {"cases/a.t": perl("1..2", "not ok 1", "not ok 2")})
    assert run("new", "cases").returncode == 1
    changes = json.loads(bringup("diff", "listed", "new", "--json", cwd=tmp_path).stdout)
    assert "a.t#2" in [cell["case"] for cell in changes["regressed"]]
    write_tree(tmp_path, {"cases/a.t": perl("1..2", "not ok 1", "ok 2")})
    assert run("new", "cases", "--rerun-failed").returncode == 0
    assert run("one", "cases/a.t#2").returncode == 0


def test_dejagnu(run_tree):
    hello = '#include <stdio.h>\nint main(void) { puts("seven"); return 0; }\n'
    broken = "int main(void) { return 1; }\n"
    run = run_tree({
        "right.c": '/* { dg-do run } */\n/* { dg-output "sev.n" } */\n' + hello,
        "wrong.c": '/* { dg-do run } */\n/* { dg-output "eight" } */\n' + hello,
        "options.c": '/* { dg-do run } */\n/* { dg-options "-DX=0" } */\n'
                     'int main() { return X; }\n',
        "xfail.c": "/* { dg-do run { xfail x86_64-*-* } } */\n" + broken,
        "other.c": "/* { dg-do run { xfail sparc*-*-* } } */\n" + broken,
        "selected.c": "/* { dg-do run { target arm*-*-* } } */\n" + broken,
        "skip.c": '/* { dg-do run } */\n/* { dg-skip-if "no" { *-*-linux* } } */\n' + broken,
        "unknown.c": "/* { dg-do run } */\n/* { dg-frobnicate 1 } */\n" + hello}, "--no-explain")
    assert run.statuses() == {
        "right.c": "PASS", "wrong.c": "FAIL", "options.c": "PASS", "xfail.c": "XFAIL",
        "other.c": "FAIL", **dict.fromkeys(["selected.c", "skip.c", "unknown.c"], "UNSUPPORTED")}
    assert "dg-frobnicate" in run["unknown.c"]["reason"]


def test_dejagnu_alternatives_excess_errors_and_quotes(run_tree):
    good, bad = "int main(void) { return 0; }\n", "int main(void) { return 1; }\n"
    run_here, not_here = "{ dg-do run { target *-*-linux* } }", "{ dg-do link { target vax-*-* } }"
    run = run_tree({
        "first.c": f"// {run_here}\n// {not_here}\n{bad}",
        "last.c": f"// {not_here}\n// {run_here}\n{good}",
        "neither.c": f"// {not_here}\n// {not_here}\n{good}",
        "warns.c": "// { dg-do run }\n#warning look\n" + good,
        "compiles.c": "// { dg-do compile }\n#warning look\n",
        "quiet.c": "// { dg-do run }\n// { dg-options -w }\n#warning look\n" + good,
        "nested.c": "// { dg-do run }\nint main(int n) { int f(void) { return n - 1; }\n"
                    "int (*volatile p)(void) = f; return p(); }\n",
        "word.c": '// { dg-options {-DX="1 - 1" -DF(x)=x} }\nint main(void) { return F(X); }\n'},
        "--no-explain")
    assert run.statuses() == {
        **dict.fromkeys(["first.c", "warns.c", "compiles.c"], "FAIL"), "neither.c": "UNSUPPORTED",
        **dict.fromkeys(["last.c", "quiet.c", "nested.c", "word.c"], "PASS")}
    assert "excess errors" in run["warns.c"]["reason"]


def test_automake(run_cells, tmp_path):
    files = {f"{status}.pl": f"exit {status};" for status in (0, 1, 77, 99)}
    run = suite(run_cells, tmp_path, "tests = *.pl\nleave-out = helper.pl\nprotocol = automake\n",
                files | {"helper.pl": "die;"}, "--no-explain")
    assert {name.split("/")[-1]: status for name, status in run.statuses().items()} == {
        "0.pl": "PASS", "1.pl": "FAIL", "77.pl": "UNSUPPORTED", "99.pl": "FAIL"}


def inner(run):
    return {name.split("#")[1]: status for name, status in run.statuses().items() if "#" in name}


def test_junit(run_cells, tmp_path):
    xml = ('<testsuite><testcase name="a"/><testcase name="b &amp; c"><failure message="no"/>'
           '</testcase><testcase name="d"><skipped/></testcase></testsuite>')
    run = suite(run_cells, tmp_path, "tests = *.pl\nprotocol = junit\narguments = %{results}\n",
                {"x.pl": f"open F, '>', $ARGV[0]; print F q({xml});"})
    assert inner(run) == {"a": "PASS", "b & c": "FAIL", "d": "UNSUPPORTED"}


@pytest.mark.parametrize("xml, exit, status", [
    ("<testsuites/>", 0, "UNSUPPORTED"), ("<testsuites/>", 1, "FAIL"), ("", 0, "FAIL"),
    ("<testsuite><error/></testsuite>", 0, "FAIL")])
def test_junit_with_no_test(run_cells, tmp_path, xml, exit, status):
    run = suite(run_cells, tmp_path, "tests = *.pl\nprotocol = junit\narguments = %{results}\n",
                {"x.pl": f"open F, '>', $ARGV[0]; print F q({xml}); exit {exit};"}, "--no-explain")
    assert run.statuses() == {"x.pl": status}


def test_patterns(run_cells, tmp_path):
    run = suite(run_cells, tmp_path,
                "tests = *.pl\ntest-passes = ^good (.*)\ntest-fails = ^bad (.*)\n",
                {"x.pl": perl("good one", "bad two")})
    assert inner(run) == {"one": "PASS", "two": "FAIL"} and run.returncode == 1


def test_patterns_see_the_whole_of_a_line(run_cells, tmp_path):
    run = suite(run_cells, tmp_path,
                "tests = *.pl\ntest-starts = ^go (.*)\ntest-fails = x.*: FAILED$\n",
                {"x.pl": r'print "go a\n", "x" x 1e6, "\0: FAILED\r\ngo b\n", "x" x 1e6'},
                "--no-explain")
    assert inner(run) == {"a": "FAIL", "b": "PASS"}


def test_mono_passes_only_what_it_ran(run_cells, tmp_path):
    source = ("class Tests { static void Main() {} public static int test_9_field;\n"
              "public static int test_helper() { return 0; }\n"
              "public static int test_2_sum() { return 2; } }\n"
              "class More { public static int test_2_sum() { return 2; } }\n")
    keys = "tests = *.cs\nprotocol = mono-regression\n"
    run = suite(run_cells, tmp_path, keys, {"basic.cs": source})
    assert inner(run) == {"test_helper": "PASS", "test_2_sum": "PASS"} and run.returncode == 0
    for said in ["", "Test run: a\\n", "Test run: a\\nResults: total tests: 2, all pass\\n",
                 "Test run: a\\nResults: total tests: 3, failed: 0, cfailed: 1\\n"]:
        fake = f"run = %compile; printf '{said}Overall results: \\n'\n"
        run = suite(run_cells, tmp_path, keys + fake, {"basic.cs": source}, "--no-explain")
        assert set(inner(run).values()) == {"BLOCKED"} and run.returncode == 1


def test_mono_regression(run_cells, tmp_path):
    source = ("class Tests { static void Main() {}\n"
              "public static int test_2_sum() { return 2; }\n"
              "public static int test_0_wrong() { return 1; } }\n")
    run = suite(run_cells, tmp_path, "tests = *.cs\nprotocol = mono-regression\n",
                {"basic.cs": source}, "--no-explain")
    assert inner(run) == {"test_2_sum": "PASS", "test_0_wrong": "FAIL"}


def test_a_suite_is_prepared_in_a_copy(run_cells, tmp_path):
    keys = ("tests = *.t\nworking-folder = .\nprepare = echo made >made\nenvironment = WORD=set\n")
    test = ("require './lib.pl'; open F, '>', 'scratch';\n"
            "print qq(1..1\\n), (-s 'made' && $ENV{WORD} eq 'set' ? '' : 'not '), qq(ok 1\\n);")
    run = suite(run_cells, tmp_path, keys, {"a.t": test, "lib.pl": "1;"})
    assert inner(run) == {"1": "PASS"}, run.stdout


def test_a_mistake_in_suite_ini_is_named(tmp_path):
    write_tree(tmp_path, {"t/suite.ini": "[suite]\ntests = *.t\nprotocl = tap\n", "t/a.t": ""})
    process = bringup("run", "t", "-t", "host", cwd=tmp_path)
    assert process.returncode == 2 and "suite.ini:3" in process.stderr
    assert "'protocol'" in process.stderr


def test_children_run_on_the_target(run_tree):
    ask = "print $Config::Config{archname}"
    test = (f"my $said = qx($^X -MConfig -e '{ask.replace('$', chr(92) + '$')}' | cat);\n"
            "print qq(1..1\\n), ($said =~ /^arm/ ? '' : 'not '), qq(ok 1 - $said\\n);")
    run = run_tree({"child.t": test}, target="arm-hf")
    assert run.statuses() == {"child.t": "PASS", "child.t#1": "PASS"}, run.stdout


@pytest.mark.parametrize("keys, status", [("", "UNRESOLVED"),
                                          ("sysroot-allows = /usr/include\n", "PASS")])
def test_a_suite_may_allow_files_of_this_machine(run_cells, tmp_path, keys, status):
    run = suite(run_cells, tmp_path, f"tests = *.pl\n{keys}",
                {"x.pl": "open F, '/usr/include/stdio.h' or die;"}, target="arm-hf")
    assert run.statuses() == {"x.pl": status}


def test_following_children_makes_no_file_in_this_machines_root(run_tree):
    before = os.stat("/").st_mtime_ns
    cell = run_tree({"child.pl": "exit !!system $^X, '-e', 1;"}, target="arm-hf")["child.pl"]
    assert cell["status"] == "PASS"
    assert os.stat("/").st_mtime_ns == before


def test_a_child_starts_with_an_empty_environment(run_tree):
    test = "%ENV = (); print qq(1..1\\n), (system($^X, '-e', 1) ? 'not ' : ''), qq(ok 1\\n);"
    assert run_tree({"bare.t": test}, target="arm-hf")["bare.t#1"]["status"] == "PASS"


def test_a_program_with_children_finds_its_files_after_a_change_of_folder(run_tree):
    test = ("system $^X, '-e', 1; mkdir 'in'; chdir 'in'; open F, '>', 'made';\n"
            "print qq(1..1\\n), (-f 'made' && -w _ ? '' : 'not '), qq(ok 1\\n);")
    assert run_tree({"moves.t": test}, target="arm-hf")["moves.t#1"]["status"] == "PASS"


@pytest.mark.parametrize("script, status", [
    ("DEFINE: %{word} = a\nRUN: test %{word} = a\nREDEFINE: %{word} = b\nRUN: test %{word} = b",
     "PASS"),
    ("RUN: %if system-linux %{ false %} %else %{ true %}", "FAIL"),
    ("RUN: %if system-aix %{ false %} %else %{ true %}", "PASS"),
    ("REQUIRES: target={{x86_64-.*}}\nRUN: test %{s:real} = %/s", "PASS"),
    ("REDEFINE: %{never} = a\nRUN: true", "UNRESOLVED"),
    ("RUN: %if system-linux true", "UNRESOLVED")])
def test_current_lit_syntax(run_tree, script, status):
    assert run_tree({"a.test": script + "\n"})["a.test"]["status"] == status
