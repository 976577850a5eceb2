"""`bringup probes`: each way of losing a probe is caught and named."""

import json
import subprocess

import pytest
from support import PROGRAM, ROOT, bringup, write_tree

USES = ('#include "probes.h"\nvoid run(void) { VM_LINE("a", 1); '
        'if (VM_OP_ENTRY_ENABLED()) VM_OP_ENTRY("b", 2); }\n')
SOURCES = {"uses.c": USES, "main.c": "void run(void); int main(void) { run(); return 3; }\n",
           "idle.c": "int main(void) { return 0; }\n", "off.c": "void run(void) {}\n",
           "early.c": "#include <sys/sdt.h>\n" + USES}


def inquire(folder, script, *arguments, compiler="cc"):
    write_tree(folder, SOURCES)
    start = f"{ROOT}/cases/probes/Inputs/provider.sh {ROOT}/cases/probes/Inputs/vm.d {compiler}"
    subprocess.run(f"{start} && ./cc -fPIC -ffunction-sections -c *.c && {script}", shell=True,
                   cwd=folder, check=True, timeout=120)
    process = bringup("probes", "out", "--provider", "probes.d", "--json", *arguments, cwd=folder)
    assert process.stdout, process.stderr
    return process.returncode, json.loads(process.stdout)


@pytest.mark.parametrize("script, objects, kind, step, why", [
    ("ar rc x.a uses.o && ./cc idle.o x.a probes.o -o out", ["idle.o", "x.a"], "absent", "link",
     "x.a(uses.o), an archive member that nothing references"),
    ("./cc main.o off.o probes.o -o out", ["off.o", "probes.o"], "absent", "compile", "none of"),
    ("./cc main.o uses.o probes.o -o out && strip -R .note.stapsdt out", [], "absent", "strip",
     ".note.stapsdt has been removed"),
    ("./cc main.o uses.o probes.o -o out -fuse-ld=gold -Wl,--gc-sections", [], "broken", "link",
     "base address is zero"),
    ("clang main.o uses.o probes.o -o out -fuse-ld=lld -Wl,--gc-sections", [], "broken",
     "link", "base address is zero"),
    ("./cc main.o early.o probes.o -o out", [], "broken", "compile", "the note does not name it"),
    ("sed -i 's/__attribute__ ((visibility (\"hidden\")))//' probes.h && "
     "./cc -shared -fPIC uses.c -o out", [], "broken", "link", "`dtrace -G` was not linked in"),
    ("./cc idle.o -o out", [], "absent", None, "no note for it"),
])
def test_lost(tmp_path, script, objects, kind, step, why):
    status, report = inquire(tmp_path, script, *objects)
    assert status == 1
    assert {lost["name"] for lost in report[kind]} == {"line", "op__entry"}, report
    assert all(lost.get("step") == step and why in lost["why"] for lost in report[kind]), report


@pytest.mark.parametrize("compiler", ["cc", "arm-linux-gnueabihf-gcc", "powerpc64-linux-gnu-gcc"])
def test_list_and_fire_on_any_cpu(tmp_path, compiler):
    status, report = inquire(tmp_path, "./cc main.o uses.o probes.o -o out -Wl,--gc-sections",
                             "--fire", compiler=compiler)
    assert status == 0 and all("semaphore" in probe for probe in report["probes"])
    assert [(hit["name"], hit["arguments"]) for hit in report["fired"]] == [
        ("line", ['"a"', "1"]), ("op__entry", ['"b"', "2"])]
    assert report["ending"] == "exit status 3"


def test_fire_through_a_remote_gdbserver(tmp_path):
    _, report = inquire(tmp_path, "./cc main.o uses.o probes.o -o out", "--fire", "-t", "host",
                        "--shell", "host=sh")
    assert len(report["fired"]) == 2


def test_dof_is_never_called_absent(tmp_path):
    status, report = inquire(tmp_path, "./cc idle.o -o out && "
                                       "objcopy --add-section .SUNW_dof=probes.d out")
    assert (status, report["dof"], report["absent"]) == (0, True, [])
    assert "holds DOF" in bringup("probes", tmp_path / "out").stdout


def test_a_real_runtime():
    assert "python:gc__start" in bringup("probes", "/usr/bin/python3").stdout


def test_bad_input(tmp_path):
    write_tree(tmp_path, {"text": "hello", "bad.d": "provider p {\n probe x(int;\n};",
                          "cut": PROGRAM.read_bytes()[:5000]})
    for arguments, message in [(["text"], "not an ELF file"), (["cut"], "cut short"),
                               (["/bin/true", "--provider", "bad.d"], "bad.d:2: expected")]:
        process = bringup("probes", *arguments, cwd=tmp_path)
        assert process.returncode == 2 and message in process.stderr
