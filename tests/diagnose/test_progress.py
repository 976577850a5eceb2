"""A runtime that dies as it starts: how far it got, what `diff` makes of that, and its frames."""

import re
import shutil
import subprocess

import mono_build
import pytest
from support import ROOT, Run, bringup, write_tree

# Takes the steps in $LIFE. A number is a signal to die of, and `=N` an exit status.
TOY = r"""#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    const char *path = getenv("BRINGUP_PROGRESS"), *only = getenv("ONLY");
    FILE *log = fopen(path ? path : "/dev/null", "a");
    if (only && !strstr(argv[argc - 1], only))
        return 0;
    for (char *step = strtok(getenv("LIFE"), " "); step; step = strtok(NULL, " ")) {
        if (*step == '=')
            return atoi(step + 1);
        if (atoi(step))
            raise(atoi(step));
        while (strcmp(step, "hang") == 0)
            pause();
        fprintf(log, *step == '!' ? "%s\n" : "compiled %s\n", step);
        fflush(log);
    }
}
"""
RUNTIME = """[runtime]
extensions = .toy
exec = %run %{dir}/toy %{program} %{arguments}
watch-environment = TOY_TELLS=1
environment = LIFE='@life' ONLY='@only'
experiment-runs = 1
[when !target=host]
unsupported = it is built for this machine
"""
SEGV, ILL = 11, 4


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("toy"), {
        "runtimes/toy/toy.c": TOY,
        "cases/boot/low.toy": "# RUN: %exec first\n# RUN: %exec second\n",
        "cases/boot/high.toy": "# NEEDS: boot/low.toy\n# RUN: %exec high\n",
        "cases/gc/late.toy": "# RUN: %exec\n"})
    subprocess.run(["cc", "toy.c", "-o", "toy"], cwd=folder / "runtimes/toy", check=True,
                   timeout=60)
    return folder


@pytest.fixture
def night(tree, run_cells):
    def run(life, *flags, after=None, only="", case="boot/high.toy"):
        settings = RUNTIME.replace("@life", life).replace("@only", only)
        write_tree(tree, {"runtimes/toy/runtime.ini": settings})
        baseline = ["--baseline", after.folder] if after else []
        return run_cells(f"cases/{case}", "-t", "host", "-r", "toy", *flags, *baseline, cwd=tree)
    yield run
    shutil.rmtree(tree / "targets", ignore_errors=True)


def verdict(run):
    said = re.search("got further|got less far", run.stdout)
    return run.returncode, said and said[0]


def test_progress_is_stored_and_shown(night):
    run = night("a b a c =1")
    progress = run["boot/low.toy"]["progress"]
    assert (progress["steps"], progress["last"]) == (3, "compiled c")
    assert "progress  3 steps (3 compiled); the last: compiled c" in run.stdout
    assert '"last":"compiled c"' in (run.folder / "matrix.html").read_text()


def test_a_death_is_compared_by_the_steps_before_it(night):
    first = night(f"a b {SEGV}")
    later = night(f"a b c {ILL}", after=first)
    assert verdict(later) == (0, "got further") and later["boot/low.toy"]["status"] == "FAIL"
    back = bringup("diff", later.folder, first.folder)
    assert verdict(back) == (1, "got less far") and "regressed (1)" in back.stdout
    assert verdict(night(f"a x y z b {SEGV}", after=first)) == (0, None)
    # More steps are not further, unless the old last one is among them.
    assert verdict(night(f"a x y z {ILL}", after=first)) == (1, None)
    # An earlier death is a regression even in a milder manner.
    assert verdict(night("a =1", after=first)) == (1, "got less far")


def test_unknown_progress_excuses_nothing(night):
    case = "gc/late.toy"
    first = night("a =1", case=case)
    assert "progress" in first[case]
    for life, *flags in ([f"a b {ILL}", "--no-explain"], [f"a !unsteady b {ILL}"],
                         [f"a !started b {ILL}"], ["a b hang", "--timeout", "0.3"]):
        second = night(life, *flags, after=first, case=case)
        assert "progress" not in second[case] and verdict(second) == (1, None), life


def test_a_later_step_or_rung_is_further(night):
    first = night("a b =1", only="first")
    second = night(f"a {ILL}", only="second", after=first)
    high = night("a =1", only="high", after=second)
    assert verdict(second) == verdict(high) == (0, "got further")
    assert verdict(bringup("diff", second.folder, first.folder)) == (1, "got less far")
    assert verdict(bringup("diff", high.folder, second.folder)) == (1, "got less far")


def test_getting_further_does_not_mend_what_once_passed(night):
    broken = night("a =1", "--stay-red", after=night(""))
    later = night("a b =1", "--stay-red", after=broken)
    assert later.returncode == 1 and "unmended (1)" in later.stdout
    high = night("a =1", only="high", after=later)
    assert high.returncode == 1 and "regressed (1)" in high.stdout


def test_a_known_failure_hides_no_earlier_death(night, tree):
    assert bringup("known", night(f"a b {SEGV}", "--no-explain").folder, cwd=tree).returncode == 0
    known = night(f"a b {SEGV}")
    earlier, later = night(f"a {SEGV}", after=known), night(f"a b c {ILL}", after=known)
    assert earlier["boot/low.toy"]["status"] == "XFAIL" and verdict(earlier) == (1, "got less far")
    assert later["boot/low.toy"]["status"] == "FAIL" and verdict(later) == (0, "got further")


