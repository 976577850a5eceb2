"""A failed case is run again with one thing changed; like failures are diagnosed once."""

import pytest
from faults import FAULTS
from support import ROOT, set_up, write_tree

FIXTURES = ROOT / "tests/fixtures/faults"
TARGETS = sorted({target for _, target, _, _ in FAULTS} | {"linux-x86"})
NULL_READ = "int main(void) { static int *volatile none; return *none + %d; }\n"


@pytest.fixture(scope="module", autouse=True)
def targets():
    set_up(*TARGETS, "-r", "c")


@pytest.fixture
def run_fault(run_cells, tmp_path):
    def run(name, target, *arguments):
        write_tree(tmp_path, {f"cases/{name}.c": (FIXTURES / f"{name}.c").read_text()})
        return run_cells("cases", "-t", target, *arguments, cwd=tmp_path)
    return run


@pytest.mark.parametrize("name, target, cause, certainty", FAULTS)
def test_cause(run_fault, name, target, cause, certainty):
    run = run_fault(name, target)
    cell = run[f"{name}.c"]
    found = cell.get("cause", {})
    if certainty == "suspect":
        assert not found, run.stdout
        found = cell["suspects"][0] | {"certainty": "suspect"}
    assert (found.get("id"), found.get("certainty")) == (cause, certainty), run.stdout
    assert ("the program's own bug" in run.stdout) == name.startswith("own-"), run.stdout
    for number, line in enumerate((FIXTURES / f"{name}.c").read_text().splitlines(), 1):
        if line.endswith("// here"):
            assert f"{name}.c:{number}" in found["evidence"][0], run.stdout


def test_what_was_tried_is_shown(run_fault):
    run = run_fault("end-of-file", "arm-hf")
    tried = {each["change"]: each["outcome"] for each in run["end-of-file.c"]["experiments"]}
    assert tried["on host"] == tried["built with -fsigned-char"] == "passed"
    assert "passes: on host; built with -fsigned-char" in run.stdout
    assert "-fsigned-char" in (run.folder / "junit.xml").read_text()


def test_a_suspect_has_the_step_that_would_settle_it(run_fault):
    run = run_fault("own-optional-library", "arm-hf")
    suspect, = run["own-optional-library.c"]["suspects"]
    assert suspect["id"] == "library-link-missing" and suspect["settle"] in run.stdout


def test_the_interpreter_cures_a_miscompile(run_tree):
    run = run_tree({"a.cs": """using System.Runtime.CompilerServices;
class P {
    [MethodImpl(MethodImplOptions.NoInlining)] static long F(long a) { return a * -2147483648L; }
    static int Main() { return F(3) < 0 ? 0 : 1; }
}"""})
    assert (run["a.cs"]["cause"]["id"], run["a.cs"]["cause"]["certainty"]) == (
        "miscompiled", "proven")


def test_a_user_adds_an_experiment(bringup, run_tree, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "[Experiment wide]\r\nCflags = -DWIDE\r\n"
                          "cause = word-size\r\nchange = built wide\r\n"})
    run = run_tree({"a.c": "int main(void) {\n#if !defined WIDE && defined __x86_64__\nreturn 1;\n"
                    "#endif\n}\n"})
    assert run["a.c"]["cause"]["evidence"] == ["built wide, it passes"]
    write_tree(tmp_path, {"targets/host/local.ini": "[experiment wide]\ncflag = -DWIDE\n"})
    done = bringup("run", "cases", "-t", "host", cwd=tmp_path)
    assert done.returncode == 2 and "local.ini:2:1: an experiment has no key 'cflag'" in done.stderr


def test_a_pass_by_chance_proves_nothing(run_tree, tmp_path):
    """It fails twice, and passes from then on whatever is changed."""
    run = run_tree({"a.test": "RUN: echo 'int main(int count) { return count < 4; }' >a.c\n"
                    f"RUN: %cc -w a.c -o %t && echo x >>{tmp_path}/runs\n"
                    f"RUN: %run %t $(cat {tmp_path}/runs)\n"})
    assert run["a.test"]["experiments"] and "cause" not in run["a.test"], run.stdout


