"""What makes a new language quick to add: templates for its punctuation, and errors that point."""

import pathlib
import shutil

import pytest
from support import ROOT, Run, bringup, write_tree
from test_abi import assert_clean, failures
from test_codegen import misspelt


def sweep(folder, *arguments):
    return Run(bringup(*arguments, "-t", "host", "-o", "out", cwd=folder), folder / "out")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_separators_and_labels_are_templates(tmp_path):
    misspelt(tmp_path, "c", "break = break;", "break = goto ${label};\nlabel = out_${number}\n"
             "separator = ${space}/**/,${space}\nstatement-separator = ${space};\\n\n"
             "parameter-separator = ${space}/*p*/,${space}")
    edit(tmp_path / "runtimes/c/codegen/language.ini", "$1++) {\\n    $3\\n}",
         "$1++) {\\n    $3\\n} ${label}:;")
    run = sweep(tmp_path, "codegen", "--kind", "loops", "--keep")
    assert_clean(run)
    source = "".join(path.read_text() for path in (run.folder / "sources").iterdir())
    assert "goto out_0;" in source and "out_1:;" in source and "int32_t a0 /*p*/, int64_t" in source
    assert " /**/, " in source


@pytest.mark.parametrize("sweep_name, flags, old, new", [
    ("codegen", ["--kind", "switch"], "    $2\\n    break;", "    $2"),
    ("abi", ["--count", 2], "${returned:show}\\n}", "${returned:show} puts(\"error no\");\\n}")])
def test_a_comment_may_have_an_end(tmp_path, sweep_name, flags, old, new):
    shutil.copytree(ROOT / "runtimes/c", tmp_path / "runtimes/c")
    path = tmp_path / "runtimes/c" / sweep_name / "language.ini"
    path.write_text(path.read_text() + "[language]\ncomment = /*\ncomment-end = */\n")
    assert_clean(sweep(tmp_path, sweep_name, *flags))
    edit(path, old, new)
    reproducer = pathlib.Path(failures(sweep(tmp_path, sweep_name, *flags))[0]["reproducer"])
    assert "//" not in reproducer.read_text()
    run = sweep(tmp_path, "run", reproducer, "--no-explain")
    assert run.cells[0]["status"] == "FAIL" and not run.cells[0].get("build_failed")


@pytest.mark.parametrize("file, old, new, says", [
    ("codegen/language.ini", "${function}(${arguments})\n\nload", "${functoin}()\n\nload",
     "unknown name ${functoin}; did you mean ${function}?"),
    ("codegen/language.ini", "not = (~$1)", "not = (~$2)", "'not' has no $2"),
    ("codegen/language.ini", "not = (~$1)", "not = (${type.nmae})~$1",
     "did you mean ${type.name}?"),
    ("codegen/language.ini", "not = (~$1)", "not = ${body}", "unknown name ${body}; write $$"),
    ("codegen/language.ini", " else {\\n    $3\\n}", "", "'if' never uses $3"),
    ("codegen/program.in", "${columns}", "${colums}", "did you mean ${columns}?"),
    ("codegen/standalone.in", "${expect}", "${entries}", "unknown name ${entries}"),
    ("abi/language.ini", "${parameters:make}", "${parameters:maek}", "did you mean ${make}?"),
    ("abi/program.in", "${checks:check}", "${cheks:check}", "unknown list 'cheks'"),
])
def test_an_unknown_name_is_an_error_with_its_place(tmp_path, file, old, new, says):
    shutil.copytree(ROOT / "runtimes/c", tmp_path / "runtimes/c")
    path = tmp_path / "runtimes/c" / file
    line = path.read_text().split(old)[0].count("\n") + 1
    edit(path, old, new)
    process = bringup(file.split("/")[0], "-t", "host", cwd=tmp_path)
    assert process.returncode == 2 and says in process.stderr
    assert process.stderr.startswith(f"runtimes/c/{file}:{line}:1: ")


def test_a_rarer_type_that_is_asked_for_must_be_there(tmp_path):
    shutil.copytree(ROOT / "runtimes/luajit", tmp_path / "runtimes/luajit")
    edit(tmp_path / "runtimes/luajit/abi/language.ini", "also-tries =", "also-tries = i128")
    process = bringup("abi", "-t", "host", "-r", "luajit", cwd=tmp_path)
    assert process.returncode == 2 and "needs a name in [type i128]" in process.stderr


@pytest.fixture
def ruby(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/ruby", tmp_path / "runtimes/ruby")
    return tmp_path


def test_doctor_lists_the_kinds_that_are_left_out(ruby):
    said = bringup("doctor", "host", "-r", "ruby", cwd=ruby).stdout
    assert "switch is left out; it needs at least" in said and "case" in said
    assert "shapes is left out; it needs files in shapes/" in said
    assert "invoke is left out; it needs check.invoke" in said


def test_its_hello_blocks_its_sweep_cells(ruby):
    write_tree(ruby, {"cases/boot/hello-ruby.rb": "exit 1\n"})
    run = sweep(ruby, "run", "codegen/arithmetic.test", "abi/convention.test", "-r", "ruby",
                "--no-explain")
    assert run.statuses() == {"boot/hello-ruby.rb": "FAIL", "codegen/arithmetic.test": "BLOCKED",
                              "abi/convention.test": "BLOCKED"}


def test_callbacks_that_all_crash_point_to_the_handlers(tmp_path):
    """This runtime takes a signal in each callback, for which it has a handler."""
    shutil.copytree(ROOT / "runtimes/c", tmp_path / "runtimes/c")
    folder = tmp_path / "runtimes/c/abi"
    edit(folder / "language.ini", "\\n{\\n    ${body}", "\\n{\\n    raise(SIGSEGV);\\n    ${body}")
    edit(folder / "program.in", "${checks:check}", "static void own(int n) { signal(n, own); }\n"
         "__attribute__((constructor)) static void start(void) { own(SIGSEGV); }\n${checks:check}")
    run = sweep(tmp_path, "abi", "--count", 3, "--no-shrink")
    assert "set 'keeps-handlers = yes'" in run.stderr and "keeps-handlers" in run.stdout
    edit(folder / "language.ini", "name = c\n", "name = c\nkeeps-handlers = yes\n")
    assert_clean(sweep(tmp_path, "abi", "--count", 3))
