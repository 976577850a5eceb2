"""Mono beyond the default matrix: the interpreter, the other targets, and a porter's own build."""

import pathlib
import re
import shutil
import subprocess

import mono_build
import pytest
from support import ROOT, arm_sysroot, set_up

# The reproducers in abi/ are no part of the ladder: each is for one CPU or variant.
CASES = {str(path.relative_to(ROOT / "cases")) for path in (ROOT / "cases").glob("*/*.cs")
         if path.parent.name != "abi"}
# Says where the class libraries and libmono-native came from.
FILES = """// RUN: %compile && %exec | FileCheck %s
// CHECK: corlib {{.*}}MINE
// CHECK: exists True
// CHECK: native {{.*}}MINE
using System;
using System.IO;
class Program {
    static void Main() {
        Console.WriteLine("corlib " + typeof(object).Assembly.Location);
        Console.WriteLine("exists " + Directory.Exists("."));
        foreach (string line in File.ReadAllLines("/proc/self/maps"))
            if (line.Contains("libmono-native"))
                Console.WriteLine("native " + line);
    }
}
"""
LAYOUTS = {
    "prefix": {"bin/mono-sgen": "usr/bin/mono-sgen",
               "etc/mono/config": "etc/mono/config",
               "lib/mono/4.5/mscorlib.dll": "usr/lib/mono/4.5/mscorlib.dll",
               "lib/libmono-native.so": "usr/lib/libmono-native.so"},
    "build-tree": {mono_build.BINARY: "usr/bin/mono-sgen",
                   f"{mono_build.CLASS_LIBRARIES}/mscorlib.dll": "usr/lib/mono/4.5/mscorlib.dll",
                   "mono/native/.libs/libmono-native.so": "usr/lib/libmono-native.so"},
}


def lay_out(root, layout, system=pathlib.Path("/")):
    """Arranges the files of an installed Mono as a porter's own build has them."""
    for name, source in LAYOUTS[layout].items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(system / source, root / name)
    return root


def assert_whole_ladder_ran(run):
    """Every case passed or failed as marked: none was skipped or blocked."""
    statuses = {case: status for case, status in run.statuses().items() if case in CASES}
    assert run.returncode == 0, run.stdout
    assert set(statuses) == CASES and set(statuses.values()) <= {"PASS", "XFAIL"}, run.stdout


def test_interp_really_interprets(run_tree):
    case = "// RUN: %compile && %exec -v | FileCheck %s\n// CHECK: Program:Main () emitted\n"
    run = run_tree({"main.cs": case + "class Program { static void Main() { } }\n",
                    "plain.cs": "class Program { static void Main() { } }\n"},
                   "-r", "mono", "-r", "mono:interp")
    assert run["main.cs", "host", "mono"]["status"] == "PASS"
    assert run["main.cs", "host", "mono:interp"]["status"] == "FAIL"
    assert run["plain.cs", "host", "mono:interp"]["status"] == "PASS"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("route", [[], ["--shell", "host=sh"]], ids=["native", "ssh"])
def test_own_build_uses_its_own_files(run_tree, tmp_path, monkeypatch, layout, route):
    monkeypatch.setenv("XDG_CACHE_HOME", str(mono_build.CACHE))
    monkeypatch.setenv("HOME", str(tmp_path))
    root = lay_out(tmp_path / "my mono", layout)
    run = run_tree({"files.cs": FILES.replace("MINE", "/my mono/")},
                   "--runtime-root", f"mono={root}", *route)
    assert run.statuses() == {"files.cs": "PASS"}, run.stdout


