"""`bringup facts`: found by running, and honest about what a route cannot tell."""

import json

import pytest
from support import bringup, write_tree

USER = """#include "port.h"
#include <stdlib.h>
static void on_signal(int number, siginfo_t *about, void *context) {
    unsigned long here = (unsigned long)&number, sp = PORT_CONTEXT_SP(context);
    exit(!(PORT_CONTEXT_PC(context) && sp > here && sp - here < 65536));
}
int main(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    sigaction(PORT_SIGNAL_NULL_READ, &action, 0);
    return *(volatile int *)(long)(PORT_POINTER_BITS - 8 * sizeof(void *)) + 9;
}
"""


@pytest.fixture(scope="module")
def sheets():
    process = bringup("facts", "-t", "host,ppc64,aix-ppc,netbsd-x86", "--json")
    return {sheet["target"]: sheet["facts"] for sheet in json.loads(process.stdout)}


def test_values(sheets):
    assert all(fact["established"] for fact in sheets["host"].values())
    for name, host, ppc64 in [
            ("context-pc", "uc->uc_mcontext.gregs[REG_RIP]", "uc->uc_mcontext.gp_regs[32]"),
            ("descriptors", "no", "yes"), ("byte-order", "little-endian", "big-endian"),
            ("char-signed", "yes", "no"), ("divide-by-zero", "SIGFPE", "none"),
            ("code-heap", "no", "no"), ("code-mprotect", "yes", "yes")]:
        assert (sheets["host"][name]["value"], sheets["ppc64"][name]["value"]) == (host, ppc64)


def test_what_a_route_cannot_tell(sheets):
    assert sheets["ppc64"]["page-size"]["reason"] == "qemu-user cannot tell"
    assert sheets["aix-ppc"]["descriptors"]["value"] == "yes"
    assert "value" not in sheets["aix-ppc"]["context-pc"]
    assert {fact["established"] for fact in sheets["netbsd-x86"].values()} == {False}


@pytest.mark.parametrize("flags, spelling", [
    ("", "arm_pc"), ("-include hide.h", "(char *)((ucontext_t *)(context)) + 92")])
def test_the_header_works_on_the_target(run_tree, tmp_path, flags, spelling):
    """With the field's name hidden no candidate compiles, and the offsets have to be found."""
    write_tree(tmp_path, {"hide.h": "#include <ucontext.h>\n#define arm_pc no_such_field\n"})
    header = bringup("facts", "-t", "arm-hf", "--header", "--cflags",
                     flags.replace("hide.h", f"{tmp_path}/hide.h -D_GNU_SOURCE")).stdout
    assert spelling in header and "PORT_PAGE_SIZE is not established" in header
    run = run_tree({"port.h": header, "user.c": USER}, target="arm-hf")
    assert run.statuses() == {"user.c": "PASS"}, run.stdout


def test_the_compiler_alone_tells_some_facts_and_is_marked():
    sheets = json.loads(bringup("facts", "-t", "aix-ppc,netbsd-x86", "--json").stdout)
    aix, netbsd = (sheet["facts"] for sheet in sheets)
    assert aix["context-pc"]["compiler"] == "uc->uc_mcontext.jmp_context.iar"
    assert netbsd["context-pc"]["compiler"] == "_UC_MACHINE_PC(uc)"
    assert netbsd["pointer-bits"]["compiler"] == "32" and "compiler" not in netbsd["page-size"]
    assert "yes (compiler only)" in bringup("facts", "-t", "netbsd-x86").stdout
