"""The build cache: a second run builds nothing, and a change to anything that matters rebuilds."""

import os
import subprocess

import pytest
from support import write_tree

COMPILER = '#!/bin/sh\ncase "$*" in *a.c*) echo >>{}/builds;; esac\nexec cc "$@"\n'
CASE = ("// RUN: %cc %s -I%S/Inputs/near -I%S/Inputs/far -L%S/Inputs -lvalue -o %t\n"
        "// RUN: %run %t; echo $? >>{}/runs\n"
        "#include <outer.h>\nint value(void);\nint main(void) {{ return value() + INNER + 0; }}\n")


class Project:
    def __init__(self, folder, run_cells):
        self.folder, self.run_cells = folder, run_cells
        write_tree(folder, {
            "cc": COMPILER.format(folder), "cases/a.c": CASE.format(folder), "builds": "",
            "targets/mine/target.ini": "like = host\ncc = %{dir}/../../cc\n",
            "cases/Inputs/far/outer.h": '#include "in ner.h"\n', "cases/Inputs/near/.keep": "",
            "cases/Inputs/far/in ner.h": "#ifndef INNER\n#define INNER 1\n#endif\n"})
        (folder / "cc").chmod(0o755)
        self.library(10)

    def library(self, value):
        subprocess.run("cc -xc - -c -o v.o && ar rc libvalue.a v.o", shell=True, check=True,
                       input=f"int value(void) {{ return {value}; }}", text=True, timeout=60,
                       cwd=self.folder / "cases/Inputs")

    def edit(self, name, old, new):
        path = self.folder / name
        before = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def run(self, *flags, first_in_path="/nowhere"):
        """How many builds there have been, and what the program has just returned."""
        self.run_cells("cases", "-t", "mine", *flags, cwd=self.folder,
                       env={**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache"),
                            "PATH": f"{first_in_path}:{os.environ['PATH']}"})
        return (len((self.folder / "builds").read_text()),
                int((self.folder / "runs").read_text().split()[-1]))


@pytest.fixture
def project(tmp_path, run_cells):
    made = Project(tmp_path, run_cells)
    assert made.run() == (1, 11)
    return made


def test_a_change_of_path_rebuilds_only_if_it_leads_to_other_programs(project):
    tools = write_tree(project.folder / "tools", {
        "unrelated": "", "as.new": '#!/bin/sh\nexec /usr/bin/as "$@"\n',
        "cc.new": '#!/bin/sh\nexec /usr/bin/cc -DINNER=3 "$@"\n'})
    assert project.run(first_in_path=tools) == (1, 11)
    (tools / "as.new").rename(tools / "as").chmod(0o755)
    assert project.run(first_in_path=tools) == (2, 11)
    (tools / "cc.new").rename(tools / "cc").chmod(0o755)
    assert project.run(first_in_path=tools) == (3, 13)
    assert project.run() == (4, 11)


@pytest.mark.parametrize("test", ['echo "$PATH" | grep -q /two', "env | grep -q /two",
                                  "set | grep -q /two", "${0%/*}/asks"])
def test_a_compiler_that_reads_path_itself_depends_on_all_of_it(project, test):
    subprocess.run(["cc", "-w", "-xc", "-", "-o", project.folder / "asks"], check=True, timeout=60,
                   input=b'#include <stdlib.h>\nint main() { return getenv("PATH")[1] != 116; }')
    project.edit("cc", "exec cc", f'if {test}; then set -- -DINNER=2 "$@"; fi; exec cc')
    # Builds are not counted, since one with a pipeline is now and then run again unwatched.
    assert project.run(first_in_path="/one")[1] == 11
    assert project.run(first_in_path="/two")[1] == 12


def test_the_second_run_runs_and_does_not_build(project):
    assert project.run() == (1, 11)
    assert (project.folder / "runs").read_text() == "11\n11\n"
    assert project.run("--no-cache") == (2, 11)


@pytest.mark.parametrize("change, flags, result", [
    (lambda p: p.edit("cases/a.c", "+ 0", "+ 5"), [], 16),
    (lambda p: p.edit("cases/Inputs/far/in ner.h", " 1", " 2"), [], 12),
    (lambda p: write_tree(p.folder, {"cases/Inputs/near/outer.h": "#define INNER 3"}), [], 13),
    (lambda p: None, ["--cflags", "-DINNER=4"], 14),
    (lambda p: p.edit("cc", "exec cc", "exec cc -DINNER=7"), [], 17),
    (lambda p: p.library(20), [], 21),
], ids=["source", "header", "hiding-header", "flags", "compiler", "library"])
def test_a_change_rebuilds(project, change, flags, result):
    change(project)
    assert project.run(*flags) == (2, result)


