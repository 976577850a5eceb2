"""`make bench [BENCH=NAME...]`: measures bringup against its references, in one run."""

import json
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

import conftest  # noqa: F401, for its PATH
import own_suites
import planted_origins
from sshd import Sshd
from support import CACHE, LLVM, PROGRAM, ROOT, arm_sysroot, write_tree

LAST_RELEASE = "901cae2"
LIT = [sys.executable, str(LLVM / "build/utils/lit/lit.py"), "-q", "-j2"]
# lit at its fastest: its internal shell, with the compiler and qemu called directly.
LIT_CONFIG = """import lit.formats
config.name = "bench"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".test", ".c"]
config.test_exec_root = {output!r}
config.environment["PATH"] = {tools!r} + ":" + config.environment["PATH"]
config.substitutions += [("%cc", {cc!r}), ("%run", {run!r})]
"""
ARM_CC = "arm-linux-gnueabihf-gcc -O1 -g -pthread"
ARM_RUN = "qemu-arm -L /usr/arm-linux-gnueabihf"
C_CASE = """// RUN: %cc %s -o %t
// RUN: %run %t | FileCheck %s
// CHECK: twice {0} is {1}
#include <stdio.h>
int main(void) {{ printf("twice %d is %d\\n", {0}, 2 * {0}); return 0; }}
"""


def measure(command, cwd, status=0):
    """Seconds from start to end, and the peak resident MB of its largest process."""
    start = time.perf_counter()
    child = subprocess.Popen(["timeout", "3600", *command], cwd=cwd, stdout=subprocess.DEVNULL)
    _, ended, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(ended)
    assert child.returncode == status, command
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def seconds(command, cwd, status=0):
    return measure(command, cwd, status)[0]


def medians(cwd, *commands, rounds=5, status=0, before=lambda: None):
    """The commands take turns, so that a change in the machine's load falls on them all."""
    times = []
    for _ in range(rounds):
        before()
        times.append([seconds(command, cwd, status) for command in commands])
    return [statistics.median(column) for column in zip(*times)]


def write_cases(folder, cases):
    config = LIT_CONFIG.format(tools=str(LLVM / "bin"), output=str(folder / "made/lit"),
                               cc=ARM_CC, run=ARM_RUN)
    write_tree(folder / "cases", {**cases, "lit.cfg.py": config})
    write_tree(folder, {"names": "".join(f"cases/{name}\n" for name in cases)})


def start_afresh(folder):
    """Moved aside and not deleted, since a file system is slow for a while after many deletions."""
    made = folder / "made"
    if made.exists():
        made.rename(folder / f"made-{time.monotonic_ns()}")
    made.mkdir()
    (folder / "cases/.lit_test_times.txt").unlink(missing_ok=True)


def check_passed(output, count):
    cells = json.loads((output / "results.json").read_text())["cells"]
    assert [cell["status"] for cell in cells] == ["PASS"] * count


def bench_trivial(folder):
    write_cases(folder, {f"{i}.test": "RUN: true\n" for i in range(1000)})
    floor, lit, ours = medians(
        folder, ["xargs", "-P2", "-n1", "-anames", "true"], LIT + ["cases"],
        [PROGRAM, "run", "cases", "-t", "host", "-j2", "-o", "made/out"],
        rounds=9, before=lambda: start_afresh(folder))
    check_passed(folder / "made/out", 1000)
    print(f"1,000 trivial cases: xargs {floor:.2f} s, lit {lit:.2f} s, bringup {ours:.2f} s: "
          f"{ours / lit:.2f} of lit")


def bench_compiled(folder):
    write_cases(folder, {f"{i}.c": C_CASE.format(i, 2 * i) for i in range(200)})
    by_hand = (f't=made/${{0##*/}}.tmp; {ARM_CC} $0 -o $t && {ARM_RUN} $t | '
               f'{LLVM}/bin/FileCheck $0')
    run = ["env", f"XDG_CACHE_HOME={folder}/made/cache", PROGRAM, "run", "cases", "-t", "arm-hf",
           "-j2", "-o"]
    floor, lit, first, again = medians(
        folder, ["xargs", "-P2", "-n1", "-anames", "sh", "-c", by_hand], LIT + ["cases"],
        run + ["made/first"], run + ["made/again"], before=lambda: start_afresh(folder))
    check_passed(folder / "made/again", 200)
    print(f"200 C cases on arm-hf: xargs {floor:.2f} s, lit {lit:.2f} s; "
          f"bringup {first:.2f} s: {first / lit:.2f} of lit; "
          f"again {again:.2f} s: {again / lit:.2f} of lit")


