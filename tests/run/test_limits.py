"""A greedy case fails alone, and a machine that has run out says so."""

import json
import os
import subprocess

import pytest
from sshd import Sshd
from support import PROGRAM, write_tree

# Each stops of its own accord well short of harming a machine on which the limit did not work.
EATER = """#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char *volatile kept;
int main(void) {
    for (int i = 0; i < 400; i++) memset(kept = malloc(1 << 20), 1, 1 << 20);
    sleep(600);
}
"""
RESERVER = """#include <sys/mman.h>
#include <unistd.h>
int main(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    return mmap(0, 1 << 30, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED || usleep(400000);
}
"""
GREEDY = {
    "memory.c": EATER,
    "hidden.c": "// RUN: %cc %s -o %t && not %run %t\n" + EATER,
    "output.test": "RUN: %run yes",
    "file.test": "RUN: %run dd if=/dev/zero of=big bs=1M count=40",
    "files.test": "RUN: %run sh -c 'for i in 1 2 3 4 5; do head -c 3000000 /dev/zero >$i; done'",
    "crumbs.test": "RUN: %run sh -c 'seq 3000 | xargs touch; sleep 600'",
    "reserver.c": RESERVER, "modest.test": "RUN: %run true",
}
LIMITS = ["--memory-limit", 200, "--folder-limit", 8]


def check_greedy(run):
    memory, files = "limit of 200 MiB of memory", "limit of 8 MiB of files"
    for name, reason in {"memory.c": memory, "hidden.c": memory, "file.test": files,
                         "files.test": files, "crumbs.test": files,
                         "output.test": "limit of 64 MiB of output"}.items():
        assert run[name]["status"] == "FAIL" and reason in run[name]["reason"], run.stdout
    assert run["reserver.c"]["status"] == run["modest.test"]["status"] == "PASS"
    assert "--memory-limit 200 --folder-limit 8" in run["memory.c"]["repeat"]
    assert sum(path.stat().st_size for path in run.folder.rglob("*")) < 4 << 20


def test_greedy_cases(run_tree):
    check_greedy(run_tree(GREEDY, *LIMITS))


def test_greedy_cases_on_a_remote_host(run_tree, tmp_path_factory):
    with Sshd(tmp_path_factory.mktemp("box")) as box:
        check_greedy(run_tree(GREEDY, *LIMITS, *box.flags))
        assert box.is_clean()


def test_a_tree_deeper_than_a_path_is_long(run_tree):
    run = run_tree({"a.c": "#include <sys/stat.h>\n#include <unistd.h>\nint main(void) {\n"
                           'for (int i = 3000; i--;) mkdir("deep", 0777), (void)!chdir("deep");'
                           "}\n"})
    assert "MiB of files" in run["a.c"]["reason"] and not list(run.folder.rglob("work"))


def test_a_target_sets_its_own_limit(run_tree, tmp_path):
    write_tree(tmp_path, {"targets/arm-hf/local.ini": "memory-limit = 150\n"})
    run = run_tree({"memory.c": EATER, "reserver.c": RESERVER}, target="arm-hf")
    assert "limit of 150 MiB of memory" in run["memory.c"]["reason"]
    assert run["reserver.c"]["status"] == "PASS"


def on_a_small_disk(folder, script):
    """Runs a shell script with a file system of 1 MiB on disk/, which only that script sees."""
    (folder / "disk").mkdir()
    return subprocess.run(
        ["unshare", "-Urm", "sh", "-c", f"mount -t tmpfs -o size=1m none disk && {script}"],
        cwd=folder, env={**os.environ, "B": str(PROGRAM)}, capture_output=True, text=True,
        timeout=120)


