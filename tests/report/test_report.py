"""The report's four files, as Chromium, prove, cmark-gfm and an XML parser read them."""

import html
import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from support import ROOT, bringup, wait_until, write_tree

AWKWARD = "</script><img src=x><!-- ]]> a|b \\| `c` *d* &amp; \"é\" + 50% \\# # SKIP"
UNPRINTABLE = "\x01\x1b[1m\r\nok 9\uffff"
ROUTES = {"host": "native", "aix-ppc": "stand-in", "netbsd-x86": "build-only"}
STATUSES = "PASS FLAKYPASS BUILT XFAIL UNSUPPORTED BLOCKED UNRESOLVED XPASS TIMEOUT FAIL".split()


def cell(name, status="PASS", target="host", **more):
    reason = {} if status == "PASS" else {"reason": "why " + status.lower()}
    return {"case": name, "target": target, "runtime": "c", "route": ROUTES[target],
            "status": status, "seconds": 0.1, **reason, **more}


def store(path, cells, day=1, **about):
    lanes = [{"target": target, "runtime": "c", "route": ROUTES[target],
              "versions": {"compiler": f"clang version 14.0.{day}"}}
             for target in sorted({each["target"] for each in cells})]
    run = {"started": f"2026-03-{day:02}T02:00:00Z", "lanes": lanes, **about}
    document = json.dumps({"format": 1, "run": run, "cells": cells})
    return write_tree(path, {"results.json": document})


def report(*arguments):
    process = bringup("report", *arguments)
    assert process.returncode == 0, process.stderr
    return (ROOT / process.stdout.strip()).parent


def prove(folder):
    process = subprocess.run(["prove", "-e", "cat", folder / "results.tap"], text=True,
                             capture_output=True, timeout=60)
    assert "Parse errors" not in process.stdout
    return process


