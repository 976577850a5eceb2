"""--coverage, on a small runtime whose every line is accounted for, and on the real ones."""

import json
import pathlib
import re
import subprocess

import pytest
from support import Run, write_tree

SOURCE = pathlib.Path(__file__).parent / "fixtures/calculator.c"
COMPILERS = {"host": "cc", "arm-hf": "arm-linux-gnueabihf-gcc", "ppc64": "powerpc64-linux-gnu-gcc"}
RUNTIME = """[runtime]
extensions = .calc
binary = %{root}/bin/calculator
exec = %run %{binary} %{program}
"""


def lines_marked(word):
    return {number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
            if line.endswith(f"// {word}")}


def covered(folder):
    """{line: whether it ran}"""
    text = (folder / "coverage.lcov").read_text()
    return {int(line): count == "1" for line, count in re.findall(r"(?m)^DA:(\d+),(\d+)$", text)}


@pytest.fixture
def run_calculator(bringup, tmp_path):
    def run(target, cases, *arguments, flags="-g", keys=""):
        write_tree(tmp_path, {"runtimes/calc/runtime.ini": RUNTIME + keys, "own/bin/.keep": "",
                              **{f"cases/{name}.calc": "" for name in cases}})
        subprocess.run([COMPILERS[target], *flags.split(), SOURCE, "-o", "own/bin/calculator"],
                       cwd=tmp_path, check=True, timeout=60)
        return Run(bringup("run", *(f"cases/{name}.calc" for name in cases), "-t", target,
                           "--runtime-root", "calc=own", "--coverage", "-o", "out", *arguments,
                           cwd=tmp_path), tmp_path / "out")
    return run


@pytest.mark.parametrize("target", COMPILERS)
def test_each_line(run_calculator, target):
    run = run_calculator(target, ["twice", "plain"])
    lines = covered(run.folder)
    assert run.returncode == 0, run.stdout
    assert all(lines[line] for line in lines_marked("twice") | lines_marked("plain"))
    assert not any(lines[line] for line in lines_marked("never"))
    assert re.search(rf"{sum(lines.values())} of +{len(lines)}  calculator.c", run.stdout)
    assert re.search(r"never reached:\n +4 lines  negate calculator.c:7\n\n", run.stdout)


def test_an_earlier_run_in_the_folder_does_not_count(run_calculator):
    run_calculator("arm-hf", ["twice"])
    lines = covered(run_calculator("arm-hf", ["plain"]).folder)
    assert not any(lines[line] for line in lines_marked("twice"))


@pytest.mark.parametrize("options, words", [
    ({"flags": "-s"}, "calculator has no debugging information; build it with -g"),
    ({"keys": "back-end = emit-*.c\n"}, "no source file of calculator fits the key 'back-end'")])
def test_coverage_that_cannot_be_had_is_not_green(run_calculator, options, words):
    done = run_calculator("arm-hf", ["plain"], **options)
    assert done.returncode == 3 and words in done.stderr
    assert done["plain.calc"]["status"] == "PASS"


def test_c_has_no_back_end(run_tree):
    run = run_tree({"a.test": "RUN: true\n"}, "--coverage")
    assert run.returncode == 3 and "no runtime with a binary of its own ran" in run.stderr


def test_a_sweep_covers_what_it_tries(bringup, tmp_path):
    def ran(kind):
        done = bringup("codegen", "-t", "host", "-r", "mono", "--kind", kind, "--coverage",
                       "--no-shrink", "-o", tmp_path / kind)
        assert done.returncode == 0, done.stdout + done.stderr
        lane, = json.loads((tmp_path / kind / "results.json").read_text())["run"]["lanes"]
        assert lane["route"] == "qemu-user"
        return {pathlib.Path(each["file"]).name: each["ran"] for each in lane["coverage"]["files"]}
    assert ran("shift")["mini-amd64.c"] > ran("switch")["mini-amd64.c"] > 500


def test_lines_that_the_linker_dropped_are_not_counted(run_calculator, tmp_path):
    dead = write_tree(tmp_path, {"dead.c": "volatile int n;\nvoid dead(void) {\n" + "n++;\n" * 900
                                 + "}\nvoid __attribute__((constructor)) kept(void) {\nn--; }\n"})
    flags = f"-g -ffunction-sections -Wl,--gc-sections {dead}/dead.c"
    run = run_calculator("host", ["plain"], flags=flags, keys="back-end = dead.c\n")
    assert covered(run.folder) == {904: True, 905: True}


def test_asking_for_the_version_is_no_coverage(run_calculator):
    run = run_calculator("arm-hf", ["plain"], keys="version = %run %{binary} twice\n")
    assert not any(covered(run.folder)[line] for line in lines_marked("twice"))


def test_a_stripped_library_is_not_passed_over(run_calculator, tmp_path):
    write_tree(tmp_path, {"own/lib/back.c": "__attribute__((constructor)) void start(void) {}\n"})
    subprocess.run("cc -s -shared -fPIC back.c -o libback.so".split(), cwd=tmp_path / "own/lib",
                   check=True, timeout=60)
    run = run_calculator("host", ["plain"],
                         flags=f"-g -Wl,--no-as-needed {tmp_path}/own/lib/libback.so")
    assert run.returncode == 3 and "libback.so has no debugging information" in run.stderr
