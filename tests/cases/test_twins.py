"""Every case can fail: each has a twin with a planted porting fault, which the harness must catch.

tests/twins/*.toml holds the twins:

    [[twin]]
    case = "invoke/toc.c"
    target = "ppc64"
    runtime = "c:libffi"  # only for a variant that is not the default
    fault = "what is planted, in words"
    status = "FAIL"       # the default; XPASS if it cures an XFAIL; XFAIL or PASS for a trait
    says = 'a regular expression, searched for in the reason and the output'
    [[twin.edit]]         # one or more
    file = "platform/emitter/powerpc-descriptors.h"    # from the checkout's root; default: the case
    replace = 'text that occurs exactly once'
    with = 'its replacement'
"""

import re
import shutil
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import IS_DEBIAN_12, ROOT, set_up

HOOK_KINDS = ("emitter", "context", "stack", "memory")
TWINS = [
    twin
    for path in sorted((ROOT / "tests/twins").glob("*.toml"))
    for twin in tomllib.loads(path.read_text())["twin"]
]
# A case that finds out a trait is never red for its answer, so each is also broken in another way.
TWINS += [
    {"case": case, "target": target, "fault": "it aborts", "says": "SIGABRT",
     "edit": [{"replace": "int main(", "with": "__attribute__((constructor)) static void "
               "planted(void) { __builtin_abort(); }\nint main("}]}
    for case, target in sorted({(twin["case"], twin["target"]) for twin in TWINS
                                if twin.get("status") in ("XFAIL", "PASS")})
]


def needs_sid(twin):
    return twin["case"].endswith(".sml")


def edited_file(twin, edit):
    return Path(edit.get("file", f"cases/{twin['case']}"))


def platform_edits(twin):
    return tuple(
        (edit["file"], edit["replace"], edit["with"])
        for edit in twin["edit"]
        if edited_file(twin, edit).parts[0] in ("platform", "runtimes")
    )


