"""`bringup export`, and what it writes, run again as a reader would."""

import os
import shutil
import subprocess

import pytest
from support import ROOT, Run, bringup, set_up, write_tree


def run_script(folder, **settings):
    return subprocess.run(["./run.sh"], cwd=folder, text=True, capture_output=True, timeout=120,
                          env={"PATH": os.environ["PATH"], **settings})


def export(case, target, folder, *flags, cwd=ROOT):
    process = bringup("export", case, "-t", target, "-o", folder, *flags, cwd=cwd)
    assert process.returncode == 0, process.stdout + process.stderr
    script, readme = (folder / "run.sh").read_text(), (folder / "README.md").read_text()
    assert str(ROOT) not in script and " helper " not in script
    assert script.split("\n", 2)[2] in readme
    return readme


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """A C whose unsigned division is out by SLIP."""
    tree = tmp_path_factory.mktemp("planted")
    folder = shutil.copytree(ROOT / "runtimes/c/codegen", tree / "runtimes/planted/codegen")
    with open(folder / "language.ini", "a") as language:
        language.write("\n[spelling]\nrem.u32 = ($1 % $2 + SLIP)\n")
    write_tree(tree, {"runtimes/planted/runtime.ini": "[runtime]\nlike = c\ncodegen = codegen\n"
                      "extensions = .c\ncflags = -DSLIP=1\n"})
    run = Run(bringup("codegen", "-t", "host", "-r", "planted", "--kind", "divide", "-o", "out",
                      cwd=tree), tree / "out")
    cell = next(cell for cell in run.cells if "reproducer" in cell and "expected" in cell)
    shutil.copy(cell["reproducer"], tree / "copied.c")
    shutil.rmtree(tree / "out")
    return tree, cell


def test_a_copied_reproducer_becomes_a_few_lines(planted, tmp_path):
    tree, cell = planted
    readme = export("copied.c", "host", tmp_path, cwd=tree)
    assert names(tmp_path) == {"README.md", "repro.c", "run.sh"}
    program = (tmp_path / "repro.c").read_text()
    assert program in readme and len(program.splitlines()) < 20
    assert f"expected  {cell['expected']}" in readme and f"received  {cell['received']}" in readme
    again = run_script(tmp_path)
    assert again.returncode == 1 and f"received {cell['received']}" in again.stdout
    script = tmp_path / "run.sh"
    script.write_text(script.read_text().replace("-DSLIP=1", "-DSLIP=0"))
    assert run_script(tmp_path).returncode == 0


def test_a_language_with_no_standalone_form_gives_the_reproducer(planted, tmp_path):
    tree = shutil.copytree(planted[0], tmp_path / "tree")
    (tree / "runtimes/planted/codegen/standalone.in").unlink()
    readme = export("copied.c", "host", tmp_path / "out", cwd=tree)
    assert names(tmp_path / "out") == {"README.md", "copied.c", "run.sh"}
    assert f"received  {planted[1]['received']}" in readme
    assert run_script(tmp_path / "out").returncode == 1


def test_a_standalone_form_that_fails_otherwise_is_passed_over(planted, tmp_path):
    tree = shutil.copytree(planted[0], tmp_path / "tree")
    folder = tree / "runtimes/planted/codegen"
    (folder / "standalone.in").rename(folder / "standalone-2.in")
    write_tree(folder, {"standalone.in": '#include <stdio.h>\nint main(void) '
                                         '{ puts("expected 1, received 424242"); return 1; }\n'})
    assert "424242" not in export("copied.c", "host", tmp_path / "out", cwd=tree)
    assert "repro.c" in names(tmp_path / "out")


def test_a_damaged_label_is_an_error(planted, tmp_path):
    text = (planted[0] / "copied.c").read_text()
    write_tree(tmp_path, {"a.c": text.replace("(program", "(progrom")})
    process = bringup("export", "a.c", "-t", "host", cwd=tmp_path)
    assert process.returncode == 2 and f"a.c:{len(text.splitlines())}:1: " in process.stderr


def test_a_shipped_case_of_a_real_fault(tmp_path):
    set_up("arm-hf", "-r", "luajit")
    readme = export("cases/abi/luajit-back-fill.lua", "arm-hf", tmp_path)
    assert names(tmp_path) == {"README.md", "repro.lua", "native.c", "run.sh"}
    assert "expected  3.5 (0x40600000)" in readme and "LuaJIT 2.1" in readme
    assert "C reads a2 from s1, and the runtime had it in s4" in readme
    again = run_script(tmp_path)
    assert again.returncode == 1 and again.stdout.startswith("a2: expected 3.5, received ")


