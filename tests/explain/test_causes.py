"""Each cause on programs of several shapes, and near misses that must get none."""

import collections
import re
import shutil
import subprocess

import mono_build
import pytest
import test_slices
from faults import FAULTS
from support import IS_DEBIAN_12, ROOT, arm_sysroot, by_target, set_up, write_tree
from trials import write_trials

FIXTURES = ROOT / "tests/fixtures/causes"
Trial = collections.namedtuple("Trial", "name target script cause says")
TRIALS = []
HANGS = ("any-blocked", "any-deadlock", "arm-arm-as-thumb")


def trial(name, targets, script, cause, says=""):
    TRIALS.extend(Trial(name, target, script, cause, says) for target in targets.split())


def shape(program, name, targets, cause, says=""):
    script = f"%cc -w %S/Inputs/{program}.c -o %t && %run %t {name}"
    trial(f"{program}-{name}", targets, script, cause, says)


def module(flags, output="libplug.so", compiler="%cc"):
    return f"{compiler} -shared -fPIC %S/Inputs/module.c {flags} -o {output}"


def loads(name, targets, build, manner, cause, says="", library="./libplug.so"):
    script = (f"{build} && %cc -w -DLIBRARY='\"{library}\"' %S/Inputs/loader.c -o %t"
              f" && %run %t {manner}")
    trial(f"{name}-{manner.split()[0]}", targets, script, cause, says)


def builds(macro, targets, cause, says=""):
    trial(macro.lower(), targets, f"%cc -D{macro} %S/Inputs/unbuildable.c -o %t", cause, says)


DESCRIPTORS = "ppc64 aix-ppc"
shape("powerpc", "framed", DESCRIPTORS, "function-descriptor", r"`mflr r0`.*low bits.*in invoke")
shape("powerpc", "leaf", DESCRIPTORS, "function-descriptor", "`li r3, ")
shape("powerpc", "unusual", DESCRIPTORS, "function-descriptor", "`mullw ")
shape("powerpc", "compiled", DESCRIPTORS, "function-descriptor")
shape("powerpc", "wrapped-twice", DESCRIPTORS, "function-descriptor", r"run as.*\(count\)")
shape("powerpc", "no-toc", DESCRIPTORS, "toc-not-restored", "r2 is 0x0,.*count")
shape("powerpc", "other-toc", "aix-ppc", "toc-not-restored")
shape("powerpc", "data", DESCRIPTORS, "memory-not-executable", "mapped r--")
shape("powerpc", "far", DESCRIPTORS, "branch-out-of-range", "161 MiB away.*32 MiB")
shape("powerpc", "swapped", "ppc64", "byte-order", "`li r3")
shape("any", "wild-entry", DESCRIPTORS, None)
shape("any", "wild-call", "host arm-hf ppc64", None)

shape("arm", "compiled", "arm-hf", "thumb-state", "answer.* is Thumb code")
shape("arm", "generated", "arm-hf", "thumb-state", "in invoke")
shape("arm", "generated-framed", "arm-hf", "thumb-state")
shape("arm", "arm-as-thumb", "arm-hf", "thumb-state", "is ARM code")
shape("arm", "arm-traps", "arm-hf", "thumb-state", "is ARM code")
shape("arm", "odd-resume", "arm-hf", "emulator-artefact", "qemu printed")
shape("arm", "undefined", "arm-hf", "illegal-instruction", "udf")
shape("arm", "data", "arm-hf", "memory-not-executable", "movs r0")
shape("arm", "far", "arm-hf", "branch-out-of-range")
shape("aarch64", "no-pad", "arm64", "missing-landing-pad", "mov w0")
shape("aarch64", "wrong-pad", "arm64", "missing-landing-pad", "`bti j`, which")
shape("aarch64", "undefined", "arm64", "illegal-instruction")
trial("stepped-over", "s390x", "echo 'int main() { __asm__(\"didbr 0,2,1,7; lghi 2,0\"); }' >a.c "
      "&& %cc a.c -o %t && %run %t", "illegal-instruction", "refused `didbr")
shape("x86_64", "heap", "host", "memory-not-executable", r"\[heap\]")
shape("x86_64", "trap", "host", "illegal-instruction", "ud2")
shape("x86_64", "garbage", "host", "illegal-instruction", "06 06 06 06")
shape("x86_64", "odd-stack", "host x86-emulated", "stack-misaligned", "(movaps|entered).*spill")
shape("x86_64", "odd-vector", "host", "unaligned-access", "only 4 bytes")
shape("x86_64", "far", "host", "branch-out-of-range", "answer has the same low bits")
# qemu 10 aligns the stack of a handler.
if IS_DEBIAN_12:
    shape("x86_64", "handler", "x86-emulated", "emulator-artefact", "signal handler")