def test_its_size_is_bounded(project):
    for value in range(4):
        project.run("--cflags", f"-DINNER={value}", "--cache-size", "0.06")
    kept = list((project.folder / "cache/bringup/builds").iterdir())
    assert kept and sum(path.stat().st_size for path in kept) <= 0.06 * 2 ** 20


def test_warnings_are_never_lost(run_tree):
    case = {"a.c": "// RUN: %cc %s -o %t 2>&1 | grep careful\n#warning careful\nint main() {}\n"}
    assert [run_tree(case).returncode for _ in range(2)] == [0, 0]


def test_a_portable_build_is_made_once_for_all_targets(run_tree, tmp_path):
    write_tree(tmp_path, {
        "runtimes/toy/runtime.ini": "extensions = .toy\nportable-build = yes\n"
                                    "compile = sh %{dir}/build %{sources} %{output}\n"
                                    "exec = grep hello %{program}\n",
        "runtimes/toy/build": f'echo >>{tmp_path}/builds; cp "$1" "$2"\n'})
    run = run_tree({"a.toy": "hello"}, "-j", 3, target="host,arm-hf,ppc64")
    assert run.returncode == 0 and (tmp_path / "builds").read_text() == "\n"


def shell(folder, command):
    subprocess.run(command, shell=True, check=True, cwd=folder, timeout=120)


RETURNS = "int main(void) { return VALUE; }\n"
CALLS = "int value(void);\nint main(void) { return value(); }\n"
OBJECT = "echo 'int value(void) {{ return {}; }}' | cc -xc - -c -o {}"
# Each is the case's flags, its code, what makes it return 0, and what then makes it return 1.
HIDDEN_INPUTS = {
    "behind-a-wrapper": ("", RETURNS, "echo 'exec cc -DVALUE=0 \"$@\"' > real-cc",
                         "sed -i s/=0/=1/ real-cc"),
    "thin-archive": ("%S/thin.a", CALLS, OBJECT.format(0, "v.o") + " && ar rcT thin.a v.o",
                     OBJECT.format(1, "v.o")),
    "linker-response-file": ("-Wl,@%S/list", CALLS,
                             f"{OBJECT.format(0, '0.o')} && {OBJECT.format(1, '1.o')} && "
                             "echo $PWD/0.o > list", "echo $PWD/1.o > list"),
    "precompiled-header": ("", '#include "p.h"\n' + RETURNS,
                           "echo '#define VALUE 0' > p.h",
                           "echo '#define VALUE 1' > q.h && cc -g -pthread -O1 q.h -o p.h.gch"),
    "has-include": ("", '#include "p.h"\n' + RETURNS,
                    "printf '#if __has_include(\"new.h\")\\n#define VALUE 1\\n#else\\n"
                    "#define VALUE 0\\n#endif\\n' > p.h", "touch new.h"),
    "beside-a-header": ("-I%S/far", '#include "near/p.h"\n' + RETURNS,
                        "mkdir near far && echo '#include \"v.h\"' > near/p.h && "
                        "echo '#define VALUE 0' > far/v.h", "echo '#define VALUE 1' > near/v.h"),
    "cpath": ("", "#include <v.h>\n" + RETURNS,
              "mkdir near far && echo '#define VALUE 0' > far/v.h && "
              "echo \"CPATH=$PWD/near:$PWD/far exec cc \\\"\\$@\\\"\" > real-cc",
              "echo '#define VALUE 1' > near/v.h"),
    "symbolic-link": ("", '#include "v.h"\n' + RETURNS,
                      "echo '#define VALUE 0' > 0.h && echo '#define VALUE 1' > 1.h && "
                      "ln -s 0.h v.h", "ln -sf 1.h v.h"),
    "listed-folder": ("", RETURNS, "mkdir d && echo \"exec cc -DVALUE=\\$(ls $PWD/d | wc -l) "
                      "\\\"\\$@\\\"\" > real-cc", "touch d/new"),
}


