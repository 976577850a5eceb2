"""Each mode of `bringup bisect`, end to end on a foreign target with real tools."""

import json
import signal
import subprocess

import pytest
from support import PROGRAM, bringup, wait_until, write_tree

PUN = """__attribute__((noinline)) int pun(int *i, float *f) { *i = 1; *f = 0; return *i; }
"""
MAIN = "int pun(int *, float *);\nint main(void) { int x; return pun(&x, (float *)&x); }\n"
OVERFLOW = """__attribute__((noinline)) int grows(int x) { int y = x + 1; return y > x; }
volatile int largest = 2147483647;
int main(void) { return grows(largest); }
"""
INLINED = """using System.Diagnostics;
using System.Runtime.CompilerServices;
class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Caller() { return new StackFrame(1).GetMethod().Name; }
    [MethodImpl(MethodImplOptions.AggressiveInlining)] static string Small() { return Caller(); }
    [MethodImpl(MethodImplOptions.NoInlining)] static string Outer() { return Small(); }
    static int Main() { return Outer() == "Small" ? 0 : 1; }
}
"""
PLANTED, UNBUILDABLE, UNRELATED = 137, [*range(95, 106), *range(146, 153)], range(115, 128)


def bisect(folder, mode, case, *flags, target="arm-hf", status=0):
    process = bringup("bisect", mode, case, "-t", target, "--json", "-o", "out", *flags, cwd=folder)
    assert process.returncode == status, process.stdout + process.stderr
    return {**json.loads(process.stdout), "stderr": process.stderr}


def test_flags(tmp_path):
    write_tree(tmp_path, {"pun.c": PUN + MAIN, "overflow.c": OVERFLOW,
                          "level.c": "int main(void) {\n#ifdef __OPTIMIZE__\nreturn 1;\n#endif\n}"})
    answer = bisect(tmp_path, "flags", "pun.c", "--good", "-O0", "--bad", "-O2")
    assert answer["culprits"] == ["-fstrict-aliasing"] and "looks at fault" in answer["notes"]
    assert "No flag does it" in bisect(tmp_path, "flags", "level.c", status=1)["notes"]
    answer = bisect(tmp_path, "flags", "overflow.c", "--good", "-O2 -fwrapv", "--bad", "-O2")
    assert answer["culprits"] == ["-fno-wrapv"] and "signed integer overflow" in answer["notes"]
    assert "should fail, and passes" in bisect(
        tmp_path, "flags", "pun.c", "--bad", "-O1", target="host", status=2)["notes"]


def test_passes(tmp_path):
    answer = bisect(write_tree(tmp_path, {"pun.c": PUN + MAIN}), "passes", "pun.c")
    culprit, = answer["culprits"]
    assert culprit.endswith(" on pun") and "+++ pun.c.after.s" in answer["notes"]


def test_objects_that_fail_only_together(tmp_path):
    parts = {f"Inputs/{name}.c": f"int {name}(void) {{ return LEVEL; }}\n" for name in "abcde"}
    main = "int a(), b(), c(), d(), e();\nint main(void) { return b() && d(); }\n"
    write_tree(tmp_path, {**parts, "t.c": "// RUN: %cc %s %S/Inputs/*.c -o %t && %run %t\n" + main,
                          "u.c": "// RUN: %cc %s %{root}/*.o -o %t && %run %t\n" + main})
    flags = ["--good", "-DLEVEL=0", "--bad", "-DLEVEL=1"]
    assert bisect(tmp_path, "objects", "t.c", *flags)["culprits"] == ["b.o", "d.o"]
    for level in "01":
        subprocess.run(f"mkdir {level}; cd {level}; arm-linux-gnueabihf-gcc -DLEVEL={level} -c "
                       "../Inputs/*.c", shell=True, check=True, cwd=tmp_path, timeout=60)
    assert bisect(tmp_path, "objects", "u.c", "--good", "0", "--bad", "1")["culprits"] == [
        "b.o", "d.o"]


@pytest.mark.full
def test_monos_flags_and_methods(tmp_path):
    write_tree(tmp_path, {"inlined.cs": INLINED})
    assert bisect(tmp_path, "flags", "inlined.cs")["culprits"] == ["inline"]
    culprit, = bisect(tmp_path, "methods", "inlined.cs", "--bad", "inline")["culprits"]
    assert "P:Outer" in culprit


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """200 commits, with a merge, unbuildable stretches, and an unrelated crash that is mended."""
    folder, stream = tmp_path_factory.mktemp("history"), ""
    for i in range(1, 201):
        body = ("no C" if i in UNBUILDABLE else "return *(volatile int *)0;" if i in UNRELATED
                else f"return {int(i >= PLANTED)};")
        source = f"int work(void) {{ {body} }} /* {i} */\n"
        parents = {1: "", 60: "from :50\n", 61: "from :60\nmerge :59\n"}.get(i, f"from :{i - 1}\n")
        stream += (f"commit refs/tags/c{i}\nmark :{i}\ncommitter a <a@example.org> {i} +0000\n"
                   f"data <<E\nchange {i}\nE\n{parents}M 644 inline work.c\n"
                   f"data {len(source)}\n{source}\n")
    subprocess.run("git init -q repo && cd repo && git fast-import --quiet && git checkout -q c200 "
                   "&& echo mine >>work.c", shell=True, input=stream, text=True, check=True,
                   cwd=folder, timeout=60)
    case = "// RUN: %cc %s %{root}/work.o -o %t && %run %t\nint work(); int main() {return work();}"
    return write_tree(folder, {"case.c": case, "cured.c": case.replace("%run", "not %run")})