def rendered(folder):
    return subprocess.check_output(["cmark-gfm", "--unsafe", "-e", "table", folder / "matrix.md"],
                                   encoding="utf-8", timeout=60)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, folder, fragment=""):
        self.driver.get("about:blank")
        self.driver.get((folder / "matrix.html").as_uri() + fragment)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def cases(self):
        return self.texts("tbody th[scope=row]")

    def panel(self):
        wait_until(lambda: self.texts("dialog[open]"), 10)
        return self.texts("dialog[open]")[0]

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless disable-gpu disable-quic no-first-run disable-background-networking "
                 "disable-component-update disable-sync window-size=1300,900").split():
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert not [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """Five runs, given out of order. boot/start.c breaks on the fourth night."""
    folder = tmp_path_factory.mktemp("nights")
    for day in range(1, 6):
        broken = day >= 4
        cells = [cell("boot/start.c", "FAIL" if broken else "PASS", "aix-ppc"),
                 cell("abi/alone.c", "FAIL", "aix-ppc"),
                 cell("gc/scan.c", "BLOCKED", "aix-ppc", rung="boot/start.c") if broken
                 else cell("gc/scan.c", "PASS", "aix-ppc"),
                 cell("boot/start.c"), cell("boot/start.c", "BUILT", "netbsd-x86"),
                 cell("abi/alone.c", "XFAIL", "netbsd-x86"),
                 cell("gc/scan.c", "FAIL" if day == 2 else "PASS"),
                 cell("gc/new.lua", "FAIL" if day == 5 else "PASS", runtime="luajit")]
        store(folder / str(day), cells + [cell("gc/gone.c")] * (day < 5), day)
    written = report(*(folder / day for day in "351425"))
    assert written.resolve() == (folder / "5").resolve()
    return written


def test_changes_stand_first_with_the_versions_that_differ(page, nights):
    page.open(nights)
    regressed, lost, *versions = page.texts("#changes li")
    assert regressed.startswith("regressedgc/new.lua host") and lost.startswith("lostgc/gone.c")
    assert "14.0.4 -> clang version 14.0.5" in versions[0]
    assert page.find("#changes").location["y"] < page.find("#matrix").location["y"]
    assert "| regressed | host (native) luajit gc/new.lua |" in (nights / "matrix.md").read_text()


def test_the_page_opens_with_the_grid_whose_counts_lead_to_their_cells(page, nights):
    page.open(nights)
    assert page.texts("#grid th[scope=col]") == ["boot", "abi", "gc"]
    rows = {row.split()[0] + " " + row.split()[1]: row for row in page.texts("#grid tr")[1:]}
    assert rows["aix-ppc c"].startswith("aix-ppc c stand-in✗1✗1")
    assert page.find("#grid").location["y"] < page.find("#ports").location["y"]
    page.find("#grid a[href*='luajit']").click()
    wait_until(lambda: page.cases() == ["gc/new.lua"], 10)


def test_a_sweeps_page_opens_on_its_findings(page, tmp_path):
    write_tree(tmp_path, {"small.lua": "return a + 1 -- the reproducer"})
    passes = [cell(f"codegen-integer/add-{i}") for i in range(4000)]
    alike = [cell(f"codegen-integer/sub-{i}", "FAIL", like="codegen-memory/load",
                  output="x" * 15000) for i in range(400)]
    finding = cell("codegen-memory/load", "FAIL", source=str(tmp_path / "small.lua"), count=401,
                   origins=[{"file": "/src/asm.h", "line": 992, "function": "load", "why": "ran"}],
                   evidence={"emitted": ["=> ldrb w8, [x11]"], "source": ["=> 992 case I8:"]})
    lane = {"target": "host", "runtime": "c", "route": "native",
            "coverage": {"files": [{"file": "/src/asm.h", "ran": 30, "lines": 40}]}}
    page.open(report(store(tmp_path, [*passes, *alike, finding, cell("codegen/sweep")],
                           lanes=[lane])))
    card, = page.texts(".finding")
    for part in "ldrb w8", "load asm.h:992", "case I8:", "-- the reproducer":
        assert part in card
    assert "75%, 30 of 40" in page.texts("#coverage")[0]
    assert page.find(".finding").location["y"] < 300 and not page.find("#matrix").is_displayed()
    page.find("#totals a[href='#status=FAIL']").click()
    wait_until(lambda: page.find("#matrix").is_displayed(), 10)


def test_another_baseline(page, nights, tmp_path):
    page.open(report(nights, "--baseline", nights.parent / "2", "-o", tmp_path / "new folder"))
    assert "2 regressed, 2 lost, 1 fixed" in page.texts("#changes h2")[0]


def test_headings_say_what_ran_and_what_broke_first(page, nights):
    page.open(nights)
    aix, host, netbsd = ("".join(page.texts(f"thead tr > :nth-child({at})")) for at in (2, 3, 4))
    assert "stand-in" in aix and "without its OS" in aix and "14.0.5" in aix
    assert "boot/start.cFAIL, blocks 1 cell" in aix and "gc/new.lua" in host
    assert "build-only" in netbsd and "nothing ran" in netbsd


def test_history(page, nights):
    page.open(nights, "#cell=aix-ppc/c/boot/start.c")
    assert "First failed 2026-03-04" in page.panel() and "Flake rate 0%" in page.panel()
    assert [text[0] for text in page.texts(".runs .status")] == list("✓✓✓✗✗")
    page.open(nights, "#cell=host/c/gc/scan.c")
    assert "Flake rate 20% (1 of 5 runs)" in page.panel()
    assert page.find("figure svg").get_attribute("aria-label") == "passes: 2, 2, 2, 0, 0"


@pytest.mark.parametrize("query, cases", [
    ("", ["boot/start.c", "abi/alone.c", "gc/scan.c", "gc/new.lua"]),
    ("status=BLOCKED", ["gc/scan.c"]), ("target=netbsd-x86", ["boot/start.c", "abi/alone.c"]),
    ("runtime=luajit", ["gc/new.lua"]), ("text=WHY+built", ["boot/start.c"]),
    ("changed=on", ["gc/new.lua"]), ("status=unexpected&target=host", ["gc/new.lua"])])
def test_filters(page, nights, query, cases):
    page.open(nights, "#" + query)
    assert page.cases() == cases


def test_keyboard(page, nights):
    page.open(nights)
    page.press("/", "scan")
    assert page.cases() == ["gc/scan.c"] and page.driver.current_url.endswith("#text=scan")
    page.press(*[Keys.TAB] * 7, Keys.RIGHT, Keys.ENTER)  # past four filters and two rungs
    assert "c on host" in page.panel()
    page.press(Keys.ESCAPE)
    wait_until(lambda: page.driver.current_url.endswith("#text=scan"), 10)
    page.press(Keys.LEFT, Keys.ENTER)
    assert "Follows fromboot/start.c" in page.panel()


def test_the_theme_follows_the_system(page, nights):
    grounds = []
    for scheme in "dark", "light":
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        page.open(nights)
        grounds.append(int(page.find("body").value_of_css_property("background-color")[5:]
                           .split(",")[0]))
    assert grounds[0] < 50 and grounds[1] > 200


def test_a_real_crash_opens_to_its_cause(page, run_tree):
    source = ("// RUN: %cc %s -o %t && %run %t\n"
              "int main(void) { static char code[16] = {0xc3}; ((void (*)(void))code)(); }\n")
    run = run_tree({"jump.c": source, "fine.c": "// RUN: true\n// not worth embedding\n"})
    page.open(report(run.folder), "#cell=host/c/jump.c")
    crash = run["jump.c"]
    for text in (source, crash["repeat"], crash["cause"]["summary"], crash["cause"]["fix"],
                 *crash["cause"]["evidence"], *crash["evidence"]["backtrace"]):
        assert text in page.panel()
    assert "not worth embedding" not in (run.folder / "matrix.html").read_text()


def test_a_source_is_capped_and_must_be_a_regular_file(tmp_path):
    os.mkfifo(tmp_path / "pipe.c")
    write_tree(tmp_path, {"big.c": b"opening \0\xff" + b"x" * 3_000_000})
    cells = [cell(name, "FAIL", source=name) for name in ("pipe.c", "big.c", "absent.c")]
    text = (report(store(tmp_path, cells, folder=str(tmp_path))) / "matrix.html").read_text()
    assert r"opening \\x00\\xff" in text and len(text) < 100_000


def test_any_text_stays_text(page, tmp_path):
    name = AWKWARD + UNPRINTABLE
    broken = cell(name, "FAIL", reason=name, output=name + "\n\n</pre>\n# title")
    folder = report(store(tmp_path / "old", [cell(name)]), store(tmp_path / "new", [broken], 2))
    page.open(folder)
    page.find("tbody a").click()
    assert page.panel().count(AWKWARD) == 3 and not page.texts("img")
    case = ElementTree.parse(folder / "junit.xml").find(".//testcase")
    assert case.get("name").startswith(AWKWARD) and AWKWARD in case.find("failure").text
    assert "Tests: 1 Failed: 1" in prove(folder).stdout
    markdown = rendered(folder)
    assert "<img" not in markdown and "<em>" not in markdown and markdown.count("<h1>") == 1
    assert f"<td>host (native) c {AWKWARD}" in html.unescape(markdown)


@pytest.mark.parametrize("status, passes, element, directive", [
    ("PASS", True, None, "a.c"), ("FLAKYPASS", True, "flakyFailure", ": FLAKYPASS"),
    ("XFAIL", True, "skipped", "# TODO XFAIL: why xfail"), ("UNRESOLVED", False, "error", ""),
    *((status, True, "skipped", f"# SKIP {status}: why")
      for status in ("BUILT", "UNSUPPORTED", "BLOCKED")),
    *((status, False, "failure", status) for status in ("FAIL", "XPASS", "TIMEOUT"))])
def test_each_status_for_ci(tmp_path, status, passes, element, directive):
    folder = report(store(tmp_path, [cell("a.c", status, "aix-ppc")]))
    assert (prove(folder).returncode == 0) == passes
    assert directive in (folder / "results.tap").read_text().splitlines()[2]
    suite = ElementTree.parse(folder / "junit.xml").find("testsuite")
    assert suite.get("name") == "aix-ppc (stand-in)"
    assert next((child.tag for child in suite.find("testcase")), None) == element
    for count, tag in ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
        assert int(suite.get(count)) == (tag == element)


def test_a_known_failure_and_a_failure_rate(page, tmp_path):
    cells = [cell("a.c", "XFAIL", known=True), cell("b.c", "FAIL", runs=8, failures=3)]
    page.open(report(store(tmp_path, cells)), "#cell=host/c/a.c")
    assert "known failures" in page.panel()
    page.open(tmp_path, "#cell=host/c/b.c")
    assert "Failed 3 of 8 runs" in page.panel() and "known failures" not in page.panel()
    assert "failed 3 of 8 runs" in (tmp_path / "results.tap").read_text()


def test_an_incomplete_run_is_not_green(page, tmp_path):
    folder = report(store(tmp_path, [cell("a.c")], planned=3))
    assert prove(folder).returncode and "incomplete" in rendered(folder)
    assert ElementTree.parse(folder / "junit.xml").find(".//error") is not None
    page.open(folder)
    assert "2 cells" in page.find("#missing").text


def test_a_run_with_no_cells(page, tmp_path):
    page.open(report(store(tmp_path, [])))
    assert page.find("#count").text == "0 of 0 cells" and prove(tmp_path).returncode == 0


def test_a_large_run_stays_small(page, tmp_path):
    cells = [cell(f"f{at % 40}/{at}.c", STATUSES[at % 10], target, output="<" * 1000 * (at % 10))
             if at % 7 == 0 else cell(f"f{at % 40}/{at}.c", target=target)
             for at in range(7000) for target in ROUTES]
    folder = report(store(tmp_path, cells))
    assert (folder / "matrix.md").stat().st_size < 1 << 20
    assert (folder / "matrix.html").stat().st_size < 6 << 20
    assert len(ElementTree.parse(folder / "junit.xml").findall(".//testcase")) == 21000
    page.open(folder)
    first = len(page.cases())
    assert first <= 300
    page.driver.execute_script("scrollTo(0, document.body.scrollHeight)")
    wait_until(lambda: len(page.cases()) > first, 10)
    page.open(folder, "#cell=host/c/f39/6999.c")
    assert "f39/6999.c" in page.panel()


def test_markdown_is_cut_to_fit_a_job_summary(tmp_path):
    folder = report(store(tmp_path, [cell(f"{at}{'|' * 400}/a.c") for at in range(700)]))
    assert (folder / "matrix.md").stat().st_size < 1 << 20 and "Cut short" in rendered(folder)


def test_bad_input(tmp_path):
    assert bringup("report").returncode == 2
    process = bringup("report", write_tree(tmp_path, {"results.json": "{"}))
    assert process.returncode == 2 and "results.json" in process.stderr
    assert not (tmp_path / "matrix.html").exists()
