"""The manual's links lead somewhere, and its reference has every key."""

import re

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


def test_the_reference_has_every_key():
    reference = (ROOT / "docs/reference.md").read_text()
    keys = re.findall(r'"([a-z-]+)", [A-Z]', (ROOT / "harness/suite/keys.def").read_text())
    assert len(keys) > 90 and not [key for key in keys if f"`{key}`" not in reference]
