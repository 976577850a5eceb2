"""The build cache: a second run builds nothing, and a change to anything that matters rebuilds."""

import os
import subprocess

import pytest
from support import write_tree

COMPILER = '#!/bin/sh\ncase "$*" in *a.c*) echo >>{}/builds;; esac\nexec cc "$@"\n'
CASE = ("// RUN: %cc %s -I%S/Inputs/near -I%S/Inputs/far -L%S/Inputs -lvalue -o %t\n"
        "// RUN: %run %t; echo $? >>{}/runs\n"
        "#include <outer.h>\nint value(void);\nint main(void) {{ return value() + INNER + 0; }}\n")


class Project:
    def __init__(self, folder, run_cells):
        self.folder, self.run_cells = folder, run_cells
        write_tree(folder, {
            "cc": COMPILER.format(folder), "cases/a.c": CASE.format(folder), "builds": "",
            "targets/mine/target.ini": "like = host\ncc = %{dir}/../../cc\n",
            "cases/Inputs/far/outer.h": '#include "in ner.h"\n', "cases/Inputs/near/.keep": "",
            "cases/Inputs/far/in ner.h": "#ifndef INNER\n#define INNER 1\n#endif\n"})
        (folder / "cc").chmod(0o755)
        self.library(10)

    def library(self, value):
        subprocess.run("cc -xc - -c -o v.o && ar rc libvalue.a v.o", shell=True, check=True,
                       input=f"int value(void) {{ return {value}; }}", text=True, timeout=60,
                       cwd=self.folder / "cases/Inputs")

    def edit(self, name, old, new):
        path = self.folder / name
        before = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def run(self, *flags):
        """How many builds there have been, and what the program has just returned."""
        self.run_cells("cases", "-t", "mine", *flags, cwd=self.folder,
                       env={**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")})
        return (len((self.folder / "builds").read_text()),
                int((self.folder / "runs").read_text().split()[-1]))


@pytest.fixture
def project(tmp_path, run_cells):
    made = Project(tmp_path, run_cells)
    assert made.run() == (1, 11)
    return made


def test_the_second_run_runs_and_does_not_build(project):
    assert project.run() == (1, 11)
    assert (project.folder / "runs").read_text() == "11\n11\n"
    assert project.run("--no-cache") == (2, 11)


@pytest.mark.parametrize("change, flags, result", [
    (lambda p: p.edit("cases/a.c", "+ 0", "+ 5"), [], 16),
    (lambda p: p.edit("cases/Inputs/far/in ner.h", " 1", " 2"), [], 12),
    (lambda p: write_tree(p.folder, {"cases/Inputs/near/outer.h": "#define INNER 3"}), [], 13),
    (lambda p: None, ["--cflags", "-DINNER=4"], 14),
    (lambda p: p.edit("cc", "exec cc", "exec cc -DINNER=7"), [], 17),
    (lambda p: p.library(20), [], 21),
], ids=["source", "header", "hiding-header", "flags", "compiler", "library"])
def test_a_change_rebuilds(project, change, flags, result):
    change(project)
    assert project.run(*flags) == (2, result)


def test_its_size_is_bounded(project):
    for value in range(4):
        project.run("--cflags", f"-DINNER={value}", "--cache-size", "0.06")
    kept = list((project.folder / "cache/bringup/builds").iterdir())
    assert kept and sum(path.stat().st_size for path in kept) <= 0.06 * 2 ** 20


def test_warnings_are_never_lost(run_tree):
    case = {"a.c": "// RUN: %cc %s -o %t 2>&1 | grep careful\n#warning careful\nint main() {}\n"}
    assert [run_tree(case).returncode for _ in range(2)] == [0, 0]


def test_a_portable_build_is_made_once_for_all_targets(run_tree, tmp_path):
    write_tree(tmp_path, {
        "runtimes/toy/runtime.ini": "extensions = .toy\nportable-build = yes\n"
                                    "compile = sh %{dir}/build %{sources} %{output}\n"
                                    "exec = grep hello %{program}\n",
        "runtimes/toy/build": f'echo >>{tmp_path}/builds; cp "$1" "$2"\n'})
    run = run_tree({"a.toy": "hello"}, "-j", 3, target="host,arm-hf,ppc64")
    assert run.returncode == 0 and (tmp_path / "builds").read_text() == "\n"
