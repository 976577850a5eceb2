"""The shapes that a language brings: their files, their answers, and the shipped ones."""

import random
import re
import shutil

import pytest
from support import ROOT, Run, bringup, write_tree
from test_abi import assert_clean, failures, parts

SUM = "// SHAPE: sum\n// GIVES: a + b\nstatic int ${function}(int a, int b) { return a + b; }\n"


def with_shapes(folder, files, runtime="c"):
    own = folder / "runtimes" / runtime
    shutil.copytree(ROOT / "runtimes" / runtime, own, ignore=shutil.ignore_patterns("shapes"))
    write_tree(own / "codegen/shapes", files)
    return folder


def sweep(folder, runtime, *flags):
    command = "codegen", "-t", "host", "-r", runtime, "--kind", "shapes", "-o", folder / "out"
    return Run(bringup(*command, *flags, cwd=folder), folder / "out")


def expression(dice, depth):
    """Without parentheses where it can do without, and with nothing that C leaves open."""
    if not depth:
        return dice.choice(["a", "b", "7", "0x1f", "010", "!a", "-b", "~a"])
    left, right = expression(dice, depth - 1), expression(dice, depth - 1)
    return dice.choice([
        f"{left} {dice.choice('+ - & | ^ < <= > >= == != && ||'.split())} {right}",
        f"({left}) % 100 * 3 / 2", f"((({left}) & 255) << 2 >> 1)", f"({left} ? {right} : b)"])


def test_an_answer_means_what_it_means_in_c(tmp_path):
    dice = random.Random(1)
    texts = [expression(dice, 3) for _ in range(80)]
    shapes = "".join(f"// SHAPE: s{number}\n// GIVES: {text}\n// ALONE: yes\n"
                     f"static int ${{function}}(int a, int b) {{ return {text}; }}\n"
                     for number, text in enumerate(texts))
    run = sweep(with_shapes(tmp_path, {"all.c": shapes}), "c")
    assert_clean(run)
    assert len(parts(run)) == len(texts)


def test_a_wrong_choice_is_one_finding_with_a_reproducer(tmp_path, run_cells):
    shape = ("// SHAPE: scaled\n// EACH: by = 1..3\n// EACH: type = int | signed char\n"
             "// GIVES: a * ${by}\n"
             "static int ${function}(int a, int b) { return (${type})a * ${by}; }\n")
    saved = b"\xef\xbb\xbf" + (SUM + shape.replace("EACH", "each")).replace("\n", "\r\n").encode()
    run = sweep(with_shapes(tmp_path, {"mine.c": saved, "mine.c~": "junk"}), "c")
    cell, = failures(run)
    assert re.fullmatch(r"F0_mine_scaled_\d_1\(a0, a1\)", cell["expression"])
    assert {each["status"] for each in parts(run) if "mine-sum" in each["case"]} == {"PASS"}
    again, = run_cells(cell["reproducer"], "-t", "host", "--no-explain", cwd=tmp_path).cells
    assert again["status"] == "FAIL"