def test_no_explain_runs_nothing_twice(run_tree, tmp_path):
    run = run_tree({"a.test": f"RUN: echo x >>{tmp_path}/runs; %run /bin/false\n"}, "--no-explain")
    assert (tmp_path / "runs").read_text() == "x\n" and "experiments" not in run["a.test"]


def test_the_budget_is_a_number_of_runs(run_tree, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "[target]\nexperiment-runs = 3\n"})
    run = run_tree({"a.test": f"RUN: echo >>{tmp_path}/runs; %run /bin/false\n"})
    assert len((tmp_path / "runs").read_text()) == 2 + 3 and "for want of runs" in run.stdout


def test_a_coin_gets_no_cause_and_is_called_flaky(run_tree):
    toss = ('#include <stdio.h>\n#include <sys/random.h>\nint main(void) { char coin; '
            'getrandom(&coin, 1, 0); return coin & 1 && puts("toss %d"); }\n')
    run = run_tree({f"{number}.c": toss % number for number in range(24)})
    failed = [cell for cell in run.cells if cell["status"] == "FAIL"]
    assert failed and not [cell for cell in failed if "cause" in cell]
    flaky = [cell["flaky"] for cell in failed if "flaky" in cell]
    assert len(flaky) >= len(failed) - 1 and "it is flaky: unchanged, it failed" in run.stdout
    assert all(0 < rate["failures"] < rate["runs"] and rate["runs"] >= 20 for rate in flaky)


def test_a_denied_protection(run_tree, tmp_path):
    """A filter of seccomp's denies what PaX would."""
    write_tree(tmp_path, {"deny.c": (FIXTURES / "deny.c").read_text(), "targets/strict/target.ini":
                          f"[target]\nlike = host\nlibs = {tmp_path}/deny.c\n"})
    program = ("#include <stdio.h>\n#include <sys/mman.h>\nint main(void) {\n"
               "char *page = mmap(0, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
               "%s\n}")
    run = run_tree({
        "commit.c": program % "mprotect(page, 1 << 20, PROT_READ | PROT_WRITE); *page = 1;",
        "code.c": program % 'if (mprotect(page, 1 << 20, 7)) return perror("no room"), 1;'},
        target="strict")
    assert {cell["case"]: cell["cause"]["id"] for cell in run.cells} == {
        "commit.c": "system-call-refused", "code.c": "writable-code-refused"}, run.stdout


def test_a_trait_of_the_target_is_offered_with_its_remedy(run_tree):
    program = ("#ifdef __i386__\n#define OFF 4\n#else\n#define OFF 0\n#endif\n"
               "int main(void) { volatile double real = OFF; return real != 0; }\n")
    suspect, = run_tree({"a.c": program}, target="linux-x86")["a.c"]["suspects"][:1]
    assert suspect["id"] == "target-trait" and "aligned to 4" in suspect["summary"]
    assert suspect["fix"]


@pytest.mark.parametrize("first", ["null", "sign", "word"])
def test_failures_at_one_place_keep_their_own_causes(run_tree, first):
    conditions = {"null": "zero", "sign": "(char)(zero - 1) < 0",
                  "word": "sizeof(long) + zero == 8"}
    program = ("__attribute__((noipa)) int get(int *at) { return *at; }\n"
               "int main(void) { static volatile int zero; static int fine; "
               "return get(%s ? &fine : 0); }\n")
    names = {kind: f"{int(kind != first)}-{kind}.c" for kind in conditions}
    run = run_tree({names[kind]: program % conditions[kind] for kind in conditions}, "-j1",
                   target="arm-hf")
    assert [run[names[kind]]["cause"]["id"] for kind in conditions] == [
        "null-dereference", "char-sign", "null-dereference"]
    assert run[names["word"]]["suspects"][0]["id"] == "word-size"
    assert not any("like" in cell for cell in run.cells)


