"""--interrupt finds a window of one instruction, and says so only where that is what it found."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from support import CACHE, ROOT, Run, bringup, set_up, write_tree

FRAMES = ROOT / "tests/fixtures/interrupt/frames.c"
MODES = ["sound", "generated", "generated-in-thread", "compiled", "masked", "ignoring", "fussy"]


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    set_up("arm64", "-r", "c")
    tree = write_tree(tmp_path_factory.mktemp("frames"), {
        f"cases/{mode}.test": f"RUN: %cc -O0 {FRAMES} -o %t && %run %t {mode}\n" for mode in MODES})
    assert bringup("run", "cases", "-t", "arm64", cwd=tree).returncode == 0
    run = Run(bringup("run", "cases", "-t", "arm64", "--interrupt", "-o", "out", cwd=tree),
              tree / "out")
    run.tree = tree
    return run


def assert_narrowed(cell, instruction):
    assert cell["status"] == "FAIL", cell
    assert (cell["cause"]["id"], cell["cause"]["certainty"]) == ("unsafe-interruption", "proven")
    assert re.search(f"just after `{instruction}`", cell["reason"]), cell["reason"]


def test_a_sound_program_passes_and_says_how_much_was_hit(frames):
    cell = frames["sound.test"]
    hits, = cell["interruptions"]
    assert cell["status"] == "PASS" and hits["hit"] == hits["instructions"] > 400
    assert 0 < hits["edges_hit"] < hits["hit"] - 250
    assert re.search(r"signal: \d+ of the \d+ instructions that ran", frames.stdout)


def test_a_window_in_generated_code_is_traced_to_the_line_that_emitted_it(frames):
    cell = frames["generated.test"]
    assert_narrowed(cell, "add sp, sp, #1, lsl #12")
    line = FRAMES.read_text().split("/* the origin */")[0].count("\n") + 1
    assert (cell["origins"][0]["function"], cell["origins"][0]["line"]) == ("emit_careless", line)


@pytest.mark.parametrize("mode", ["generated-in-thread", "compiled"])
def test_it_repeats_on_demand(frames, mode):
    words = shlex.split(frames[f"{mode}.test"]["repeat"])[1:]
    assert re.fullmatch("signal:[0-9a-f]+", words[-1])
    again = Run(bringup(*words, "--no-explain", "-o", "again", cwd=frames.tree),
                frames.tree / "again")
    assert_narrowed(again.cells[0], "add sp, sp, .*")
    assert again.cells[0]["interruptions"][0]["hit"] == 1
    words[-1] = "signal:ffffff"
    assert bringup(*words, cwd=frames.tree).returncode == 3


def test_a_window_in_the_programs_own_code_is_named(frames):
    assert "at compiled+0xc" in frames["compiled.test"]["reason"]


@pytest.mark.parametrize("mode, says", [("masked", "it hit only"), ("ignoring", "for itself")])
def test_too_few_hits_are_no_pass(frames, mode, says):
    cell = frames[f"{mode}.test"]
    assert cell["status"] == "UNRESOLVED" and says in cell["reason"]


def test_no_instruction_is_blamed_for_what_fails_anywhere(frames, run_tree, tmp_path):
    write_tree(tmp_path, {"runtimes/c/local.ini": "[event own]\nsignal = SIGUSR1\nfunctions = *\n"})
    anywhere = run_tree({"a.test": f"RUN: %cc -O0 {FRAMES} -o %t && %run %t anywhere\n"},
                        "--interrupt-at", "own", target="arm64")["a.test"]
    fussy = frames["fussy.test"]
    assert anywhere["status"] == "FAIL" and "origins" not in anywhere
    assert "not at this instruction" in anywhere["cause"]["fix"]
    assert fussy["status"] == "UNRESOLVED" and "even where none lands" in fussy["reason"]


def test_the_audit_sees_a_large_frame_that_is_freed_early(frames):
    done = bringup("run", "cases/generated.test", "-t", "arm64", "--audit", cwd=frames.tree)
    assert "4088 bytes below the stack pointer" in done.stdout


def test_exec_also_compares_what_is_printed(tmp_path):
    subprocess.run(["aarch64-linux-gnu-gcc", "-g", FRAMES, "-o", "frames"], cwd=tmp_path,
                   check=True, timeout=60)
    done = bringup("exec", "--interrupt", "./frames", "generated-quietly", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "1\n")
    assert "printed something else" in done.stderr and "[unsafe-interruption]" in done.stderr
    assert bringup("exec", "--interrupt", "./frames", "sound", cwd=tmp_path).returncode == 0


def test_a_collection_finds_a_root_that_is_hidden_for_one_instruction(run_tree):
    case = (ROOT / "cases/gc/roots-in-flight.c").read_text()
    case = re.sub(r".*NEEDS.*\n", "", case).replace("Inputs/", f"{ROOT}/cases/gc/Inputs/")
    store = "    emit_store(&code, root, base, 0);\n"
    hiding = ("    static uintptr_t unscanned;\n"
              "    emit_constant(&code, base, (uintptr_t)&unscanned);\n"
              "    emit_store(&code, root, base, 0);\n    emit_constant(&code, root, 0);\n"
              "    emit_load(&code, root, base, 0);\n"
              "    emit_constant(&code, base, (uintptr_t)slot);\n")
    run = run_tree({"sound.c": case, "hiding.c": case.replace(store, hiding + store)},
                   "--interrupt-at", "collection", target="arm64")
    assert run["sound.c"]["status"] == "PASS"
    assert run["sound.c"]["interruptions"][0]["hit"] > 300
    assert_narrowed(run["hiding.c"], r"mov[zk]? x\d+, #0.*")


def test_no_other_signal_is_taken_for_the_collectors(run_tree):
    source = FRAMES.with_name("stopping.c")
    run = run_tree({f"{mode}.test": f"RUN: %cc -O1 {source} -o %t && %run %t {mode}\n"
                    for mode in ("scheduler", "timer", "slow", "decoy")},
                   "--interrupt-at", "collection", target="arm64")
    for mode in "scheduler", "timer", "slow":
        assert_narrowed(run[f"{mode}.test"], r"add x10, x10, x\d+")
    assert run["decoy.test"]["status"] == "UNRESOLVED"
    assert "sent another signal before" in run["decoy.test"]["reason"]


def test_a_lane_that_cannot_be_interrupted_is_no_pass(run_cells):
    for flags, says in ((["boot/hello.pl", "-t", "host"], "no [event]"),
                        (["boot/output.c", "-t", "netbsd-x86"], "needs qemu-user")):
        run = run_cells(*flags, "--interrupt")
        assert run.returncode == 3 and says in run[flags[0]]["reason"]


def test_what_comes_of_a_rung_holds_back_no_other_case(run_tree):
    run = run_tree({"low.test": "RUN: true\n",
                    "high.c": "// NEEDS: low.test\nint main(void) { return 0; }\n"},
                   "--interrupt", target="arm64")
    assert run.statuses() == {"low.test": "UNRESOLVED", "high.c": "PASS"}


@pytest.mark.parametrize("section, says", [
    ("signal = SIGNOSUCH", "needs a signal's name"), ("times = 0", "whole number"),
    ("colects = yes", "did you mean 'collects'"), ("functions = *", "either a 'signal'")])
def test_a_bad_event_is_an_error_with_its_place(tmp_path, section, says):
    write_tree(tmp_path, {"runtimes/c/local.ini": f"[event mine]\n{section}\n"})
    done = bringup("run", "boot/output.c", "-t", "arm64", "--interrupt", cwd=tmp_path)
    assert done.returncode in (2, 3) and says in done.stderr
    assert re.search(r"runtimes/c/local.ini:[12]:", done.stderr)


def sweep(folder, target, runtime, *flags):
    set_up(target, "-r", runtime, *flags[-2:] * ("--debian-suite" in flags))
    return Run(bringup("codegen", "-t", target, "-r", runtime, *flags, "-o", "out", cwd=folder),
               folder / "out")


def test_a_sweep_counts_its_hits_and_needs_enough(tmp_path):
    run = sweep(tmp_path, "arm64", "c", "--kind", "switch", "--interrupt")
    assert run.returncode == 0 and run["codegen/interrupt"]["interruptions"][0]["hit"] > 1000
    write_tree(tmp_path, {"runtimes/c/local.ini":
                          "[event signal]\nsignal = SIGWINCH\nfunctions = *\n"})
    run = sweep(tmp_path, "arm64", "c", "--kind", "switch", "--interrupt")
    assert run.returncode == 3 and "never ready" in run["codegen/interrupt"]["reason"]


# It leaves the fault out of the first reproducer that is written, as an event's miss would.
SPARES_ONCE = r"""
code="mov x9, 7; str x9, [sp, -16]; ldr x9, [sp, -16]; cmp x9, 7; b.eq 1f; udf 0; 1:"
for word; do
    case $word in */reproducers/*.c)
        [ -e "$0.first" ] || stat -c %y "$word" >"$0.first"
        [ "$(stat -c %y "$word")" != "$(cat "$0.first")" ] || code=
    esac
done
exec aarch64-linux-gnu-gcc -DFAULT="__asm__ volatile(\"$code\" ::: \"x9\", \"cc\");" "$@"
"""


def test_a_reproducer_that_passes_by_chance_is_tried_again(tmp_path):
    folder = shutil.copytree(ROOT / "runtimes/c", tmp_path / "runtimes/c")
    language = folder / "codegen/language.ini"
    language.write_text(language.read_text().replace("${body}", "FAULT ${body}", 1))
    write_tree(tmp_path, {"cc": SPARES_ONCE,
                          "targets/arm64/local.ini": f"[target]\ncc = sh {tmp_path}/cc\n"})
    run = sweep(tmp_path, "arm64", "c", "--kind", "switch", "--interrupt", "--no-cache", "-j1")
    assert (tmp_path / "cc.first").exists() and run.returncode == 1
    assert any("reproducer" in cell for cell in run.cells) and "alone it passes" not in run.stdout


def test_an_events_library_is_preloaded_from_any_cache(tmp_path):
    cache = tmp_path / "a b,c" / "bringup"
    (cache / "plugin").mkdir(parents=True)
    set_up("arm64", "-r", "c")
    for part in "unpacked", "plugin/qemu", "plugin/qemu.done":
        (cache / part).symlink_to(CACHE / part)
    process = bringup("codegen", "-t", "arm64", "-r", "c", "--kind", "switch", "--interrupt",
                      cwd=tmp_path, env={**os.environ, "XDG_CACHE_HOME": str(cache.parent)})
    assert process.returncode == 0 and "signal: " in process.stdout, process.stdout


def test_a_call_that_a_signal_hides_is_not_taken_for_one_that_never_returned(tmp_path):
    run = sweep(tmp_path, "arm64", "c", "--kind", "overflow", "--interrupt", "--audit")
    assert run["codegen/audit"]["status"] == "PASS", run.stdout


def test_a_sweeps_cell_tries_no_less_when_it_is_interrupted(run_cells):
    plain, interrupted = (set(run_cells("codegen/switch.test", "-t", "arm64", "-r", "c",
                                        *flags).statuses()) for flags in ([], ["--interrupt"]))
    assert plain < interrupted and all(name.endswith("@signal") for name in interrupted - plain)


@pytest.mark.full
@pytest.mark.parametrize("target", ["host", "arm-hf", "arm64", "ppc", "ppc64", "ppc64le", "riscv64",
                                    "s390x", "mipsel"])
def test_the_control_gives_no_alarm(tmp_path, run_cells, target):
    """Every kind would take five minutes a target, and these have the most calls and frames."""
    run = sweep(tmp_path, target, "c", "--kind", "calls,exceptions,frames,overflow,switch",
                "--interrupt", "--audit")
    assert run.returncode == 0, run.stdout
    run = run_cells("gc/roots-in-flight.c", "-t", target, "--interrupt", "--audit")
    assert run.returncode == 0, run.stdout


@pytest.mark.full
def test_it_finds_the_race_in_gos_epilogue(tmp_path):
    run = sweep(tmp_path, "arm64", "go", "--interrupt", "--debian-suite", "bookworm")
    finding, = (cell for cell in run.cells if "reproducer" in cell)
    assert_narrowed(finding, r"add sp, sp, #0x\w+")
    assert finding["origins"][0]["line"]


@pytest.mark.full
def test_a_newer_qemu_gives_the_registers_itself(run_tree, tmp_path):
    subprocess.run(["micromamba", "create", "-yq", "-p", tmp_path / "qemu", "-c", "conda-forge",
                    "qemu-execve-aarch64"], check=True, timeout=900)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/qemu-aarch64").symlink_to(tmp_path / "qemu/bin/qemu-execve-aarch64")
    jit = ROOT / "tests/fixtures/audit/jit.c"
    wanted = {"sound": None, "register": "callee-saved-clobbered", "real": "callee-saved-clobbered",
              "patched": "cache-not-flushed", "below": "below-stack-pointer"}
    cases = {f"{mode}.test": f"RUN: %cc -w {jit} -o %t && %run %t {mode}\n" for mode in wanted}
    run = run_tree(cases, "--audit", target="arm64",
                   env=os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert "qemu-execve-aarch64" in run.stdout
    assert {mode: run[f"{mode}.test"].get("cause", {}).get("id") for mode in wanted} == wanted
    assert run["sound.test"]["status"] == "PASS"
