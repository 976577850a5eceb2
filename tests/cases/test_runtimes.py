"""The variants of C, Perl, LuaJIT and MLton, and a runtime of the user's own."""

import json
import re
import shlex

import perl_build
import pytest
from support import ROOT, bringup, set_up, write_tree

NAMES_ITS_COMPILER = """\
#include <stdio.h>
int main(void)
{
#ifdef __clang__
    printf("clang");
#endif
#ifdef __OPTIMIZE__
    printf("optimised");
#endif
    puts(".");
}
// RUN: %compile && %exec; false
"""


def not_passed(run, runtime):
    """Of the ladder. abi/ and codegen/ hold known faults, and only have to be expected."""
    cells = [cell for cell in run.cells
             if cell["runtime"] == runtime and not cell["case"].startswith(("abi/", "codegen/"))]
    assert cells and run.returncode == 0, run.stdout
    return {cell["case"]: cell["status"] for cell in cells if cell["status"] != "PASS"}


@pytest.mark.parametrize("target", ["host", "arm-hf", "ppc64"])
def test_a_c_variant_changes_the_compiler(run_tree, target):
    run = run_tree({"a.c": NAMES_ITS_COMPILER}, "-r", "c:O0,c:O2,c:clang-O2", target=target)
    assert {cell["runtime"]: cell["output"].strip() for cell in run.cells} == {
        "c:O0": ".", "c:O2": "optimised.", "c:clang-O2": "clangoptimised."}


def test_clang_leaves_other_systems_their_compilers(run_tree):
    run = run_tree({"a.c": "int main(void) { return 0; }\n"}, "-r", "c:clang",
                   target="aix-ppc,netbsd-x86,musl")
    assert {cell["target"]: cell["status"] for cell in run.cells} == {
        "aix-ppc": "PASS", "netbsd-x86": "BUILT", "musl": "UNSUPPORTED"}


@pytest.mark.full
def test_perl_and_luajit_pass(run_cells):
    run = run_cells("-t", "host,arm-hf", "-r", "perl,luajit")
    assert not not_passed(run, "perl") and not not_passed(run, "luajit"), run.stdout


def test_the_page_is_enough_to_add_a_runtime(tmp_path):
    page = (ROOT / "docs/runtimes.md").read_text()
    page = page.split("\n## Adding a runtime")[1].split("\n## ")[0]
    for lead, language, block in re.findall(r"(.*)\n\n```(\w+)\n((?s:.*?))```", page):
        if language != "sh":
            write_tree(tmp_path, {re.findall(r"`(\S+)`", lead)[-1]: block})
            continue
        for line in block.splitlines():
            process = bringup(*shlex.split(line)[1:], cwd=tmp_path)
            assert process.returncode == 0, process.stdout + process.stderr
    cells = json.loads((tmp_path / "reports/python/results.json").read_text())["cells"]
    assert sorted((cell["case"], cell["target"], cell["status"]) for cell in cells
                  if "/first-" not in cell["case"]) == sorted(
        (case, target, "PASS") for case in ("boot/hello-python3.py", "signal/handler.py")
        for target in ("host", "arm-hf") * 2)


@pytest.mark.full
@pytest.mark.parametrize("target", ["arm64", "mipsel", "s390x"])
def test_perl_and_luajit_on_other_cpus(run_cells, target):
    set_up("-r", "perl,luajit", target)
    run = run_cells("-t", target, "-r", "perl,luajit")
    rounding = {"data/floor.lua": "XFAIL", "profiler/jp.lua": "BLOCKED"}
    broken = {"arm64": {}, "mipsel": rounding,
              "s390x": rounding | {
                  "boot/compile.lua": "UNSUPPORTED",
                  "invoke/ffi-callback.lua": "XFAIL", "invoke/traces.lua": "XFAIL"}}
    assert not not_passed(run, "perl"), run.stdout
    assert not_passed(run, "luajit") == broken[target]


@pytest.mark.full
@pytest.mark.parametrize("target", ["host", "arm-hf", "ppc64le"])
def test_mlton_passes(run_cells, target):
    set_up("-r", "mlton", target)
    run = run_cells("-t", target, "-r", "mlton")
    assert not not_passed(run, "mlton"), run.stdout


@pytest.mark.full
def test_a_suite_in_mltons_style_runs_unedited(run_tree):
    set_up("-r", "mlton", "host", "arm-hf")
    run = run_tree({
        "size.sml": 'val () = print (Int.toString Word64.wordSize ^ " "\n'
                    '  ^ MLton.Platform.Arch.toString MLton.Platform.Arch.host ^ "\\n")\n',
        "size.ok": "64 AMD64\n",
        "size.arm-linux.ok": "64 ARM\n",
        "wrong.sml": 'val () = print "one\\n"\n',
        "wrong.ok": "two\n",
    }, "-r", "mlton", target="host,arm-hf")
    for target in ("host", "arm-hf"):
        assert run["size.sml", target]["status"] == "PASS", run.stdout
        assert run["wrong.sml", target]["status"] == "FAIL"


@pytest.fixture(scope="module")
def perl_tree():
    return perl_build.build()


def fired(tree, script, *probes):
    flags = [word for probe in probes for word in ("--probe", probe)]
    process = bringup("probes", tree / "perl", "--fire", *flags, "--json", "--", script)
    assert process.returncode == 0, process.stderr
    return [(hit["name"], *map(json.loads, hit["arguments"]))
            for hit in json.loads(process.stdout)["fired"]]


@pytest.mark.full
def test_a_perl_build_tree_passes(run_cells, perl_tree):
    run = run_cells("-t", "host", "-r", "perl", "--runtime-root", f"perl={perl_tree}")
    assert not not_passed(run, "perl"), run.stdout


@pytest.mark.full
def test_perls_probes_fire(perl_tree, tmp_path):
    script = tmp_path / "calls.pl"
    script.write_text("sub inner {\n    $_[0] * 2;\n}\nsub outer {\n    inner(3);\n}\nouter();\n")
    assert fired(perl_tree, script, "sub__entry", "sub__return") == [
        (probe, name, str(script), line, "main") for probe, name, line in [
            ("sub__entry", "outer", 5), ("sub__entry", "inner", 2),
            ("sub__return", "inner", 2), ("sub__return", "outer", 5)]]
    operations = [name for _, name in fired(perl_tree, script, "op__entry")]
    assert operations.count("entersub") == 2 and operations.count("multiply") == 1
