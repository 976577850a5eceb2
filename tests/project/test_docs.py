"""The manual's links lead somewhere, its reference has every key, and its findings are today's."""

import re

import findings
import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            goal = page.parent / path if path else page
            if not goal.exists() or (anchor and anchor not in anchors(goal)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


# A source, and a pattern whose group has one or more of the keys that the source takes. Three
# operations are only bringup's own structure.
KEYS = [("suite/keys.def", r'"([a-z-]+)", [A-Z]'), ("suite/test_suite_keys.def", r'"([a-z-]+)"'),
        ("suite/experiment.c", r'(?s)const char keys(.*?switches.*?);'),
        ("suite/regime.c", r'#define \w+_KEYS (.*)'), ("suite/known.c", r'(?s)\*keys\[\] = (.*?);'),
        ("evidence/cpu_keys.c", r'\{("[a-z-]+")'),
        ("codegen/operations.def", r'"(?!do"|program"|parameters")([a-z][a-z0-9-]*)"'),
        ("codegen/vocabulary.c", r'(?m)^    \{("[a-z -]+"), '),
        ("codegen/language.c", r'(?s)\.settings = (.*?),\n'),
        ("abi/language.c", r'(?s)\.settings = (.*?),\n'),
        ("sweep/language_folder.c", r'("comment [a-z -]+|"when matches [a-z ]+)'),
        ("results/result.c", r'MEMBER\(("\w+")')]


@pytest.mark.parametrize("source, pattern", KEYS, ids=[source for source, _ in KEYS])
def test_the_reference_has_every_key(source, pattern):
    reference = (ROOT / "docs/reference.md").read_text()
    found = " ".join(re.findall(pattern, (ROOT / "harness" / source).read_text()))
    keys = re.findall(r"[a-z][\w-]*", re.sub(r"static const char \w+", "", found))
    assert len(keys) > 5 and not [key for key in keys if f"`{key}`" not in reference]


def test_the_findings_are_those_of_the_shipped_expectations():
    assert findings.PAGE.read_text() == findings.page(), "run python3 tests/findings.py"
    listed = [shown_by for *_, shown_by in findings.expectations() if "/" in shown_by]
    assert len(listed) == sum(path.read_text().count("-BUG:") for path in ROOT.glob("cases/*/*.*"))