BUILD = ["--repo", "repo", "--build", "arm-linux-gnueabihf-gcc -c work.c"]


def git(history, *arguments):
    return subprocess.check_output(["git", "-C", history / "repo", *arguments], text=True).strip()


def test_commits(history):
    before = git(history, "status", "--short"), git(history, "for-each-ref")
    answer = bisect(history, "commits", "case.c", *BUILD, "--good", "c1", "--bad", "c200")
    assert answer["culprits"] == [git(history, "rev-parse", f"c{PLANTED}")]
    assert "does not build" in answer["stderr"]
    assert before == (git(history, "status", "--short"), git(history, "for-each-ref"))


def test_another_failure_is_skipped(history):
    answer = bisect(history, "commits", "case.c", *BUILD, "--good", "c106", "--bad", "c140")
    assert answer["culprits"] == [git(history, "rev-parse", f"c{PLANTED}")]
    assert "another failure: SIGSEGV" in answer["stderr"]


def test_few_steps_without_skips_and_a_cure(history):
    answer = bisect(history, "commits", "cured.c", *BUILD, "--fixed", "--bad", "c128",
                    "--good", "c144")
    assert answer["culprits"] == [git(history, "rev-parse", f"c{PLANTED}")]
    assert answer["steps"] <= 4 + 4


def test_skips_leave_a_range(history):
    answer = bisect(history, "commits", "case.c", "--repo", "repo", "--good", "c130", "--bad",
                    "c140", "--build", "! grep -q '13[67] ' work.c && " + BUILD[-1], status=1)
    assert sorted(answer["culprits"]) == sorted(
        git(history, "rev-parse", "c136", "c137", "c138").split()) and not answer["exact"]


def test_a_flaky_case(history, tmp_path):
    case = write_tree(tmp_path, {"flaky.test": f"RUN: echo >>{tmp_path}/n; grep -q 'return 0' "
                                 f"%{{root}}/work.c || (( $(wc -l <{tmp_path}/n) %% 3 ))"})
    answer = bisect(history, "commits", case / "flaky.test", "--repo", "repo", "--good", "c128",
                    "--bad", "c144", target="host")
    assert answer["culprits"] == [git(history, "rev-parse", f"c{PLANTED}")]
    assert answer["flaky"] and 0.99 < answer["confidence"] < 1


def test_an_interrupted_search_resumes(history, tmp_path):
    build = f"echo >>{tmp_path}/n; {BUILD[-1]}; test $(wc -l <{tmp_path}/n) != 4 || sleep 600"
    flags = ["--repo", "repo", "--good", "c128", "--bad", "c144", "--build", build]
    first = subprocess.Popen([PROGRAM, "bisect", "commits", "case.c", "-t", "arm-hf", "-o", "out",
                              *flags], cwd=history, stderr=subprocess.DEVNULL)
    wait_until(lambda: (tmp_path / "n").exists() and len((tmp_path / "n").read_text()) == 4)
    first.send_signal(signal.SIGINT)
    first.wait(60)
    answer = bisect(history, "commits", "case.c", *flags)
    assert "resuming after 3 steps" in answer["stderr"] and len(answer["culprits"]) == 1
    assert len((tmp_path / "n").read_text()) <= 4 + 4 + 1


def test_trouble_is_no_verdict(history):
    answer = bisect(history, "commits", "case.c", *BUILD, "--good", "c128", "--bad", "c144",
                    "--shell", "arm-hf=false", status=3)
    assert answer["culprits"] == [] and "cannot use the host" in answer["notes"]


def test_under_git_bisect_run(history, tmp_path):
    subprocess.run(["git", "clone", "-q", history / "repo", tmp_path], check=True, timeout=60)
    subprocess.run("git bisect start c160 c130".split(), cwd=tmp_path, check=True, timeout=60)
    check = [PROGRAM, "bisect", "check", history / "case.c", "-t", "arm-hf", *BUILD[2:]]
    said = subprocess.check_output(["git", "bisect", "run", *check], cwd=tmp_path, text=True)
    assert git(history, "rev-parse", f"c{PLANTED}") + " is the first bad commit" in said