def bench_scale(folder):
    each = {}
    for count in 10_000, 100_000:
        tree = folder / str(count)
        write_tree(tree / "cases", {f"{i // 1000}/{i}.test": "RUN: true\n" for i in range(count)})
        took, megabytes = measure([PROGRAM, "run", "cases", "-t", "host", "-j2", "-o", "out"], tree)
        each[count] = took / count
        print(f"{count:,} cells: {took:.1f} s, {each[count] * 1000:.3f} ms a cell, "
              f"{megabytes:.0f} MB")
    check_passed(tree / "out", count)
    print(f"a cell of 100,000 takes {each[100_000] / each[10_000]:.2f} of one of 10,000")


def bench_history(folder):
    """Ten different nights, each linked thirty times, so that they take little room on disk."""
    nights, count = 300, 50_000
    for night in range(10):
        cells = ",\n  ".join(json.dumps({
            "case": f"{i // 1000}/{i}.c", "target": "host", "runtime": "c", "route": "native",
            "status": "PASS" if (i + night) % 50 else "FAIL", "seconds": 0.01,
            "source": f"cases/{i // 1000}/{i}.c"}) for i in range(count))
        about = json.dumps({"started": f"2026-01-{night + 1:02}T02:00:00Z", "planned": count})
        write_tree(folder, {f"{night}.json":
                            f'{{"format": 1,\n "run": {about},\n "cells": [\n  {cells}\n]}}\n'})
    for night in range(nights):
        (folder / f"night-{night}").mkdir()
        os.link(folder / f"{night % 10}.json", folder / f"night-{night}/results.json")
    took, megabytes = measure([PROGRAM, "report", *folder.glob("night-*"), "-o", "out"], folder)
    assert (folder / "out/matrix.html").stat().st_size > nights * count
    print(f"a report of {nights} nights of {count:,} cells: {took:.0f} s, {megabytes:.0f} MB")


def bench_ssh(folder):
    count = 200
    write_tree(folder, {f"cases/{i}.test": "RUN: cp %S/Inputs/program %t && %run %t\n"
                        for i in range(count)})
    write_tree(folder, {"cases/Inputs/program.c": "int main(void) { return 0; }\n"})
    seconds(["cc", "program.c", "-o", "program"], folder / "cases/Inputs")
    (folder / "box").mkdir()
    with Sshd(folder / "box") as box:
        run = [PROGRAM, "run", "cases", "-t", "host", "-j1", "-o", "out"]
        here, there = medians(folder, run, run + box.flags)
    print(f"{count} cases, one at a time: {here:.2f} s here, {there:.2f} s over loopback ssh: "
          f"{(there - here) / count * 1000:.1f} ms more a case, connecting included")


def bench_explain(folder):
    write_tree(folder, {"crash.c": "int main(void) { return *(volatile int *)8; }\n"})
    for target in "host", "arm-hf":
        run = [PROGRAM, "run", "crash.c", "-t", target, "-o", "out"]
        bare, explained = medians(folder, run + ["--no-explain"], run, status=1)
        print(f"a crash on {target}: {bare:.2f} s bare, {explained:.2f} s explained")


def bench_alike(folder):
    crash = "int main(void) { static int *volatile none; return *none + %d; }\n"
    write_tree(folder, {f"cases/{number}.c": crash % number for number in range(1, 101)})
    run = [PROGRAM, "run", "cases", "-t", "arm-hf", "-j2", "-o", "out", "--no-cache"]
    bare, explained = medians(folder, run + ["--no-explain"], run, rounds=3, status=1)
    print(f"100 like crashes on arm-hf: {bare:.1f} s bare, {explained / bare:.1f} times that")


def time_matrix(tree, folder):
    """The build cache and the timings start empty, and the downloads are shared. What a target
    prepares is made afresh, since the last release caches no build that reaches it by a link."""
    (folder / "bringup").mkdir(parents=True)
    for part in CACHE.iterdir():
        if part.name not in ("builds", "timings", "prepared", "guests"):
            (folder / "bringup" / part.name).symlink_to(part)
    program = ["env", f"XDG_CACHE_HOME={folder}", tree / "build/bringup"]
    seconds([*program, "setup"], tree)
    return [seconds([*program, "run", "-j2", "-o", folder / "out"], tree) for _ in range(2)]


def bench_matrix(folder):
    seconds(["git", "clone", "--quiet", ROOT, "old"], folder)
    seconds(["sh", "-c", f"git checkout --quiet {LAST_RELEASE} && make -j2"], folder / "old")
    old, new = time_matrix(folder / "old", folder / "a"), time_matrix(ROOT, folder / "b")
    for name, then, now in zip(("with no builds cached", "again"), old, new):
        print(f"the default matrix {name}: {now:.0f} s, {now / then:.2f} of {LAST_RELEASE}'s")