@pytest.fixture
def twice(tmp_path, run_cells):
    """Runs cases/ with a cache of its own, and gives its one cell of that runtime."""
    def run(*flags, runtime="c"):
        done = run_cells("cases", *flags, cwd=tmp_path,
                         env={**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")})
        (cell,) = [cell for cell in done.cells if cell["runtime"] == runtime]
        return cell
    return run


def entries(folder):
    return sorted((folder / "cache/bringup/builds").glob("*.build"))


def was_fetched(folder, run):
    """A build that is made again replaces its entry, and one that is fetched does not."""
    before = [path.stat().st_ino for path in entries(folder)]
    assert run()["status"] == "PASS"
    return before and before == [path.stat().st_ino for path in entries(folder)]


@pytest.mark.parametrize("name", HIDDEN_INPUTS)
def test_an_input_that_no_flag_names(name, tmp_path, twice):
    flags, code, before, after = HIDDEN_INPUTS[name]
    write_tree(tmp_path, {
        "cases/a.c": f"// RUN: %cc %s {flags} -o %t && %run %t\n{code}",
        "cases/real-cc": 'exec cc "$@"\n', "wrapper": f'exec sh {tmp_path}/cases/real-cc "$@"\n',
        "targets/mine/target.ini": "like = host\ncc = sh %{dir}/../../wrapper\n"})
    shell(tmp_path / "cases", before)
    assert twice("-t", "mine")["status"] == "PASS"
    assert was_fetched(tmp_path, lambda: twice("-t", "mine"))
    shell(tmp_path / "cases", after)
    assert twice("-t", "mine")["reason"] == "RUN at line 1 failed (exit status 1)"


LIBRARY = ("echo 'public class B {{ public const int V = {}; }}' > B.txt && "
           "mcs -t:library B.txt -out:B.dll")


@pytest.mark.parametrize("flags", ["-r:%S/A.dll,%S/B.dll", "-lib:%S -r:B.dll", "@%S/list"])
def test_an_assembly_that_mcs_finds(flags, tmp_path, twice):
    write_tree(tmp_path / "cases", {
        "a.cs": f"// RUN: %compile {flags} && %exec\nclass P {{ static int Main() => B.V; }}\n",
        "list": f"-r:{tmp_path}/cases/B.dll\n", "A.txt": "public class A {}"})
    shell(tmp_path / "cases", "mcs -t:library A.txt -out:A.dll && " + LIBRARY.format(0))
    assert twice("-t", "host", runtime="mono")["status"] == "PASS"
    assert was_fetched(tmp_path, lambda: twice("-t", "host", runtime="mono"))
    shell(tmp_path / "cases", LIBRARY.format(1))
    assert twice("-t", "host", runtime="mono")["status"] == "FAIL"


def test_a_runtimes_own_compiler(tmp_path, twice):
    write_tree(tmp_path, {
        "runtimes/toy/runtime.ini": "extensions = .toy\nportable-build = yes\n"
                                    "compile = sh %{root}/compile %{output}\n"
                                    "exec = %run sh %{program}\n",
        "own/compile": '. "${0%/*}/back-end"\n', "own/back-end": 'echo "exit 0" > "$1"\n',
        "cases/a.toy": ""})

    def run():
        return twice("-t", "host", "--runtime-root", "toy=own", runtime="toy")
    assert run()["status"] == "PASS" and was_fetched(tmp_path, run)
    write_tree(tmp_path, {"own/back-end": 'echo "exit 1" > "$1"\n'})
    assert run()["status"] == "FAIL"


def test_what_a_killed_mono_left_does_not_cost_a_build(tmp_path, twice):
    # No process has so high a number.
    left = f"/dev/shm/mono.{(1 << 22) + os.getpid()}"
    write_tree(tmp_path / "cases", {"a.cs": f"// RUN: touch {left}; %compile; rm -f {left}\n"
                                            "class P { static void Main() {} }"})
    assert twice("-t", "host", runtime="mono")["status"] == "PASS"
    assert was_fetched(tmp_path, lambda: twice("-t", "host", runtime="mono"))


@pytest.mark.parametrize("name, runtime, text", [
    ("a.cs", "mono", "// RUN: %compile -debug -o a.exe && test -s a.exe.mdb\n"
                     "class P { static void Main() {} }"),
    ("a.c", "c", "// RUN: %cc -fstack-usage -c %s && test -s a.su -a -s a.o\nint main() {}")])
def test_all_that_it_wrote_comes_back(name, runtime, text, tmp_path, twice):
    write_tree(tmp_path / "cases", {name: text})
    assert twice("-t", "host", runtime=runtime)["status"] == "PASS"
    assert was_fetched(tmp_path, lambda: twice("-t", "host", runtime=runtime))


@pytest.mark.parametrize("damage", [lambda data: data[:len(data) // 2], lambda data: b"",
                                    lambda data: data[:-900] + bytes(800) + data[-100:]])
def test_a_damaged_entry_is_built_again(project, damage):
    (entry,) = entries(project.folder)
    entry.write_bytes(damage(entry.read_bytes()))
    assert project.run() == (2, 11)
    assert project.run() == (2, 11)


@pytest.mark.parametrize("script, code", [
    ("echo 'int main() {}' | %cc -xc - -o %t", ""),
    ("%cc -xc <(echo 'int main() {}') -o %t", ""),
    ("%cc %s -o %t", "char now[] = __TIME__; int main() {}"),
    ("%cc %s -DNOW=__TIME__ -o %t", "char now[] = NOW; int main() {}"),
    ("%cc %s @%S/flags -o %t", "char now[] = NOW; int main() {}"),
    ("%cc %s -o %t", "#define NOW(a, b) a##b\nchar now[] = NOW(__DA, TE__); int main() {}"),
    ("%cc %s -o %S/elsewhere", "int main() {}"),
    ("%cc --coverage %s -o %t", "int main() {}"),
], ids=["input", "pipe", "time", "time-in-a-flag", "time-in-a-response-file", "pasted-time",
        "outside", "own-path"])
def test_what_cannot_be_known_is_not_kept(script, code, tmp_path, twice):
    write_tree(tmp_path / "cases", {"a.c": f"// RUN: {script}\n{code}\n",
                                    "flags": "-DNOW=__TIME'STAMP'__"})
    assert twice("-t", "host")["status"] == "PASS"
    assert not entries(tmp_path)


def test_the_two_streams_stay_apart(run_tree):
    case = {"a.c": "// RUN: %cc -E %s >out 2>errors && grep kept out && grep careful errors && "
                   "not grep kept errors\n#warning careful\nint kept;\n"}
    assert [run_tree(case).returncode for _ in range(2)] == [0, 0]


def test_a_listed_folder_above_the_runs_own(tmp_path, twice):
    added = tmp_path.parent / "added-later"
    write_tree(tmp_path, {
        "cases/a.c": "int main(void) { return 0; }\n",
        "wrapper": f'for f in {added.parent}/*-later; do test -e "$f" && exit 1; done; cc "$@"\n',
        "targets/mine/target.ini": f"like = host\ncc = sh {tmp_path}/wrapper\n"})
    assert twice("-t", "mine")["status"] == "PASS"
    added.touch()
    assert twice("-t", "mine")["status"] == "FAIL"


WRAPPER = """#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>
static void tick(int number) {}
int main(int count, char **words) { %s; return execvp("cc", (words[0] = "cc", words)); }
"""
PRIVILEGED = WRAPPER % "if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0)) return 1"
TICKING = WRAPPER % """
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, 0);
    for (int i = 0; i < 20000; i++) if (access("/usr", F_OK)) return 1;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, 0)"""
# Each is a program, its mode, and a compiler's script that works only if nothing watches it.
UNWATCHABLE = {
    "set-uid": (PRIVILEGED, "u+s", 'mkdir "$TMPDIR/once" && exec "${0%/*}/program" "$@"'),
    "set-gid": (PRIVILEGED, "g+s", 'exec "${0%/*}/program" "$@"'),
    "interrupted": (TICKING, "u+x", 'exec "${0%/*}/program" "$@"'),
    "traced": (TICKING, "u+x", 'proot -b "$0:/usr/bin/env" grep -q proot /usr/bin/env && cc "$@"'),
}


@pytest.mark.parametrize("name", UNWATCHABLE)
def test_watching_does_not_break_a_build(name, tmp_path, twice):
    program, mode, script = UNWATCHABLE[name]
    write_tree(tmp_path, {"cases/a.c": "int main(void) { return 0; }\n", "program.c": program,
                          "wrapper": script + "\n",
                          "targets/mine/target.ini": f"like = host\ncc = sh {tmp_path}/wrapper\n"})
    shell(tmp_path, f"cc -w program.c -o program && chmod {mode} program")
    assert twice("-t", "mine")["status"] == "PASS"


def test_a_stream_that_is_opened_again_keeps_its_lines(tmp_path, twice):
    write_tree(tmp_path, {
        "cases/a.c": "// RUN: %cc %s -o %t 2>&1 | grep first\nint main(void) { return 0; }\n",
        "wrapper": 'echo first >&2; echo second >/dev/stderr; exec cc "$@"\n',
        "targets/mine/target.ini": f"like = host\ncc = sh {tmp_path}/wrapper\n"})
    assert twice("-t", "mine")["status"] == "PASS"