def test_like_failures_are_diagnosed_once(run_tree, tmp_path):
    cases = {f"null-{number}.c": NULL_READ % number for number in range(1, 6)}
    for name in "end-of-file.c", "wide-shift.c", "own-optional-library.c":
        cases[name] = (FIXTURES / name).read_text()
    run = run_tree(cases, target="arm-hf")
    shared = {cell["case"]: cell["like"] for cell in run.cells if "like" in cell}
    assert len(shared) == 4 and all(name.startswith("null-") for name in shared)
    assert all(run[name]["cause"]["id"] == "null-dereference" for name in shared)
    assert run.stdout.count("[null-dereference]") == 1 and "4 more failed in the same" in run.stdout


@pytest.mark.parametrize("entry", ["cause = stack-overflow", "cause = SIGSEGV"])
def test_a_known_failure_that_names_the_symptom_still_matches(run_fault, tmp_path, entry):
    write_tree(tmp_path, {"targets/arm64/known-failures.ini":
                          f"[case small-altstack.c]\n{entry}\nreason = ours\n"})
    assert run_fault("small-altstack", "arm64")["small-altstack.c"]["status"] == "XFAIL"


def test_a_split_between_two_cpus_is_no_suspect(run_tree):
    run = run_tree({"a.c": "#if !defined __x86_64__ && !defined __powerpc64__\n#error\n#endif\n"
                    "int main(void) {\n#ifdef __powerpc64__\nreturn 1;\n#endif\n}\n"},
                   target="ppc64le")
    assert not {"cause", "suspects"} & set(run["a.c"]), run.stdout


def test_an_impossible_size_is_not_blamed_on_the_system(run_tree):
    run = run_tree({"a.c": "#include <stdlib.h>\nint main(void) {\n"
                    "volatile union { char bytes[8]; long size; } header = {{1}};\n"
                    "void *volatile memory = malloc(header.size); return !memory; }\n"},
                   target="s390x")
    assert "system-call-refused" not in run.stdout and "[byte-order]" in run.stdout, run.stdout


def test_arm_code_written_over_thumb_code(run_tree):
    run = run_tree({"a.c": "__attribute__((naked, aligned(4))) void patched(void) {\n"
                    '__asm__(".word 0xe51ff004, 0"); }\nint main(void) { patched(); }\n'},
                   target="arm-hf")
    assert run["a.c"]["suspects"][0]["id"] == "thumb-state", run.stdout


def test_what_only_an_interpreter_does_proves_no_miscompile(run_tree):
    run = run_tree({"a.lua": """collectgarbage("stop")
local before, sum = collectgarbage("count"), 0
for i = 1, 1e4 do local box = {i}; sum = sum + box[1] end
os.exit(collectgarbage("count") - before > 300 and 0 or 1)"""})
    assert "cause" not in run["a.lua"] and run["a.lua"]["suspects"][0]["id"] == "miscompiled"


@pytest.mark.parametrize("program", [
    """#include <pthread.h>
static pthread_key_t key;
static void end(void *cell) { if (!pthread_getspecific(key)) **(int **)cell = 0; }
static void *work(void *cell) { pthread_setspecific(key, cell); return 0; }
int main(void) { static int *none; pthread_t thread; pthread_key_create(&key, end);
    pthread_create(&thread, 0, work, &none); return pthread_join(thread, 0); }""",
    """#include <stdio.h>
#include <unistd.h>
int main(void) { const char *path = sizeof(long) == 8 ? "/dev/null" : "/no/such";
    if (access(path, R_OK)) return perror(path), 1; }"""], ids=["own-key", "missing-file"])
def test_an_ordinary_mistake_is_not_the_ports(run_tree, program):
    cause = run_tree({"a.c": program}, target="arm-hf")["a.c"].get("cause", {})
    assert cause.get("certainty", "symptom") == "symptom", cause