def bench_debug(folder):
    took, = medians(folder, [PROGRAM, "debug", ROOT / "cases/boot/hello.cs", "-t", "arm-hf",
                             "--break", "Program:Main", "--batch"])
    print(f"stopping in a method of Mono's on arm-hf: {took:.1f} s")


def bench_abi(folder):
    sweep = [PROGRAM, "abi", "-t", "arm-hf", "-r", "mono", "-j2", "-o", "out"]
    large = seconds(sweep + ["--count", "1000", "--no-shrink", "--no-cache"], folder, status=1)
    shrunk = seconds(sweep + ["--no-cache"], folder, status=1)
    print(f"abi with Mono on arm-hf: 1,000 signatures in {large:.0f} s; "
          f"200, with the failures shrunk, in {shrunk:.0f} s")


def bench_codegen(folder):
    """The bare run compiles and runs the batches of the sweep, which a wrapper of mcs keeps."""
    kinds = "arithmetic,overflow,shift,divide,compare,convert,float,memory,switch"
    write_tree(folder, {"bin/mcs": f'#!/bin/sh\nfor last; do :; done\ncp "$last" {folder}/$$.cs\n'
                                   'exec /usr/bin/mcs "$@"\n'})
    (folder / "bin/mcs").chmod(0o755)
    keeping = ["env", f"PATH={folder}/bin:{os.environ['PATH']}"]
    sweep = [PROGRAM, "codegen", "-t", "arm-hf", "-j2", "-o", "out", "--no-cache", "--kind"]
    counted = subprocess.run(keeping + sweep + [kinds, "-r", "mono", "--no-shrink"], cwd=folder,
                             text=True, capture_output=True, timeout=600).stderr
    root = arm_sysroot("mono")
    write_tree(folder, {"names": "".join(f"{path}\n" for path in folder.glob("*.cs"))})
    by_hand = (f"mcs -unsafe -warn:0 -out:$0.exe $0 && MONO_CFG_DIR={root}/etc "
               f"qemu-arm -L {root} {root}/usr/bin/mono-sgen $0.exe")
    # The sweep finds faults, and so both end with 1.
    unaided = ["sh", "-c", 'xargs -P2 -n1 -anames sh -c "$0" && exit 1', by_hand]
    bare, ours = medians(folder, unaided, sweep + [kinds, "-r", "mono", "--no-shrink"], rounds=3,
                         status=1)
    print(f"codegen's systematic pass with Mono on arm-hf: {counted.split(': ')[2].split()[0]} "
          f"checks in {ours:.1f} s, bare {bare:.1f} s: {ours / bare:.2f} of bare")
    found = sweep + ["overflow", "-r", "mono"]
    unshrunk, shrunk = medians(folder, found + ["--no-shrink"], found, rounds=1, status=1)
    cells = json.loads((folder / "out/results.json").read_text())["cells"]
    findings = sum("reproducer" in cell for cell in cells)
    print(f"shrinking, reproducing, tracing and curing {findings} findings: "
          f"{(shrunk - unshrunk) / findings:.1f} s each")


def bench_coverage(folder):
    for subject in planted_origins.luajit_arm64(), planted_origins.luajit_x64():
        subject.build()
        sweep = [PROGRAM, "codegen", *subject.flags(), "-j2", "-o", "out", "--no-shrink",
                 "--count", "10"]
        plain, covered = medians(folder, sweep, sweep + ["--coverage"], rounds=3, status=1)
        print(f"codegen with LuaJIT on {subject.target}: {plain:.1f} s, "
              f"and {covered / plain:.2f} times that with --coverage")


def bench_suites(folder):
    for suite in own_suites.mono, own_suites.libffi, own_suites.cpython, own_suites.perl:
        (folder / suite.__name__).mkdir()
        both = suite(folder / suite.__name__)
        print(f"{suite.__name__}'s suite on arm-hf, {both.ours.tests:,} tests: its driver "
              f"{both.driver.seconds:.0f} s, bringup {both.ours.seconds / both.driver.seconds:.2f} "
              f"of that; verdicts differ on {sorted(both.ours.failed ^ both.driver.failed)}")


def bench_inner(folder):
    write_tree(folder, {f"cases/{i}.t": 'print "1..1000\\n"; print "ok $_ - a test\\n" for 1..1000;'
                        for i in range(100)})
    took, megabytes = measure([PROGRAM, "run", "cases", "-t", "host", "-j2", "-o", "out"], folder)
    check_passed(folder / "out", 100_100)
    print(f"100,000 tests in 100 files of TAP: {took:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    for name, bench in list(globals().items()):
        if name.startswith("bench_") and name[len("bench_"):] in (sys.argv[1:] or [name[6:]]):
            with tempfile.TemporaryDirectory() as scratch:
                bench(pathlib.Path(scratch))