@pytest.mark.full
def test_origins_go_with_the_reproducer(tmp_path):
    set_up("arm-hf", "-r", "luajit")
    run = Run(bringup("abi", "-t", "arm-hf", "-r", "luajit", "--count", 4, "-o", tmp_path / "run"),
              tmp_path / "run")
    cell = next(cell for cell in run.cells if "origins" in cell)
    shutil.copy(cell["reproducer"], tmp_path / "a.lua")
    shutil.rmtree(tmp_path / "run")
    readme = export(tmp_path / "a.lua", "arm-hf", tmp_path / "out")
    assert f"1. `{cell['origins'][0]['function']}" in readme and cell["places"] in readme


def test_an_own_case_brings_its_files(tmp_path):
    write_tree(tmp_path, {
        "Inputs/two.c": '#include "two.h"\nint two(void) { return TWO; }\n',
        "Inputs/two.h": "#define TWO 3\n",
        "own.c": "// RUN: %cc %s %S/Inputs/two.c -o %t\n// RUN: %run %t|FileCheck %s\n"
                 "// CHECK: ``` 2\n#include <bringup/case.h>\n#include <stdio.h>\nint two(void);\n"
                 'int main(void) { printf("``` %d\\n", two()); }\n'})
    readme = export("own.c", "arm-hf", tmp_path / "out", cwd=tmp_path)
    shutil.rmtree(tmp_path / "Inputs")
    again = run_script(tmp_path / "out")
    assert again.returncode == 1 and "``` 3" in again.stderr and "````c\n" in readme


def test_a_crash(tmp_path):
    write_tree(tmp_path, {"a.c": "int main(void) { return *(volatile int *)8; }\n"})
    assert "SIGSEGV" in export("a.c", "host", tmp_path / "out", cwd=tmp_path)


@pytest.mark.parametrize("body, complaint", [
    ("return 0;", "passes on host"),
    ('return getenv("BRINGUP_NOTES") != 0;', "does not fail"),
    ('return getenv("BRINGUP_NOTES") ? 1 : 2;', "fails in another way"),
    ('puts(getenv("BRINGUP_NOTES") ? "this" : "that"); return 1;', "fails in another way")])
def test_nothing_is_written_unless_it_fails_alike(tmp_path, body, complaint):
    write_tree(tmp_path, {"a.c": "#include <stdio.h>\n#include <stdlib.h>\n"
                                 f"int main(void) {{ {body} }}\n"})
    process = bringup("export", "a.c", "-t", "host", cwd=tmp_path)
    assert process.returncode == 1 and complaint in process.stderr
    assert names(tmp_path) == {"a.c"}


def test_a_folder_in_use_is_left_alone(tmp_path):
    write_tree(tmp_path, {"a.c": "int main(void) { return 1; }\n", "README.md": "mine"})
    process = bringup("export", "a.c", "-t", "host", "-o", ".", cwd=tmp_path)
    assert process.returncode == 2 and (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.full
def test_a_fault_that_only_the_shim_sees_brings_the_shim(tmp_path):
    folder = shutil.copytree(ROOT / "runtimes/c/abi", tmp_path / "runtimes/planted/abi")
    text = (folder / "language.ini").read_text()
    write_tree(folder.parent, {
        "abi/language.ini": text.replace("${body}", '__asm__ volatile("movq $$1, %r15"); ${body}'),
        "runtime.ini": "[runtime]\nlike = c\nabi = abi\nextensions = .c\ncflags = -ffixed-r15\n"})
    run = Run(bringup("abi", "-t", "host", "-r", "planted", "--count", 1, "-o", "run",
                      cwd=tmp_path), tmp_path / "run")
    cell = next(cell for cell in run.cells if "reproducer" in cell)
    export(cell["reproducer"], "host", tmp_path / "out", cwd=tmp_path)
    assert (tmp_path / "out/include/shim/x86_64.h").exists()
    again = run_script(tmp_path / "out")
    assert again.returncode == 1 and "callee-saved register r15" in again.stderr


def test_files_that_the_program_names_come_along(tmp_path):
    write_tree(tmp_path, {"sub/m.lua": "return 3", "a.lua": 'local folder = arg[0]:match("(.*)/")\n'
                          'assert(dofile((folder or ".") .. "/sub/m.lua") == 4, "no four")'})
    export("a.lua", "host", tmp_path / "out", cwd=tmp_path)
    done = subprocess.run(["out/run.sh"], cwd=tmp_path, capture_output=True, timeout=60)
    assert b"no four" in done.stderr


@pytest.mark.parametrize("files, words", [
    ({"sub/m.lua": "return 3", "a.lua": 'local folder = arg[0]:match("(.*)/") or "."\n'
      'assert(dofile(folder .. "/su" .. "b/m" .. ".lua") == 4, "no four")'}, "in another way"),
    ({"README.md": "d", "a.lua": "-- RUN: cat %S/README.md && false"}, "has one of its own")])
def test_a_folder_that_would_not_show_the_failure_is_refused(tmp_path, files, words):
    done = bringup("export", "a.lua", "-t", "host", "-o", "out", cwd=write_tree(tmp_path, files))
    assert done.returncode == 1 and words in done.stderr and not (tmp_path / "out").exists()