def replace_once(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1, f"{path} must hold {old!r} exactly once"
    path.write_text(text.replace(old, new))


def copy_target(tree, target, edits):
    """Platform files are looked for in the target's folder first, so edited ones go there."""
    for name in {"c"} | {file.split("/")[1] for file, *_ in edits if file.startswith("runtimes/")}:
        shutil.copytree(ROOT / "runtimes" / name, tree / "runtimes" / name)
    folder = tree / "targets" / target
    shutil.copytree(ROOT / "targets" / target, folder)
    for kind in HOOK_KINDS:
        shutil.copytree(ROOT / "platform" / kind, folder / kind, dirs_exist_ok=True)
    for file, old, new in edits:
        is_platform = file.startswith("platform/")
        replace_once(folder / file.split("/", 1)[1] if is_platform else tree / file, old, new)


def copy_case(tree, number):
    """Copies a twin's case and inputs to a family of their own, and returns the case's name."""
    twin = TWINS[number]
    source = ROOT / "cases" / twin["case"]
    folder = tree / "cases" / f"twin-{number}"
    folder.mkdir(parents=True)
    if (source.parent / "Inputs").is_dir():
        shutil.copytree(source.parent / "Inputs", folder / "Inputs")
    # A planted fault may break the rungs below too, and the twin would then be merely BLOCKED.
    (folder / source.name).write_text(re.sub(r"(?m)^.*\bNEEDS:.*\n", "", source.read_text()))
    for edit in twin["edit"]:
        file = ROOT / edited_file(twin, edit)
        if file.is_relative_to(ROOT / "cases"):
            replace_once(folder / file.relative_to(source.parent), edit["replace"], edit["with"])
    return f"{folder.name}/{source.name}"


def release_flags(target):
    """These twins are about bugs of Debian 12's runtimes, some of which Debian 13 lacks."""
    is_older = not IS_DEBIAN_12 and target in ("mipsel", "ppc64le", "s390x")
    return ["--debian-suite", "bookworm"] if is_older else []


def set_up_lanes(numbers):
    runtimes = {".cs": "mono", ".lua": "luajit", ".pl": "perl", ".sml": "mlton",
                ".java": "openjdk", ".py": "cpython", ".go": "go"}
    lanes = {(twin["target"], twin.get("runtime", runtimes.get(Path(twin["case"]).suffix, "c")))
             for twin in (TWINS[number] for number in numbers)}
    for target, runtime in sorted(lanes):
        set_up(target, "-r", runtime, *release_flags(target))


def run_twins(numbers, run_cells, tmp_path_factory, *flags):
    """Each twin's cell by its number. Twins with the same target and platform share a run."""
    set_up_lanes(numbers)
    groups = {}
    for number in numbers:
        twin = TWINS[number]
        group = (twin["target"], twin.get("runtime"), platform_edits(twin))
        groups.setdefault(group, []).append(number)
    trees = {group: tmp_path_factory.mktemp("twins") for group in groups}

    def run_group(group):
        target, runtime, edits = group
        tree = trees[group]
        if edits:
            copy_target(tree, target, edits)
        names = {number: copy_case(tree, number) for number in groups[group]}
        variant = ("-r", runtime) if runtime else ()
        # Only the verdict is checked, and explaining would run each twin again, under a debugger.
        paths = [f"cases/{name}" for name in names.values()]
        run = run_cells(*paths, "-t", target, "--no-explain", *variant, *flags,
                        *release_flags(target), cwd=tree)
        return {number: run[name] for number, name in names.items()}

    with ThreadPoolExecutor(2) as pool:
        return {
            number: cell for cells in pool.map(run_group, groups) for number, cell in cells.items()
        }


@pytest.fixture(scope="module")
def twin_cells(run_cells, tmp_path_factory):
    numbers = [number for number, twin in enumerate(TWINS) if not needs_sid(twin)]
    return run_twins(numbers, run_cells, tmp_path_factory)


@pytest.fixture(scope="module")
def mlton_twin_cells(run_cells, tmp_path_factory):
    numbers = [number for number, twin in enumerate(TWINS) if needs_sid(twin)]
    return run_twins(numbers, run_cells, tmp_path_factory, "-r", "mlton")


@pytest.mark.parametrize("number", [
    pytest.param(number, id=f"{twin['case']}-{twin['target']}",
                 marks=[pytest.mark.full] if needs_sid(twin) else [])
    for number, twin in enumerate(TWINS)
])
def test_twin_gets_its_verdict(request, number):
    twin = TWINS[number]
    cell = request.getfixturevalue("mlton_twin_cells" if needs_sid(twin) else "twin_cells")[number]
    evidence = f"{cell.get('reason', '')}\n{cell.get('output', '')}"
    wanted = [twin.get("status", "FAIL")]
    # In a later release, a runtime's bug may be mended, so a cure is no surprise.
    if wanted == ["XPASS"] and not IS_DEBIAN_12:
        wanted.append("PASS")
    assert cell["status"] in wanted, f"{twin['fault']}\n{evidence}"
    if cell["status"] not in ("XPASS", "PASS"):
        assert re.search(twin["says"], evidence), f"{twin['fault']}\n{evidence}"


def test_every_case_has_a_twin():
    definitions = "".join(path.read_text() for path in ROOT.glob("runtimes/*/runtime.ini"))
    extensions = " ".join([".test", *re.findall(r"(?m)^extensions = (.*)", definitions)]).split()
    files = (path.relative_to(ROOT / "cases") for path in (ROOT / "cases").glob("*/**/*.*"))
    cases = {
        str(path) for path in files if "Inputs" not in path.parts and path.suffix in extensions
    }
    assert cases == {twin["case"] for twin in TWINS}


def can_use_hooks(path):
    """Whether a C file includes a <bringup/...> header, itself or through a file beside it."""
    text = path.read_text()
    beside = (path.parent / name for name in re.findall(r'#include "(.*)"', text))
    return "#include <bringup/" in text or any(can_use_hooks(p) for p in beside if p.exists())


@pytest.mark.parametrize("case", sorted({
    twin["case"] for twin in TWINS
    if twin["case"].endswith(".c") and can_use_hooks(ROOT / "cases" / twin["case"])
}))
def test_case_requires_the_hooks_that_it_uses(case):
    """Otherwise a port that lacks one gets a compiler error in place of UNSUPPORTED."""
    source = ROOT / "cases" / case
    # ppc64 has every hook, and unoptimised code holds just the inline functions that are called.
    files = ("ppc64.h", "linux-ppc64.h", "linux.h", "mprotect.h")
    command = ["powerpc64-linux-gnu-gcc", "-O0", "-S", "-o-", "-Wall", "-Wextra", "-Werror"]
    command += ["-Iplatform", "-Iplatform/include", source]
    command += [
        f'-DBRINGUP_{kind.upper()}_FILE="{kind}/{file}"' for kind, file in zip(HOOK_KINDS, files)
    ]
    assembly = subprocess.check_output(command, cwd=ROOT, text=True, timeout=60)
    used = re.findall(r"\.type\s+((?:emit|context|stack|memory)_\w+), @function", assembly)
    used += re.findall(r"\b(emit_signing_attribute)\(", source.read_text())  # a macro
    assert set(re.findall(r"\bhook=(\w+)", source.read_text())) == set(used)