shape("x86_64", "two-views", "x86-emulated", "emulator-artefact", "second mapping")
shape("any", "last-signal", "arm-hf", "emulator-artefact", "signal 64")
shape("any", "last-signal", "host", None)
shape("any", "unaligned", "mipsel", "emulator-artefact", "Linux completes")
shape("any", "unaligned", "sparc64", "unaligned-access", "only 1 byte")

# Each CPU's register file gives the PC, the caller and the code.
LINUX = "host arm-hf ppc64 arm64 linux-x86 mipsel ppc ppc64le riscv64 s390x sparc64"
shape("any", "null-call", f"{LINUX} aix-ppc", "null-dereference", r"(in|at) invoke\+")
shape("any", "null-read", "host arm-hf ppc64", "null-dereference", r"` at main\+")
shape("any", "null-write", "aix-ppc", "null-dereference", "address 0x14")
shape("any", "null-handled", "host arm-hf", "null-dereference")
shape("any", "recurse", "host arm-hf aix-ppc", "stack-overflow", "descend")
shape("any", "recurse-thread", "host ppc64", "stack-overflow", "descend")
shape("any", "large-frame", "host", "stack-overflow", "hoard")
shape("any", "blocked", "host arm-hf", "suspend-signal-blocked", "SIGUSR1")
shape("any", "swapped-pointer", "host arm-hf ppc64", "byte-order", "reversed")
shape("any", "swapped-value", "host", None)
shape("any", "small-page", "host sparc64", "page-size-assumed", "mprotect")
for miss in ("wild-write call-text read-only abort assert raise deadlock wrong-value "
             "odd-address reversed-by-chance").split():
    shape("any", miss, "host", None)

builds("THREAD_LOCAL", "aix-ppc", "tls-unsupported", "pthread_key_create")
builds("OLD_CONTEXT", "host netbsd-x86", "signal-context-layout", "SA_SIGINFO")
builds("OTHER_CPU", "arm-hf", "signal-context-layout", "linux-arm.h")
builds("MISSPELT", "host", None)

VERSIONED = module("", "libplug.so.0")
LINK = r"ln -s libplug.so.0 \S*/libplug.so"
loads("link", "host arm-hf aix-ppc", VERSIONED, "loud", "library-link-missing", LINK)
loads("link", "host", VERSIONED, "silent", "library-link-missing", LINK)
loads("link", "host", VERSIONED, "asked --use=plug", "library-link-missing", "--use=plug asks")
for manner in ("miscounts", "warns", "crashes"):
    loads("link", "host", VERSIONED, manner, None)
loads("absent", "host", "true", "silent", None)
loads("misspelt", "host", module("", "libprof-count.so"), "loud", "library-link-missing",
      "did you mean 'count'", "./libprof-cuont.so")
loads("cpu", "arm-hf ppc64", module("", compiler="cc"), "loud", "library-wrong-abi", "x86_64")
SOFT = module("-DFLOATS -nostdlib -mfloat-abi=softfp")
loads("soft", "arm-hf", SOFT, "loud", "library-wrong-abi", "float ABI")
loads("unmarked", "arm-hf",
      f"{SOFT} && printf '\\0' | dd of=libplug.so bs=1 seek=37 conv=notrunc", "loud",
      "float-abi-mismatch", "in VFP registers.*in core registers")
trial("soft-object", "arm-hf", "%cc -c -DFLOATS -mfloat-abi=softfp %S/Inputs/module.c && "
      "%cc %S/Inputs/any.c module.o -w -o %t", "float-abi-mismatch", "VFP register arguments")
ORPHAN = (f"{module('-DSERVES', 'libhelp.so')} && {module('-DIMPORTS -L. -lhelp')}"
          " && rm libhelp.so")
loads("orphan", "host arm-hf", ORPHAN, "loud", "library-dependency-missing", "needs libhelp.so")
loads("orphan", "host", ORPHAN, "silent", "library-dependency-missing")
loads("orphan", "host", ORPHAN, "miscounts", None)
for manner in ("loud", "silent"):
    loads("import", "host", module("-DIMPORTS"), manner, "symbol-not-exported", "-rdynamic")
loads("hidden", "host arm-hf", module("-fvisibility=hidden"), "loud", "symbol-not-exported",
      "libplug.so defines entry")
loads("hidden", "host", module("-fvisibility=hidden"), "warns", None)
HELPER = module("-DSERVES -Wl,--version-script=map", "libhelp.so")
loads("version", "host arm-hf",
      f"echo 'V2 {{ *; }};' > map && {HELPER} && {module('-DIMPORTS -L. -lhelp -Wl,-rpath,.')}"
      f" && echo 'V1 {{ *; }};' > map && {HELPER}", "loud", "symbol-version-missing", "has V1.*V2")
# With Debian 13's musl, the program crashes as it prints this error.
loads("tls", "host musl" if IS_DEBIAN_12 else "host", module("-DBIG_TLS"), "loud",
      "static-tls-exhausted")
