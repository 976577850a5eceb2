"""What the cases on porting traps must find, by each target's ABI, kernel and libc."""

import re

POWERPC = "ppc ppc64 ppc64le aix-ppc"
QEMU_USER = "arm-hf arm64 linux-x64 linux-x86 mipsel ppc ppc64 ppc64le riscv64 s390x sparc64"
NOT_ASKED = "UNSUPPORTED"

# For each case, words of an XFAIL's reason and the targets that give it. Any other target passes.
ANSWERS = {
    "data/float-to-integer.c": {
        "saturates": f"arm-hf arm64 riscv64 s390x sparc64 {POWERPC}",
        "whatever its sign": "mipsel"},
    "data/system-constants.c": {"other numbers": f"arm-hf arm64 mipsel sparc64 {POWERPC}"},
    "gc/least-stack-size.c": {
        "over 64 KiB": "arm64 mipsel ppc ppc64 ppc64le", NOT_ASKED: "aix-ppc"},
    "invoke/constant-boundaries.c": {},
    "invoke/float-callee-saved.c": {
        "are callee-saved": f"arm-hf arm64 mipsel riscv64 s390x {POWERPC}"},
    "invoke/float-struct-result.c": {
        "hidden pointer": "aix-ppc linux-x86 mipsel ppc ppc64 s390x",
        "a register of its own": "arm64 ppc64le riscv64"},
    "invoke/landing-pad.c": {"must land on": "arm64", NOT_ASKED: "aix-ppc"},
    "invoke/relative-reach.c": {
        "only part of": "arm64 host linux-x64 musl ppc64 ppc64le riscv64 sparc64",
        "larl|only part of": "s390x"},
    "invoke/signed-return.c": {"signs the return addresses": "arm64"},
    "memory/data-reach.c": {"out of reach": "host musl", NOT_ASKED: f"aix-ppc {QEMU_USER}"},
    "memory/vfork.c": {"the emulator's fault": QEMU_USER, NOT_ASKED: "aix-ppc"},
    "signal/illegal-pc.c": {"past the instruction": "s390x"},
}


def check_answers(run, targets):
    for case, answers in ANSWERS.items():
        for target in targets:
            cell = run[case, target]
            answer = next((each for each in answers if target in answers[each].split()), "PASS")
            if answer in ("PASS", NOT_ASKED):
                assert cell["status"] == answer, cell
            else:
                assert cell["status"] == "XFAIL" and re.search(answer, cell["reason"]), cell