def test_a_cell_that_fills_the_disk_is_no_verdict(tmp_path):
    write_tree(tmp_path, {"cases/a.test": "RUN: head -c 3000000 /dev/zero >big\nXFAIL: *",
                          "cases/b.test": "RUN: echo >small"})
    process = on_a_small_disk(
        tmp_path, '"$B" run cases -t host -j1 -o disk/out; s=$?; cp -r disk/out out; exit $s')
    cells = json.loads((tmp_path / "out/results.json").read_text())["cells"]
    assert [cell["status"] for cell in cells] == ["UNRESOLVED", "PASS"] and process.returncode == 3
    assert "is full; make room" in process.stdout


@pytest.mark.parametrize("room", [0, 4, 16, 40, 100, 180, 230, 270, 330])
def test_a_full_disk_never_leaves_half_a_file(bringup, tmp_path, room):
    write_tree(tmp_path, {f"cases/{i}.test": f"RUN: seq 900; test {i} -lt 20" for i in range(30)})
    process = on_a_small_disk(tmp_path, f"""head -c {1024 - room}K /dev/zero >disk/filler
        "$B" run cases -t host -o disk/out; s=$?; cp -r disk/out out; exit $s""")
    assert process.returncode == 3 and "No space left on device" in process.stderr
    assert not list((tmp_path / "out").glob("*.part"))
    if (tmp_path / "out/results.json").exists():
        json.loads((tmp_path / "out/results.json").read_text())
    resumed = bringup("run", "cases", "-t", "host", "-o", "out", "--resume", cwd=tmp_path)
    assert "30 cells: 20 PASS, 10 FAIL" in resumed.stdout


def test_a_read_only_folder(tmp_path):
    write_tree(tmp_path, {"cases/a.test": "RUN: true"})
    process = on_a_small_disk(tmp_path, """"$B" run cases -t host -o disk/out >/dev/null &&
        mount -o remount,bind,ro disk && for out in disk/out disk/new; do
            "$B" run cases -t host -o $out; echo $?; done; cp disk/out/results.json .""")
    assert process.stdout == "2\n2\n" and process.stderr
    assert all("Read-only file system" in line and line.endswith("with -o")
               for line in process.stderr.splitlines())
    assert json.loads((tmp_path / "results.json").read_text())["cells"][0]["status"] == "PASS"


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    write_tree(tmp_path, {"cases/a.c": "int main(void) { return 0; }\n"})
    process = on_a_small_disk(tmp_path, """mount -o remount,bind,ro disk &&
        XDG_CACHE_HOME=$PWD/disk "$B" run cases -t host -o out""")
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.parametrize("name, text, message", [
    ("cases/a.test", "RUN: true\n" + "x" * (17 << 20), "limit of 16384 KiB"),
    ("cases/a.test", "RUN: true\n" * 10001, "more than 10000 directives"),
    ("cases/a.test", "RUN: true " + "x" * 70000, "cases/a.test:1:"),
    ("cases/a.test", "RUN: true\nXFAIL: " + "!" * 101 + "x", "100 levels of nesting"),
    ("cases/a.test", "RUN: true\nXFAIL: {{((a{250}){250}){250}}}", "cases/a.test:2:"),
    ("cases/a.test", "RUN: true\nXFAIL: *\nFAILS-WITH: ((a{250}){250}){250}", "cases/a.test:3:"),
    ("cases/a.test", "RUN: true\nXFAIL: *\nFAILS-WITH: " + "(" * 30000, "cases/a.test:3:"),
    ("targets/host/local.ini", "#" * (5 << 20), "limit of 4096 KiB"),
    ("targets/host/local.ini", "[native]\n" * 20001, "local.ini:20001:"),
    ("targets/host/local.ini", "[native]\ncflags = %{cflags} %{cflags}\n" * 40, "local.ini:"),
], ids=["case", "directives", "line", "nesting", "pattern", "fails-with", "groups", "ini",
        "entries", "expansion"])
def test_input_past_a_limit_is_refused(bringup, tmp_path, name, text, message):
    write_tree(tmp_path, {"cases/a.test": "RUN: true", name: text})
    process = bringup("run", "cases", "-t", "host", cwd=tmp_path, timeout=30)
    assert process.returncode == (3 if name.startswith("cases") else 2)
    assert message in process.stdout + process.stderr