@pytest.mark.parametrize("route", [[], ["--shell", "host=sh"]], ids=["native", "ssh"])
def test_own_build_never_passes_on_the_systems_profiler(run_tree, tmp_path, monkeypatch, route):
    monkeypatch.setenv("XDG_CACHE_HOME", str(mono_build.CACHE))
    monkeypatch.setenv("HOME", str(tmp_path))
    root = lay_out(tmp_path / "my mono", "prefix")
    case = {"a.cs": "// RUN: %compile && %exec --profile=coverage && test -s coverage.xml\n"
                    "class Program { static void Main() { } }\n"}
    cell = run_tree(case, "--runtime-root", f"mono={root}", *route)["a.cs"]
    assert cell["status"] == "UNRESOLVED" and "libmono-profiler-coverage.so" in cell["reason"]
    shutil.copy("/usr/lib/libmono-profiler-coverage.so", root / "lib")
    assert run_tree(case, "--runtime-root", f"mono={root}", *route)["a.cs"]["status"] == "PASS"


def test_own_build_never_passes_on_the_systems_class_library(run_tree, tmp_path):
    root = lay_out(tmp_path / "mine", "prefix")
    shutil.rmtree(root / "lib/mono")
    run = run_tree({"a.cs": "class P { static void Main() { } }"}, "--runtime-root", f"mono={root}")
    assert run["a.cs"]["status"] == "UNRESOLVED" and "mscorlib.dll" in run["a.cs"]["reason"]


def test_own_luajit_never_passes_on_the_systems_profiler(run_tree, tmp_path):
    (tmp_path / "mine/bin").mkdir(parents=True)
    shutil.copy("/usr/bin/luajit", tmp_path / "mine/bin")
    case, flags = {"a.lua": 'require "jit.p"'}, ["--runtime-root", "luajit=mine", "--no-explain"]
    assert run_tree(case, *flags).statuses() == {"a.lua": "FAIL"}
    for modules in pathlib.Path("/usr/share").glob("luajit-*"):
        shutil.copytree(modules, tmp_path / "mine/share" / modules.name)
    assert run_tree(case, *flags).statuses() == {"a.lua": "PASS"}


def test_profiler_cases_do_not_run_without_the_preload(run_cells, tmp_path):
    program = tmp_path / "bin/mono-sgen"
    program.parent.mkdir()
    # It refuses to start the profiler, so that no port is opened if the cases try.
    program.write_text('#!/bin/sh\ncase "$*" in *--profile*) exit 9; esac\n'
                       'unset LD_PRELOAD\nexec /usr/bin/mono-sgen "$@"\n')
    program.chmod(0o755)
    run = run_cells("profiler/log-sampling.cs", "-t", "host", "--runtime-root", f"mono={tmp_path}")
    assert "every interface" in run["profiler/log-profiler.cs"]["reason"]
    assert {run[f"profiler/log-{name}.cs"]["status"] for name in ("profiler", "sampling")} == {
        "UNSUPPORTED"}


def test_log_profiler_listens_on_loopback(run_tree):
    shim = ROOT / "cases/profiler/Inputs/mono-loopback.c"
    run = run_tree({"loopback.c.in": shim.read_text(), "port.cs": r"""
// RUN: %cc %shared -x c %S/loopback.c.in -o loopback%so && %compile
// RUN: %exec -e LD_PRELOAD=./loopback%so --profile=log | FileCheck %s
// CHECK: listens on 127.0.0.1
using System;
using System.Runtime.InteropServices;
class Program {
    [DllImport("libc")] static extern int getsockname(int socket, byte[] address, ref int size);
    static void Main() {
        var address = new byte[16];
        for (int socket = 3, size = 16; socket < 64; socket++, size = 16)
            if (getsockname(socket, address, ref size) == 0)
                Console.WriteLine("listens on " +
                                  string.Join(".", new ArraySegment<byte>(address, 4, 4)));
    }
}
"""})
    assert run.statuses() == {"port.cs": "PASS"}, run.stdout


@pytest.mark.full
@pytest.mark.parametrize("target, runtime", [
    ("arm64", "mono"), ("ppc64le", "mono"),
    ("host", "mono:interp"), ("arm-hf", "mono:interp"), ("arm64", "mono:interp")])