@pytest.mark.parametrize("text, says", [
    (SUM.replace("a + b\n", "a + c\n"), r":2:1: GIVES: needs a, b or a whole number .* at 'c'"),
    (SUM.replace("a + b\n", "(a + b\n"), r":2:1: GIVES: needs '\)' at its end"),
    (SUM.replace("a + b\n", "a / (b - b)\n"), r":2:1: GIVES: has no value for a = \d+ and b = \d+"),
    (SUM.replace("// GIVES: a + b\n", ""), r":1:1: this shape needs its answer"),
    (SUM.replace("GIVES", "GIVS"), r":2:1: unknown directive 'GIVS'; did you mean 'GIVES'"),
    (SUM.replace("return a", "return ${x}"), r":1:1: this shape uses \$\{x\}; add a line 'EACH"),
    (SUM.replace("${function}", "f"), r":1:1: this shape must define"),
    (SUM + SUM, r":4:1: there is a shape 'sum' already"),
    (SUM + "// EACH: n = 1..9999\n", r":4:1: this makes over 500 shapes"),
    ("int x;\n" + SUM, r":1:1: this code is in no shape"),
    (SUM + "// WHEN: linux\n", r":4:1: nothing declares .* did you mean 'os=linux'"),
    (SUM + "// when: hot\n", r":4:1: nothing declares the feature 'hot'"),
    (SUM + "// EACH: n = 0 .. 3\n", r":4:1: EACH: needs values with ' \| ' between"),
    (SUM + "// EACH: n = 0 | 3..1\n", r":4:1: EACH: needs values with ' \| ' between"),
    (SUM + SUM.replace("//", "///"), r":4:1: there is a shape 'sum' already"),
    (SUM.replace("a + b\n", "0xffffffff > a\n"), r":2:1: GIVES: needs .* below 2\^31"),
    (SUM.replace("a + b\n", "a--b\n"), r":2:1: GIVES: has no --"),
    ("", r":1:1: there is no '// SHAPE: NAME' here"),
])
def test_a_malformed_shape(tmp_path, text, says):
    process = bringup("codegen", "-t", "host", cwd=with_shapes(tmp_path, {"mine.c": text}))
    assert process.returncode == 2 and re.search("mine.c" + says, process.stderr), process.stderr


def test_a_wrong_shape_names_its_place_and_a_crash_is_another_finding(tmp_path):
    """It is wrong for one operand, and crashes where its caller has many variables."""
    shape = """-- SHAPE: two
-- GIVES: a + b
function ${function}(a, b) -- a comment, which must not swallow the next lines
    if debug.getlocal(2, 20) then require("ffi").cast("int *", 8)[0] = 1 end
    return a + b + (a == 7 and 1 or 0)
end
"""
    run = sweep(with_shapes(tmp_path, {"mine.lua": shape}, "luajit"), "luajit", "--regime", "none")
    wrong, crash = sorted(failures(run), key=lambda cell: cell["manner"], reverse=True)[:2]
    assert "expected 10, received 11; the shape is at runtimes/luajit/codegen/shapes/mine.lua:1" \
        in wrong["reason"]
    assert "it does not pass with -r luajit:interp" in " ".join(wrong["evidence"]["remarks"])
    assert crash["signal"] == "SIGSEGV"


def test_a_guard_that_fails_for_its_own_operands_is_a_failure(tmp_path):
    """Each call takes the other way, so the code is left although the operands stay the same."""
    shape = """-- SHAPE: NAME
-- GIVES: a
-- EXITS: 0
-- ALONE: yes
local state = {count = 0}
function ${function}(a, b)
    state.count = state.count + STEP
    if state.count % 16 >= 12 and state.count < 1e9 then return a + 0 * b end
    return a
end
"""
    files = {"guards.lua": shape.replace("NAME", "steady").replace("STEP", "16")
             + shape.replace("NAME", "restless").replace("STEP", "1").replace(">= 12", ">= 5")}
    run = sweep(with_shapes(tmp_path, files, "luajit"), "luajit", "--regime", "none", "--no-shrink")
    cell, = failures(run)
    assert "restless" in cell["case"] and "a guard fails" in cell["reason"]


@pytest.mark.parametrize("runtime", ["luajit:interp", "mono",
                                     pytest.param("openjdk", marks=pytest.mark.full)])
def test_the_shipped_shapes_say_what_they_give(tmp_path, runtime):
    run = sweep(tmp_path, runtime, "--regime", "none")
    assert_clean(run)
    assert len(parts(run)) > 100


@pytest.mark.full
def test_java_is_replaced_on_the_stack_and_deoptimised_under_its_tiers(tmp_path):
    log = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=" + f"{tmp_path}/%%p.log"
    write_tree(tmp_path, {"runtimes/openjdk/local.ini": f"[runtime]\noptions = %{{options}} {log}"})
    assert_clean(sweep(tmp_path, "openjdk", "--regime", "tiered"))
    logs = "".join(path.read_text(errors="replace") for path in tmp_path.glob("*.log"))
    assert re.search(r"<nmethod [^>]*compile_kind='osr'[^>]*compiler='c2'[^>]*Program F", logs)
    assert re.search(r"<uncommon_trap thread=[^>]*reason='unstable_if'", logs)
