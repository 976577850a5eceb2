"""`python3 tests/findings.py` writes the first part of docs/findings.md from the shipped
expectations: each XFAIL of a case that names whose bug it is, and each entry of a known.ini."""

import pathlib
import re

ROOT = pathlib.Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/findings.md"
START, END = "## Mono\n", "## Without an expectation\n"
OWNERS = {"mono": "Mono", "luajit": "LuaJIT", "c": "libffi", "cpython": "CPython", "go": "Go",
          "qemu": "qemu"}
RUNTIMES = {".cs": "mono", ".lua": "luajit", ".c": "c"}
XFAIL = r"XFAIL: (.*)\n\S+ (RUNTIME|EMULATOR)-BUG: .*\n\S+ REASON: (.*)"


def cpus_in(condition):
    named = re.findall(r"(?<!!)(?:cpu|target)=(?:\{\{)?([^\s),}]+)", condition)
    return [name.replace(".*", "*") for each in named for name in each.split("|")]


def expectations():
    """Yields whose bug it is, the reason, where it shows, and the case or sweep that shows it."""
    for path in sorted(ROOT.glob("cases/*/*.*")):
        text = path.read_text()
        for condition, whose, reason in re.findall(XFAIL, text):
            condition = " ".join([condition, *re.findall("REQUIRES: (.*)", text)])
            owner = "qemu" if whose == "EMULATOR" else RUNTIMES[path.suffix]
            yield owner, reason, condition, f"`{path.parent.name}/{path.name}`"
    for path in sorted(ROOT.glob("runtimes/*/*/known.ini")):
        for section in path.read_text().replace("\\\n", "").split("[known]")[1:]:
            keys = dict(re.findall(r"(?m)^(\w+) = (.*)", section))
            owner = "qemu" if keys.get("kind") == "emulator-bug" else path.parents[1].name
            if keys.get("kind") != "trait":
                yield owner, keys["reason"], keys["when"], f"`{path.parent.name}`"


def page():
    tables = {owner: {} for owner in OWNERS}
    for owner, reason, condition, shown_by in expectations():
        reason = reason.removeprefix("the emulator's fault: ")
        _, cpus = tables[owner].setdefault(reason, (shown_by, set()))
        cpus.update(cpus_in(condition) or ["any"])
    text = PAGE.read_text()
    parts = [f"## {OWNERS[owner]}\n\n| fault | CPU, and what shows it |\n| --- | --- |\n" +
             "".join(f"| {reason} | {', '.join(sorted(cpus))}: {shown_by} |\n"
                     for reason, (shown_by, cpus) in rows.items()) + "\n"
             for owner, rows in tables.items() if rows]
    return text[:text.index(START)] + "".join(parts) + text[text.index(END):]


if __name__ == "__main__":
    PAGE.write_text(page())
