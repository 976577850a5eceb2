"""LuaJIT's traces under `debug`, in evidence, and under `bisect flags`."""

import json
import re

import pytest
from support import Run, set_up, write_tree

# Each loop has a constant that shows in its code. The program has a trace handler of its own.
LOOPS = """local stops = 0
jit.attach(function(what) if what == "stop" then stops = stops + 1 end end, "trace")
jit.opt.start("hotloop=5")
local x = 0
for i = 1, 100 do
    x = bit.bxor(x + i, 0x7e)
end
assert(stops == 1, "the program's handler saw " .. stops)
for i = 1, 100 do
    x = bit.bxor(x + i, 0x3c)
end
"""

# The first loop ends just as it is compiled, so the first trace 1 is never entered.
FLUSHED = """jit.opt.start("hotloop=5")
local x, compiled = 0, false
jit.attach(function(what) compiled = compiled or what == "stop" end, "trace")
local function work() for i = 1, 2 do x = bit.bxor(x + i, 0x7e) end end
local function warm() repeat work() until compiled end
jit.off(warm)
warm()
jit.flush()
for i = 1, 100 do x = bit.bxor(x + i, 0x3c) end
"""

# The rare value comes once the loop is compiled.
FAULTS = """local ffi = require "ffi"
ffi.cdef "size_t strlen(const char *);"
local function handler() end
jit.attach(handler, "trace")
for _ = 1, 100 do end
jit.flush()
jit.attach(handler)
local text, pointers, sum = ffi.new("char[8]"), ffi.new("char *[200]"), 0
jit.off()
for i = 0, 198 do pointers[i] = text end
jit.on()
for i = 0, 199 do
    sum = sum + %s
end
print(sum)
"""

SPINS = """-- TIMEOUT: 1
local ffi = require "ffi"
local flag = ffi.new("volatile int[1]")
while flag[0] == 0 do end
"""

# LuaJIT assumes that an int and a float are never in one place.
PUNS = """local ffi = require "ffi"
local word = ffi.new("int16_t[4]")
local number, sum = ffi.cast("float *", word), 0
local function pun(word, number)
    word[1] = 1
    number[0] = 0
    return word[1]
end
for _ = 1, 300 do sum = sum + pun(word, number) end
assert(sum == 0)
"""

TARGETS = ["host", "host --shell host=sh", "arm-hf", "arm64"]


@pytest.fixture(scope="module", autouse=True)
def arm64_luajit():
    set_up("arm64", "-r", "luajit")


@pytest.fixture
def debug(bringup, tmp_path):
    def run(text, name, target="host"):
        # gdbserver takes no argument with a space.
        folder = write_tree(tmp_path / "it's-é", {"loops.lua": text})
        return bringup("debug", folder / "loops.lua", "--batch", "--break", name, "-t",
                       *target.split())
    return run


def constants_in(process):
    """Which of the loops' constants the listed code has. It must start at the PC."""
    assert process.returncode == 0, process.stderr
    code = process.stdout.split("Dump of assembler code")[1]
    assert code.splitlines()[1].startswith("=> "), code
    return {int(found, 0) for found in re.findall(r"(?:xor|eor)\s.*[$#](\w+)", code)}


@pytest.mark.parametrize("target", TARGETS)
def test_stops_at_a_trace_by_its_number(debug, target):
    assert constants_in(debug(LOOPS, "trace:2", target)) == {0x3c}


@pytest.mark.parametrize("name, target, constant", [
    ("loops.lua:5", "host", 0x7e), ("loops.lua:10", "arm-hf", 0x3c)])
def test_stops_at_the_trace_that_has_a_line(debug, name, target, constant):
    assert constants_in(debug(LOOPS, name, target)) == {constant}


@pytest.mark.parametrize("target", ["host", "arm-hf"])
def test_a_trace_that_is_flushed_unused_is_passed_over(debug, target):
    assert constants_in(debug(FLUSHED, "trace:1", target)) == {0x3c}


@pytest.mark.parametrize("name", ["trace:3", "loops.lua:4", "oops.lua:5"])
def test_a_trace_that_is_never_made(debug, name):
    process = debug(LOOPS, name)
    assert process.returncode == 1 and f"{name} was never reached" in process.stderr


@pytest.mark.parametrize("target", TARGETS)
def test_traces_are_named_in_crashes_and_hangs(bringup, tmp_path, target):
    folder = write_tree(tmp_path / "it's é", {
        "load.lua": FAULTS % "pointers[i][0]", "spin.lua": SPINS,
        "call.lua": FAULTS % "tonumber(ffi.C.strlen(pointers[i]))"})
    run = Run(bringup("run", folder, "-r", "luajit:jit", "-o", tmp_path / "out", "-t",
                      *target.split()), tmp_path / "out")
    load, call, spin = (run[name]["evidence"] for name in ["load.lua", "call.lua", "spin.lua"])
    trace = r"trace:1\+0x\w+"
    assert re.search(rf"^SIGSEGV at \w+ in {trace} \(load.lua:12\)", load["headline"])
    assert "called from" not in load["headline"]
    assert re.fullmatch(rf"#0 \w+ {trace} load.lua:12", *load["backtrace"])
    assert re.search(rf"called from {trace} \(call.lua:12\)", call["headline"])
    assert re.search(rf", in {trace} \(spin.lua:4\)$", spin["headline"])
    assert re.fullmatch(rf"#0 \w+ {trace} spin.lua:4", spin["backtrace"][-1])

    recording, = (tmp_path / "out").glob("cells/**/load.lua/evidence")
    assert "(load.lua:12)" in bringup("explain", recording).stdout


def test_a_host_is_sent_the_module(bringup, tmp_path):
    write_tree(tmp_path, {"a.lua": 'print(os.getenv("BRINGUP_TRACES"):match("/m/.*")) os.exit(1)'})
    run = Run(bringup("run", "a.lua", "-t", "host", "--shell", "host=sh", "-r", "luajit:jit",
                      "-o", "out", cwd=tmp_path), tmp_path / "out")
    output, = run.folder.glob("cells/**/evidence/output")
    assert re.fullmatch(r"/m/.*/runtimes/luajit/traces.lua\n", output.read_text())


def test_bisects_the_optimisations(bringup, tmp_path):
    write_tree(tmp_path, {"puns.lua": PUNS})
    process = bringup("bisect", "flags", "puns.lua", "-t", "host", "--json", cwd=tmp_path)
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout)["culprits"] == ["fwd"]
