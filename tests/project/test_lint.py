"""The linters, and the rules about the harness's layers."""

import glob
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from linters import linter
from support import BUILD, CACHE, ROOT
from tidy import Tidy

# Each folder of harness/ may include itself and these.
LAYERS = {
    "base": "",
    "agent": "",
    "plugin": "",
    "suite": "base",
    "route": "base suite plugin",
    "results": "base suite",
    "report": "base results",
    "cache": "base suite route",
    "setup": "base suite route",
    "probes": "base route debug",
    "debug": "base suite route evidence",
    "evidence": "base suite route agent",
    "explain": "base suite evidence results",
    "origins": "base suite route setup evidence results plugin",
    "judge": "base suite results",
    "protocol": "base judge",
    "interrupt": "base suite evidence explain origins judge plugin",
    "run": "base suite route setup cache evidence explain results judge protocol origins interrupt",
    "diagnose": "base suite route setup evidence explain origins results run",
    "facts": "base suite setup run",
    "bisect": "base setup run diagnose",
    "sweep": "base suite route setup results judge run diagnose origins interrupt",
    "abi": "base suite sweep evidence",
    "codegen": "base suite sweep",
    "export": "base suite route run diagnose sweep",
    "cli": "base suite route setup cache evidence explain results report run sweep abi bisect "
           "codegen facts debug probes judge diagnose origins export interrupt",
}


def tracked(*patterns):
    """Fixtures are wrong on purpose, and so exempt."""
    command = ["git", "ls-files", "-co", "--exclude-standard", "-z", *patterns]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    found = [name for name in names if name and "fixtures/" not in name and (ROOT / name).is_file()]
    assert found, f"no file matches {patterns}"
    return found


def complaints(*command):
    process = subprocess.run(command, cwd=ROOT, text=True, timeout=900, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT)
    return process.stdout or "failed" if process.returncode else ""


def tidy_flags(name, prepared):
    if name.startswith("cases/probes/"):
        return [f"-I{prepared}"]
    if name.startswith("platform/guest/") and not name.endswith("spoil.c"):
        return []
    if name.startswith("targets/netbsd-x86/"):
        headers = next(CACHE.glob("*/**/libc/include/generic-netbsd"))
        return ["--target=i386-unknown-netbsd", "-Iharness/agent", "-isystem", str(headers),
                "-isystem", str(headers.with_name("x86-netbsd-none")),
                "-D__NetBSD_Version__=1001000000"]
    if name.startswith(("harness/", "tests/")) and name != "harness/agent/handler.c":
        return ["-std=c11", "-D_XOPEN_SOURCE=700", "-Iharness", "-I."]
    if re.search(r"#include <(jni|jvmti|Python)\.h>", (ROOT / name).read_text()):
        headers = ["/usr/lib/jvm/default-java/include", *glob.glob("/usr/include/python3*")]
        return [f"-I{folder}{below}" for folder in headers for below in ("", "/linux")]
    if name.startswith("targets/aix-ppc/"):
        return ["--target=powerpc-linux-gnu", "-D_GNU_SOURCE", "-Iplatform/memory", f"-I{prepared}"]
    # ppc64 has every hook.
    files = {"EMITTER": "ppc64", "CONTEXT": "linux-ppc64", "STACK": "linux", "MEMORY": "mprotect"}
    return ["--target=powerpc64-linux-gnu", "-Iplatform", "-Iplatform/include",
            *(f'-DBRINGUP_{kind}_FILE="{kind.lower()}/{file}.h"' for kind, file in files.items())]


def test_clang_format():
    assert not complaints(linter("clang-format"), "--dry-run", "--Werror", *tracked("*.c", "*.h"))


def test_clang_tidy(tmp_path):
    # The stand-in's loader includes a header that this generates.
    subprocess.run([ROOT / "targets/aix-ppc/prepare.sh"], cwd=tmp_path, check=True, timeout=300,
                   env={**os.environ, "WERROR": "-Werror"})

    subprocess.run(["dtrace", "-h", "-s", ROOT / "cases/probes/Inputs/vm.d", "-o", "probes.h"],
                   cwd=tmp_path, check=True, timeout=60)

    tidy = Tidy(ROOT, tmp_path)

    def check(name):
        return tidy.complaints(name, tidy_flags(name, tmp_path))
    with ThreadPoolExecutor(2) as pool:
        found = "".join(pool.map(check, tracked("*.c")))
    if found:
        pytest.fail(found, pytrace=False)


def test_shellcheck():
    scripts = [name for name in tracked()
               if re.match(rb"#!.*\b(ba)?sh\b", (ROOT / name).read_bytes()[:80])]
    assert not complaints("shellcheck", "-x", *scripts)


def test_gofmt():
    """A shape is not a whole file of Go."""
    assert not subprocess.check_output(["gofmt", "-l", *tracked("cases/*.go", "runtimes/go/*.go",
                                                                ":!*/shapes/*")],
                                       cwd=ROOT, timeout=60)


def test_flake8():
    assert not complaints("/usr/bin/flake8", *tracked("*.py"))


@pytest.mark.parametrize("name", tracked("*.py", ":!tests"))
def test_mypy(name, tmp_path):
    # lit ships no type information.
    # Under its own name, a case might hide the module that it imports.
    name = shutil.copy(ROOT / name, tmp_path / "checked.py")
    assert not complaints("/usr/bin/mypy", "--strict", "--ignore-missing-imports",
                          "--allow-subclassing-any", f"--cache-dir={BUILD}/mypy", name)


def test_includes_point_one_way():
    for name in tracked("harness/*.[ch]"):
        layer = name.split("/")[1]
        for included in re.findall(r'#include "(\w*)/', (ROOT / name).read_text()):
            assert included in [layer, *LAYERS[layer].split()], f"{name} includes {included}/"


def test_only_the_route_layer_tells_routes_apart():
    for name in tracked("harness/*.[ch]", ":!harness/route", ":!harness/suite/routes.*"):
        assert not re.search(r"\bROUTE_[A-Z]", (ROOT / name).read_text()), name


def test_only_the_judge_gives_a_status():
    for name in tracked("harness/*.c", ":!harness/judge", ":!harness/results", ":!harness/report"):
        assert not re.search(r"([^=!<>]=|[{?:]|return) *STATUS_", (ROOT / name).read_text()), name


def test_only_the_cli_prints_or_exits():
    for name in tracked("harness/*.c", ":!harness/cli", ":!harness/agent", ":!harness/plugin"):
        code = re.sub(r'"(\\.|[^"\\\n])*"|//.*', "", (ROOT / name).read_text())
        assert not re.search(r"\b(printf|puts|putchar|perror|exit)\(|\bstd(out|err)\b", code), name


def test_linux_is_behind_one_file():
    """The agent's files run on a target and the plugin's in qemu, away from system.c."""
    for name in tracked("harness/*.c", ":!harness/base/system.c", ":!harness/cache/trace.c",
                        ":!harness/agent", ":!harness/plugin"):
        code = re.sub(r"(?m)^\s*//.*", "", (ROOT / name).read_text())
        assert not re.search(r'(?m)"/proc/|__linux__|^#define _GNU_SOURCE|<linux/|<sys/'
                             r"(prctl|ptrace|epoll|inotify|signalfd|eventfd|syscall)", code), name