# It is expected to fail, so that no time goes on experiments.
WILD = """// XFAIL: *
class Program {
    static unsafe int Main() { return *(int *)0x7bad0000; }
}
"""


@pytest.mark.parametrize("target", ["host", "arm-hf"])
def test_monos_frames_have_names(tmp_path, target):
    """The library that names them is preloaded from a folder that no list of paths can hold."""
    out = write_tree(tmp_path, {"cases/wild.cs": WILD}) / "a b,c:d"
    cell = Run(bringup("run", "cases", "-r", "mono", "-t", target, "-o", out, cwd=tmp_path),
               out)["wild.cs"]
    assert " in Program:Main+0x" in cell["evidence"]["headline"]
    assert "Program:Main+0x" in cell["evidence"]["backtrace"][0]
    assert "progress" not in cell


def test_reporting_a_fault_is_no_progress(run_tree):
    run = run_tree({"boot/null.cs": "// XFAIL: *\nclass Program { static int[] none;\n"
                                    "static int Main() { return none.Length; } }\n"}, "-r", "mono")
    progress = run["boot/null.cs"]["progress"]
    assert re.match(r"compiled \(wrapper runtime-invoke\) .*runtime_invoke_int", progress["last"])


def test_luajit_tells_how_far_it_got(run_tree):
    run = run_tree({"boot/dies.lua": "for i = 1, 200 do end\nerror('no further')\n"},
                   "-r", "luajit")
    progress = run["boot/dies.lua"]["progress"]
    assert progress["last"] == "compiled a trace at dies.lua:1"
    assert progress["summary"].startswith("1 loaded, 1 opening, 1 opened, 1 interpreted")


def test_a_library_that_does_not_build_is_reported(tmp_path, run_tree):
    write_tree(tmp_path, {
        "runtimes/mine/runtime.ini": "[runtime]\nlike = luajit\nwatch-library = %{dir}/bad.c\n",
        "runtimes/mine/bad.c": "#error\n"})
    run = run_tree({"a.lua": "require('ffi').C.abort(require('ffi').cdef('void abort();'))"},
                   "-r", "mine")
    assert "bad.c, does not build with the target's compiler" in run.stdout


# The method that the file names starts with a trap (!), or with a load through a wild pointer.
PLANT = """
    char *plant;
    if (g_file_get_contents ("%s", &plant, NULL, NULL) &&
        strstr (mono_method_full_name (method, FALSE), plant + 1)) {
        if (*plant == '!') {
            *code++ = 0x0f;
            *code++ = 0x0b;
        } else {
            amd64_mov_reg_imm (code, AMD64_R11, 0x7bad0000000);
            amd64_mov_reg_membase (code, AMD64_R11, AMD64_R11, 0, 8);
        }
    }
"""


@pytest.mark.full
def test_faults_planted_in_monos_start_up(tmp_path, run_cells):
    tree = tmp_path / "mono"
    shutil.copytree(mono_build.host_tree(), tree, symlinks=True)
    source = tree / "mono/mini/mini-amd64.c"
    place = "\tcode = cfg->native_code = (unsigned char *)g_malloc (cfg->code_size);\n"
    assert source.read_text().count(place) == 1
    source.write_text(source.read_text().replace(place, place + PLANT % (tmp_path / "fault")))
    mono_build.step(tree, "make", "-C", "mono/mini", "mono-sgen")
    flags = ["-t", "host", "-r", "mono", "--runtime-root", f"mono={tree}"]

    def night(fault, after=None):
        (tmp_path / "fault").write_text(fault)
        return run_cells("boot/hello.cs", *flags, *(["--baseline", after.folder] if after else []))

    early = night("*OutOfMemoryException:.ctor")
    cell = early["boot/compile.cs"]
    assert "in System.OutOfMemoryException:.ctor+0x" in cell["evidence"]["headline"]
    again = night("*OutOfMemoryException:.ctor", early)
    assert verdict(again) == (0, None) and again["boot/compile.cs"]["progress"] == cell["progress"]
    assert verdict(night("!StackOverflowException:.ctor", early)) == (0, "got further")
    late = night("*StackOverflowException:.ctor", early)
    assert verdict(night("*OutOfMemoryException:.ctor", late)) == (1, "got less far")
    stopped = bringup("debug", ROOT / "cases/boot/hello.cs", "--break", "Program:Main", *flags,
                      input="print/x $r11\n")
    assert re.search(r"=> 0x\w+:\s+mov +\(%r11\),%r11", stopped.stdout), stopped.stdout
    assert "= 0x7bad0000000" in stopped.stdout
    call = night("!Program:Main", late)
    assert verdict(call) == (0, "got further") and call["boot/call.cs"]["status"] == "FAIL"
    hello = night("!System.Console:WriteLine", call)
    assert verdict(hello) == (0, "got further")
    assert verdict(night("*SyncTextWriter:WriteLine", hello)) == (0, "got further")
    # Console's static constructor sets AutoFlush, before WriteLine is entered.
    assert verdict(night("*StreamWriter:set_AutoFlush", hello)) == (1, "got less far")


@pytest.mark.parametrize("before, after, said", [
    (f"a b c {SEGV}", f"{SEGV}", "got less far"),
    (f"a b !started {SEGV}", f"a {SEGV}", "got less far"),
    (f"a b c d e {SEGV}", f"e f {ILL}", None)])
def test_an_earlier_death_is_never_green(night, before, after, said):
    first = night(before, case="gc/late.toy")
    assert verdict(night(after, after=first, case="gc/late.toy")) == (1, said)
