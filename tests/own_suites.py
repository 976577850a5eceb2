"""Four runtimes' own suites on arm-hf, each run by its own driver and by bringup.

The sources are Debian's. Each function returns a `Comparison`.
tests/protocol/test_own_suites.py checks the
verdicts, and `make bench` gives the times.
"""

import dataclasses
import json
import re
import shutil
import subprocess
import time
import xml.etree.ElementTree

import mono_build
from support import ROOT, arm_sysroot, bringup, set_up

# Linux 6.7 and later give a user namespace a binfmt of its own, so the machine's is left alone.
WITH_BINFMT = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec", r"""
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
printf %s ':arm:M:18:\x28\x00::/usr/bin/qemu-arm:' >/proc/sys/fs/binfmt_misc/register
exec "$@"
""", "sh"]
CPYTHON_MODULES = ["test_struct", "test_float", "test_mmap", "test_select", "test_errno",
                   "test_binop", "test_gc"]
BOARD = """load_generic_config "sim"
set_board_info sim "qemu-arm -L /usr/arm-linux-gnueabihf"
set_board_info is_simulator 1
set_board_info compiler arm-linux-gnueabihf-gcc
"""


@dataclasses.dataclass
class Side:
    tests: int  # how many had a verdict, or were skipped
    failed: set
    seconds: float


@dataclasses.dataclass
class Comparison:
    driver: Side
    ours: Side


def source(package):
    return mono_build.made_once(f"source-{package}", lambda tree: mono_build.fetch(tree, package))


def timed(command, folder, **variables):
    start = time.perf_counter()
    settings = [f"{name}={value}" for name, value in variables.items()]
    done = subprocess.run(["env", "-i", "PATH=/usr/bin:/bin", f"HOME={folder}", *settings,
                           *map(str, command)], cwd=folder, timeout=3600, errors="replace",
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    return done.stdout, time.perf_counter() - start


def run_ours(folder, suite, paths, *flags):
    """As a newcomer would, with the suite.ini that `new suite` writes."""
    assert bringup("new", "suite", suite, cwd=folder).returncode == 0
    start = time.perf_counter()
    bringup("run", *(suite / path for path in paths), "-t", "arm-hf", "-j2", "-o", "out",
            "--no-explain", "--no-cache", *flags, cwd=folder, timeout=3600)
    seconds = time.perf_counter() - start
    cells = json.loads((folder / "out/results.json").read_text())["cells"]
    unresolved = {cell["case"]: cell["reason"] for cell in cells if cell["status"] == "UNRESOLVED"}
    assert not unresolved, unresolved
    inner = [cell for cell in cells if "#" in cell["case"]]
    return Side(len(inner or cells), {cell["case"] for cell in cells
                                      if cell["status"] in ("FAIL", "TIMEOUT")}, seconds)


def failures_in_harness_report(report):
    """A file that failed with no failed test stands for itself."""
    failed = set()
    summary = report.partition("Test Summary Report")[2]
    for name, status, rest in re.findall(r"^(\S+) +\(Wstat: (\d+).*\n((?: .*\n)*)", summary, re.M):
        listed = re.search(r"Failed tests?: ([-, \d\n]+)", rest)
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", listed[1] if listed else ""):
            failed |= {f"{name}#{number}" for number in range(int(first), int(last or first) + 1)}
        if not listed and (status != "0" or "Parse errors" in rest):
            failed.add(name)
    return failed


def perl(folder, parts=("base", "cmd", "op")):
    """The driver is t/harness, with two jobs."""
    root, tree, copy = arm_sysroot("perl"), source("perl"), folder / "perl"
    shutil.copytree(tree / "t", copy / "t")
    shutil.copy(tree / "TestInit.pm", copy)
    mono_build.step(copy / "t", ROOT / "suites/perl/prepare.sh", root / "usr",
                    root / "usr/bin/perl", tree / "t")
    files = [path.relative_to(tree / "t") for part in parts
             for path in sorted((tree / "t").glob(part if part.endswith(".t") else f"{part}/*.t"))]
    report, seconds = timed([*WITH_BINFMT, "./perl", "-I../lib", "harness", *files], copy / "t",
                            QEMU_LD_PREFIX=root, TEST_JOBS=2, LC_ALL="C")
    tests = re.search(r"^Files=\d+, Tests=(\d+)", report, re.M)
    assert tests, report[-3000:]
    return Comparison(Side(int(tests[1]), failures_in_harness_report(report), seconds),
                      run_ours(folder, tree / "t", parts))


def mono(folder):
    """The driver is what `make rcheck` runs: mcs for each file, then one `mono --regression`."""
    root, mini = arm_sysroot("mono"), source("mono") / "mono/mini"
    ours = run_ours(folder, mini, ["."])
    cells = json.loads((folder / "out/results.json").read_text())["cells"]
    names = [cell["case"] for cell in cells if "#" not in cell["case"]]
    script = f"""
        mcs -unsafe -t:library -out:TestDriver.dll {mini}/TestDriver.cs {mini}/TestHelpers.cs
        printf '%s\\n' "$@" |
            xargs -P2 -I@ mcs -unsafe -warn:0 -r:TestDriver.dll -out:@.exe {mini}/@
        qemu-arm -L {root} {root}/usr/bin/mono-sgen --regression *.exe"""
    report, seconds = timed(["sh", "-ec", script, "sh", *names], folder, MONO_CFG_DIR=root / "etc")
    counts, failed = {}, set()
    runs = re.findall(r"^Test run: image=.*/(.*)\.exe, (?s:(.*?))^Elapsed", report, re.M)
    for name, text in runs:
        counts[name] = int(re.search(r"total tests: (\d+)", text)[1])
        failed |= {f"{name}#{test}" for test in re.findall(r"Test '(\w+)' failed", text)}
    assert sorted(counts) == sorted(names), report[-3000:]
    return Comparison(Side(sum(counts.values()), failed, seconds), ours)


def libffi(folder):
    """The driver is DejaGnu, at -O2 alone. Both use a static library that is built here."""
    def build(tree):
        mono_build.fetch(tree, "libffi")
        mono_build.step(tree, "./configure", "--host=arm-linux-gnueabihf", "--disable-builddir",
                        "--disable-shared", "--with-pic", "--disable-docs")
        mono_build.step(tree, "make", "-j2")
    set_up("arm-hf")
    mono_build.step(ROOT, "scripts/install-packages", "dejagnu", "g++-arm-linux-gnueabihf")
    tree = mono_build.made_once("libffi-arm", build)
    (folder / "qemu.exp").write_text(BOARD)
    (folder / "boards.exp").write_text(f"set boards_dir {folder}\n")
    names = [f"{path.parent.name}/{path.name}" for part in ("call", "closures")
             for path in (tree / f"testsuite/libffi.{part}").glob("*.c")]
    _, seconds = timed(["make", "-C", tree / "testsuite", "check",
                        "RUNTESTFLAGS=--target_board=qemu call.exp closure.exp"], folder,
                       DEJAGNU=folder / "boards.exp", LIBFFI_TEST_OPTIMIZATION="-O2", USER="tester")
    summary = (tree / "testsuite/libffi.sum").read_text()
    lines = re.findall(r"^([A-Z]+): (\S+\.c) (.*)", summary, re.M)
    assert {name for _, name, rest in lines if "execution test" in rest} <= set(names)
    driver = Side(len({name for _, name, _ in lines}),
                  {name for status, name, _ in lines if status in ("FAIL", "UNRESOLVED")}, seconds)
    return Comparison(driver, run_ours(folder, tree / "testsuite", ["."], "-r", "c", "--cflags",
                                       f"-I{tree} -I{tree}/include", "--libs",
                                       tree / ".libs/libffi.a"))


def cpython(folder):
    """The driver is regrtest, with two jobs."""
    root, tests = arm_sysroot("cpython"), source("python3.11") / "Lib/test"
    shutil.copytree(tests, folder / "copy/test")
    _, seconds = timed([*WITH_BINFMT, root / "usr/bin/python3", "-B", "-m", "test", "-j2",
                        "--junit-xml", folder / "driver.xml", *CPYTHON_MODULES], folder / "copy",
                       QEMU_LD_PREFIX=root, PYTHONHOME=root / "usr", PYTHONPATH=folder / "copy",
                       LC_ALL="C")
    cases = list(xml.etree.ElementTree.parse(folder / "driver.xml").iter("testcase"))
    failed = {f"{case.get('name').split('.')[1]}.py#{case.get('name')}" for case in cases
              if case.find("failure") is not None or case.find("error") is not None}
    return Comparison(Side(len(cases), failed, seconds),
                      run_ours(folder, tests, [f"{name}.py" for name in CPYTHON_MODULES]))
