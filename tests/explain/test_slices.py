"""The rules that follow an address, a return address or an argument back to where it went wrong."""

import collections
import pathlib
import re

import pytest
from support import by_target, set_up
from trials import write_trials

FIXTURES = pathlib.Path(__file__).parent / "fixtures"
Trial = collections.namedtuple("Trial", "name target script cause says suspect")
TRIALS = []
ADDRESS, RETURN = "address-miscomputed", "return-address-overwritten"
ARGUMENT = "argument-misplaced"
HANGS = ("returns-unsaved", "returns-shared")


def trial(name, targets, script, cause, says="", suspect=None):
    TRIALS.extend(Trial(name, target, script, cause, says, suspect) for target in targets.split())


def shape(program, name, targets, *expected, **more):
    script = f"%cc -w %S/Inputs/{program}.c -o %t && %run %t {name}"
    trial(f"{program}-{name}", targets, script, *expected, **more)


def call(macro, targets, *expected, **more):
    script = f"%cc -w -D{macro} %S/Inputs/arguments.c -o %t && %run %t"
    trial(macro.lower(), targets, script, *expected, **more)


shape("addresses", "cut", "host arm64 riscv64 ppc64le s390x sparc64", ADDRESS,
      "built by `.*0x2512348900 is mapped.*low 32 bits")
shape("addresses", "carry", "riscv64 ppc mipsel", ADDRESS, "0x31238900 is mapped.*extends the sign")
shape("addresses", "carry", "arm-hf", ADDRESS, "`movw .*low 16 bits")
shape("addresses", "reach", "host arm64 riscv64 s390x", ADDRESS, "0x2002001000.. is mapped.*reach")
shape("addresses", "jump", "host arm64", ADDRESS, "`(jmpq|br) .*low 32 bits")
shape("addresses", "handed", "host", ADDRESS, "`callq .*low 32 bits")
shape("addresses", "stale", "arm64", None)
shape("addresses", "unknown", "host", None, suspect=ADDRESS)
shape("addresses", "compiled", "host arm64", None, r"its address comes from `(movq|ldr) ")

shape("returns", "unsaved", "arm64 arm-hf riscv64 ppc64le mipsel s390x sparc64", RETURN,
      "nothing restores it before")
shape("returns", "slot", "host linux-x86 arm64 arm-hf riscv64 mipsel", RETURN,
      r"the true one, enter\+")
shape("returns", "spill", "host arm64", RETURN, "`(movq|str) .* writes to that slot")
shape("returns", "shared", "ppc64le s390x", RETURN, "lets the callee write")
shape("returns", "by-hand", "host", RETURN, r"the true one, main\+")
shape("returns", "overrun", "host", None, suspect=RETURN)
shape("returns", "signs", "arm64", "return-address-signed", r"is enter\+.* signature")

call("PAIR", "arm-hf", ARGUMENT, r"argument 2 \(int64_t\) in r1 and r2.* from r2 and r3")
call("BANKS", "ppc64le", ARGUMENT, r"argument 2 \(long\) in r3.* from r4")
call("SINGLE", "riscv64", ARGUMENT, "in fa0, as 8 bytes.* from fa0, as 4 bytes")
call("RESULT", "arm-hf", ARGUMENT, "result in memory, with a pointer in r0.* in r0 and r1")
call("PROPER", "arm-hf", None, suspect=ARGUMENT)
call("VARIADIC", "arm-hf", None, suspect="variadic-called-as-fixed")
trial("declared", "arm-hf", "%cc -DDEFINES -c %S/Inputs/arguments.c -o other.o && "
      "%cc -DDECLARES %S/Inputs/arguments.c other.o -o %t && %run %t", ARGUMENT,
      "declares it elsewhere.* in r1, as 4 bytes.* from r2 and r3")

shape("handlers", "trap", "s390x", "signal-pc-after-instruction", "SIGILL has the PC of the next")
# s390x gives a handler only the page of a fault.
shape("handlers", "address", "s390x", "null-dereference", suspect="signal-context-layout")
shape("strays", "destructor", "host", None)
shape("strays", "large-heap", "host", None)
shape("strays", "data", "host", None, suspect="memory-not-executable")


@pytest.fixture(scope="module")
def cells_on(run_cells, tmp_path_factory):
    """All of a target's trials share one run."""
    runs = {}

    def cells(target):
        if target not in runs:
            tree = write_trials(tmp_path_factory.mktemp("origins"), TRIALS, target, FIXTURES,
                                dict.fromkeys(HANGS, 2))
            set_up(target, "-r", "c")
            runs[target] = run_cells("cases", "-t", target, cwd=tree)
        return runs[target]
    return cells


@pytest.mark.parametrize("each", by_target(TRIALS))
def test_origin(cells_on, each):
    cell = cells_on(each.target)[f"{each.name}.test"]
    shown = {key: cell.get(key) for key in ("reason", "output", "cause", "suspects")}
    cause = cell.get("cause", {})
    assert cell["status"] in ("FAIL", "TIMEOUT"), shown
    assert "error:" not in cell.get("output", ""), shown
    assert cause.get("id") == each.cause, shown
    said = cause.get("evidence") or cell.get("evidence", {}).get("remarks", [])
    assert re.search(each.says, " ".join(said)), (said, shown)
    suspects = [suspect["id"] for suspect in cell.get("suspects", [])]
    if each.suspect:
        assert each.suspect in suspects, shown
    elif not each.cause:
        assert not {ADDRESS, RETURN, ARGUMENT} & set(suspects), shown