loads("probe", "host", module("-DPROBE"), "loud", "probe-lost", "vm_start_semaphore")

EMULATED = """[target]
like = host
route = qemu-user
[qemu-user]
emulator = qemu-x86_64
"""


def in_words(cause):
    return " ".join([cause["summary"], *cause["evidence"], cause["fix"]])


@pytest.fixture(scope="module")
def cells_on(run_cells, tmp_path_factory):
    """All of a target's trials share one run."""
    runs = {}

    def cells(target):
        if target not in runs:
            tree = write_trials(tmp_path_factory.mktemp("causes"), TRIALS, target, FIXTURES,
                                dict.fromkeys(HANGS, 1))
            write_tree(tree, {"targets/x86-emulated/target.ini": EMULATED})
            set_up("host" if target == "x86-emulated" else target, "-r", "c")
            runs[target] = run_cells("cases", "-t", target, cwd=tree)
        return runs[target]
    return cells


@pytest.mark.parametrize("each", by_target(TRIALS))
def test_cause(cells_on, each):
    cell = cells_on(each.target)[f"{each.name}.test"]
    shown = {key: cell.get(key) for key in ("reason", "output", "cause")}
    assert cell["status"] in ("FAIL", "TIMEOUT"), shown
    assert cell.get("cause", {}).get("id") == each.cause, shown
    if each.cause:
        assert re.search(each.says, in_words(cell["cause"])), shown
    elif each.script.count("%run"):
        assert "error:" not in cell.get("output", ""), "the near miss did not build"


def test_words_in_the_output_give_only_a_suspect(cells_on):
    suspect = cells_on("host")["any-swapped-value.test"]["suspects"][0]
    assert suspect["id"] == "byte-order" and "0x1020304 is 0x4030201" in str(suspect["evidence"])


def test_every_cause_is_tried_and_documented(bringup):
    listed = bringup("list", "causes").stdout.splitlines()
    causes = set(listed)
    assert len(causes) == len(listed)
    audited = {"callee-saved-clobbered", "cache-not-flushed", "below-stack-pointer"}
    audited |= {"unsafe-interruption"}  # in tests/interrupt
    audited |= {"writable-code-refused", "target-trait"}  # in tests/diagnose/test_experiments.py
    audited |= {"opcode-not-ported", "library-wrong-copy"}  # in tests/evidence/test_words.py
    audited |= {each.cause for each in test_slices.TRIALS}
    tried = {each.cause for each in TRIALS} | {cause for _, _, cause, _ in FAULTS} | audited
    assert causes == tried - {None}
    assert causes == set(re.findall(r"(?m)^- `([a-z-]+)`: ", (ROOT / "docs/causes.md").read_text()))


@pytest.fixture
def profile(bringup, tmp_path):
    """Debian's Mono on ARM, told to profile where only the versioned library is installed."""
    system = arm_sysroot("mono")
    folder = tmp_path / "lib"
    folder.mkdir()
    shutil.copy(system / "usr/lib/libmono-profiler-log.so.0", folder / "libmono-profiler-own.so.0")
    write_tree(tmp_path, {"hello.cs": "class P { static void Main() {System.Console.Write(1);} }"})
    subprocess.run(["mcs", "hello.cs"], cwd=tmp_path, check=True, timeout=120)

    def run(*options):
        done = bringup("exec", "-t", "arm-hf", "-r", "mono", "--explain", "-e",
                       f"LD_LIBRARY_PATH={folder}", "--", system / "usr/bin/mono-sgen", *options,
                       "hello.exe", cwd=tmp_path)
        assert (done.returncode, done.stdout) == (0, "1"), done.stderr
        return " ".join(done.stderr.split())
    return run


def test_monos_silent_profiler(profile, tmp_path):
    link = f"ln -s libmono-profiler-own.so.0 {tmp_path}/lib/libmono-profiler-own.so"
    assert link in profile("--profile=own:calls")
    assert re.search("did you mean 'log'.*aot, coverage, log, own", profile("--profile=lgo"))
    assert " cause " not in profile()


@pytest.mark.full
def test_descriptor_bug_planted_in_mono(run_cells):
    run = run_cells("-t", "ppc64", "-r", "mono", "--runtime-root",
                    f"mono={mono_build.descriptor_bug_tree()}", timeout=1800)
    # The reproducers in abi/ are each for another CPU.
    statuses = {cell["case"]: cell["status"] for cell in run.cells
                if cell["runtime"] != "c" and not cell["case"].startswith("abi/")}
    assert (statuses.pop("boot/start.cs"), statuses.pop("boot/compile.cs")) == ("PASS", "FAIL")
    assert set(statuses.values()) == {"BLOCKED"}
    cause = run["boot/compile.cs"]["cause"]
    assert cause["id"] == "function-descriptor"
    assert re.search(r"`mflr r0`.*the call is in mono_\w+\+0x", in_words(cause))
