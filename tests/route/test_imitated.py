"""The rules of systems that cannot run here, each imitated on this one."""

import json
import signal
import subprocess

import pytest
from sshd import Sshd
from support import ROOT, write_tree

NETBSD = ROOT / "tests/route/fixtures/netbsd"
PAX = {"targets/pax/target.ini":
       f"like = host\nmemory = memory/netbsd.h\ncflags = -include {NETBSD}/pax.h\n"
       f"libs = {NETBSD}/pax.c -Wl,--wrap=mmap,--wrap=mprotect\n"}
CRASH = "int main(int count, char **words) { return *(int *)(count + 7L); }"


def test_the_cases_keep_to_pax(run_cells, tmp_path):
    mappers = [path for path in ROOT.glob("cases/*/*.c")
               if any(word in path.read_text() for word in ("mprotect", "fault.h", "guard.h"))]
    run = run_cells(*mappers, "memory/dual-mapping.c", "-t", "pax", cwd=write_tree(tmp_path, PAX))
    assert run.returncode == 0, run.stdout
    for name in "memory/reserve-commit.c", "signal/write-barrier.c", "memory/dual-mapping.c":
        assert run[name]["status"] == "PASS"
    assert run["memory/writable-code.c"]["kind"] == "trait"


def test_pax_refuses_to_widen_a_mapping(run_tree, tmp_path):
    write_tree(tmp_path, PAX)
    source = (ROOT / "cases/memory/reserve-commit.c").read_text()
    run = run_tree({"a.c": source.replace("#ifdef PROT_MPROTECT", "#if 0")}, "--no-explain",
                   target="pax")
    assert "Permission denied" in run["a.c"]["output"]


def test_facts_finds_the_way_to_make_code_under_pax(bringup, tmp_path):
    said = bringup("facts", "-t", "pax", "--json", cwd=write_tree(tmp_path, PAX))
    facts = json.loads(said.stdout)["facts"]
    assert [facts[f"code-{way}"]["value"] for way in ("rwx", "mprotect")] == ["no", "yes"]


def test_netbsds_tracer_lets_a_masked_fault_end_the_program(tmp_path):
    tracer, agent = ROOT / "targets/netbsd-x86/tracer", ROOT / "harness/agent"
    subprocess.run(["cc", "-D_GNU_SOURCE", f"-I{NETBSD}", f"-I{tracer}", f"-I{agent}",
                    tracer / "tracer.c", tracer / "stops.c", agent / "recorder.c",
                    NETBSD / "kernel.c", "-Wl,--wrap=fork,--wrap=waitpid", "-o", "tracer"],
                   cwd=tmp_path, check=True, timeout=60)
    traced = subprocess.run(["./tracer", "record", "calls", "8", "4", "30", "program"],
                            cwd=tmp_path, timeout=60, capture_output=True, text=True)
    assert (traced.returncode, traced.stdout) == (-signal.SIGSEGV, "the handler ran\n")
    assert "signal SIGSEGV 0" in (tmp_path / "record").read_text()


@pytest.mark.parametrize("name", ["NAN", "INFINITY", "HUGE_VAL"])
def test_aixs_special_reals_are_no_constants(run_tree, name):
    program = "#include <math.h>\nint main(void) { %s double x = %s; return x < 1e308; }"
    run = run_tree({"static.c": program % ("static", name), "auto.c": program % ("", name)},
                   "--no-explain", target="aix-ppc")
    assert run.statuses() == {"static.c": "FAIL", "auto.c": "PASS"}
    assert "constant" in run["static.c"]["output"]


def test_the_handler_needs_no_constructor(run_tree, tmp_path):
    """Without __GNUC__, glibc's headers define attributes away. -init is ELF's -binitfini."""
    write_tree(tmp_path, {"targets/xl/target.ini":
                          "like = host\ntracer =\ncc = clang -fgnuc-version=0\n"
                          "preload-flags = -Wl,-init,bringup_on_load\n"})
    assert run_tree({"a.c": CRASH}, target="xl")["a.c"]["evidence"]["address"] == "0x8"


def test_xl_c_is_given_only_its_own_flags(run_tree, tmp_path):
    """A user's compiler for aix-ppc-xlc's settings, which notes what XL C and AIX's ld lack."""
    write_tree(tmp_path, {
        "xlc": f"""#!/bin/sh
            for word; do shift; case $word in
                -f*|*--wrap*) echo "$word" >>{tmp_path}/refused; exit 1;;
                -qchars=signed) set -- "$@" -fsigned-char;;
                -q*) ;; *) set -- "$@" "$word";; esac; done
            exec cc -funsigned-char "$@"
            """,
        "targets/xl/target.ini":
            f"like = aix-ppc-xlc\nroute = native\ncpu = x86_64\ncc = {tmp_path}/xlc\ncontext =\n"})
    (tmp_path / "xlc").chmod(0o755)
    run = run_tree({"sign.c": "int main(void) { volatile char c = -1; return c > 0; }",
                    "heap.c": "#include <stdlib.h>\nint main(void) { return !!malloc(9); }"},
                   target="xl")
    assert run["sign.c"]["cause"]["id"] == "char-sign"
    assert run["heap.c"]["status"] == "FAIL"
    assert not (tmp_path / "refused").exists()


def test_host_path_finds_the_newest_compiler(run_tree, tmp_path):
    for version in "13.1.3", "16.1.0":
        write_tree(tmp_path, {f"IBM/xlC/{version}/bin/xlc": f"#!/bin/sh\necho {version}\n"})
        (tmp_path / f"IBM/xlC/{version}/bin/xlc").chmod(0o755)
    write_tree(tmp_path, {"targets/host/local.ini": f"host-path = $PATH {tmp_path}/IBM/*/*/bin\n",
                          "box/.keep": ""})
    with Sshd(tmp_path / "box") as box:
        run = run_tree({"a.test": "RUN: %run xlc | grep 16.1.0"}, *box.flags)
    assert run["a.test"]["status"] == "PASS", run.stdout


@pytest.mark.parametrize("compiler", ["cc", "clang"])
def test_a_warning_on_one_target_does_not_make_its_crash_another(run_tree, tmp_path, compiler):
    write_tree(tmp_path, {"targets/host/local.ini": f"cc = {compiler} -Wall -Wconversion\n"})
    source = ("#include <stdio.h>\nint main(int count, char **words) {\n long unused = 0;\n"
              ' printf("%.0d", (long)count - 1);\n return *(int *)(count + 7L);\n}')
    tried = run_tree({"a.c": source}, "--cflags=-Wno-format", target="arm-hf")["a.c"]["experiments"]
    assert [each["outcome"] for each in tried if each["change"] == "on host"] == ["same"]
