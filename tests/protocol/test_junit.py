"""JUnit XML, as its various drivers write it."""

import pytest
from support import write_tree

SUITE = "[suite]\nruntime = perl\ntests = *.xml\nprotocol = junit\nrun = cp %s %{results}\n"
A = '<testcase name="a"/>'


@pytest.fixture
def read(run_cells, tmp_path):
    def run(files):
        write_tree(tmp_path / "t", {"suite.ini": SUITE, **files})
        return run_cells("t", "-t", "host", "--no-explain", cwd=tmp_path)
    return run


def test_what_a_test_case_says(read):
    cases = {'status="run" result="completed">': "PASS", 'status="notrun">': "UNSUPPORTED",
             'status="disabled">': "UNSUPPORTED", 'status="run" result="skipped">': "UNSUPPORTED",
             'status="fail">': "FAIL", 'status="fail"><skipped/>': "FAIL",
             'status="odd">': "UNRESOLVED", "><flakyFailure/>": "PASS", "><rerunError/>": "FAIL",
             "><skipped/><error/>": "FAIL", "><failure/><skipped/>": "FAIL",
             "><system-out><![CDATA[<failure/>]]></system-out><!-- <error/> -->": "PASS"}
    xml = "".join(f'<testcase name="{at}" {rest}</testcase>' for at, rest in enumerate(cases))
    statuses = read({"a.xml": f"<testsuite>{xml}</testsuite>"}).statuses()
    assert {rest: statuses[f"a.xml#{at}"] for at, rest in enumerate(cases)} == cases


def test_counts_and_form(read):
    files = {f'tests="1" failures="0">{A}': "PASS", f'tests="2">{A}': "FAIL",
             f'errors="1">{A}': "FAIL", 'tests="0" failures="1">': "FAIL",
             f'tests="1" skipped="1">{A}': "FAIL", f'tests="2" skipped="1">{A}': "PASS",
             f'tests="2"><testsuite tests="1">{A}</testsuite>{A}': "PASS",
             f'>{A}<testsuite tests="2">{A}</testsuite>': "FAIL", f">{A}<open>": "FAIL",
             f">{A}&nothing;": "FAIL"}
    statuses = read({f"{at}.xml": f"<testsuite {rest}</testsuite>"
                     for at, rest in enumerate(files)}).statuses()
    assert {rest: statuses[f"{at}.xml"] for at, rest in enumerate(files)} == files


def test_encodings_and_entities(read):
    xml = ('<?xml version="1.0" encoding="{}"?>\r\n<testsuite><testcase name="é&#233;&#xe9;">'
           "<failure>\n a &lt; <![CDATA[b &amp;]]>\nmore</failure></testcase></testsuite>")
    files = {f"{codec}.xml": xml.format(name).encode(codec) for codec, name in
             [("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("latin-1", "ISO-8859-1")]}
    run = read(files)
    assert {run[f"{name}#ééé"]["reason"] for name in files} == {"a < b &amp;"}


def test_tests_of_one_name_stay_apart(read):
    run = read({"a.xml": f'<testsuite>{A}<testcase name="a"><failure/></testcase>'
                         f'<testcase name="a (2)"/>{A}</testsuite>'})
    assert run.statuses() == {"a.xml": "BLOCKED", "a.xml#a": "PASS", "a.xml#a (2)": "PASS",
                              "a.xml#a (3)": "FAIL", "a.xml#a (4)": "PASS"}