def test_debians_mono(run_cells, target, runtime):
    set_up("-r", "mono", target)
    assert_whole_ladder_ran(run_cells("-t", target, "-r", runtime, timeout=1800))


@pytest.mark.full
@pytest.mark.parametrize("target, status",
                         [("s390x", "XFAIL"), ("mipsel", "XFAIL"), ("linux-x86", "UNSUPPORTED")])
def test_hello_names_the_emulator(run_cells, target, status):
    set_up("-r", "mono", target)
    run = run_cells("-t", target, "-r", "mono")
    # A runtime that is asked for by name, and cannot run at all, is no green.
    assert run.returncode == (0 if status == "XFAIL" else 3), run.stdout
    assert run["boot/hello.cs"]["status"] == status and "qemu" in str(run["boot/hello.cs"])


@pytest.mark.full
@pytest.mark.parametrize("target", ["arm-hf", "linux-x86"])
def test_debians_mono_in_a_guest(run_cells, target):
    set_up("-r", "mono", target, "--route", "vm")
    assert_whole_ladder_ran(run_cells("-t", target, "--route", "vm", "-r", "mono", timeout=1800))


@pytest.mark.full
@pytest.mark.parametrize("layout, libraries", [("prefix", "lib"),
                                               ("build-tree", "mono/native/.libs")])
@pytest.mark.parametrize("route", ["qemu-user", "vm"])
def test_own_cross_build_uses_its_own_files(run_tree, tmp_path, layout, libraries, route):
    set_up("-r", "mono", "arm-hf", "--route", route)
    system = arm_sysroot("mono")
    root = lay_out(tmp_path / "mine", layout, system)
    # Debian's binaries need more libraries than a cross compiler or a guest has.
    for pattern in ("z", "gcc_s", "gssapi_krb5", "krb5*", "k5crypto", "com_err", "keyutils"):
        for library in system.glob(f"**/arm-linux-gnueabihf/lib{pattern}.so.?"):
            shutil.copy(library, root / libraries)
    # A guest's copy has a name of bringup's choosing, and a guest has no other Mono.
    run = run_tree({"files.cs": FILES.replace("MINE", "/mine/" if route == "qemu-user" else "/")},
                   "--runtime-root", f"mono={root}", "--route", route, target="arm-hf")
    assert run.statuses() == {"files.cs": "PASS"}, run.stdout


def run_on_ppc64(run_cells, tree):
    """The ladder alone: Debian has no Mono there, so nothing lists what the sweeps find."""
    return run_cells(*sorted(CASES), "-t", "ppc64", "-r", "mono:pthread-keys", "--runtime-root",
                     f"mono={tree}", timeout=1800)


@pytest.mark.full
def test_sgen_works_on_pthread_keys(run_cells):
    tree = mono_build.pthread_tree()
    ours, debians = (subprocess.check_output(["readelf", "-lSsW", binary], text=True)
                     for binary in (tree / mono_build.BINARY, "/usr/bin/mono-sgen"))
    tls = re.compile(r" TLS |\.tbss|\.tdata|__tls_get_addr")
    assert ".opd" in ours and "pthread_getspecific" in ours
    assert tls.search(debians) and not tls.search(ours)
    run = run_on_ppc64(run_cells, tree)
    assert_whole_ladder_ran(run)
    for case in ("sgen-threads", "suspend-preemptive", "thread-static", "write-barrier"):
        assert run[f"gc/{case}.cs"]["status"] == "PASS"


@pytest.mark.full
def test_missing_descriptor_stops_the_first_rung(run_cells):
    run = run_on_ppc64(run_cells, mono_build.descriptor_bug_tree())
    statuses = run.statuses()
    assert (statuses["boot/start.cs"], statuses["boot/compile.cs"]) == ("PASS", "FAIL")
    assert {statuses[case] for case in CASES - {"boot/start.cs", "boot/compile.cs"}} == {"BLOCKED"}
