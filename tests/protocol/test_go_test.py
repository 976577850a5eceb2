"""`go test -json` as a protocol, and a module's tests as a suite."""

import json

import pytest
from support import Run, bringup, set_up, write_tree

MODULE = {
    "m/go.mod": "module example.test/m\ngo 1.18\n",
    "m/a/testdata/word": "data",
    "m/a/a_test.go": """package a
import ("os"; "testing")
func TestData(t *testing.T) { if _, e := os.Stat("testdata/word"); e != nil { t.Fatal(e) } }
// Unlike TestExits, it prints no whole line.
 func /* oddly set */ TestSkips(t *testing.T) { print("so far"); t.Skip("not today") }
func TestTable(t *testing.T) {
    t.Run("good", func(t *testing.T) { t.Parallel() })
    t.Run("bad", func(t *testing.T) { t.Parallel(); t.Error("7 is not 8") })
}
""",
    "m/a/exit_test.go": 'package a\nimport ("syscall"; "testing")\n'
                        'func TestExits(t *testing.T) { println("PASS"); syscall.Exit(0) }\n',
    "m/a/other_windows_test.go": 'package a\nimport "testing"\nfunc TestOther(t *testing.T) {}\n',
    "m/b/b_test.go": 'package b\nimport "testing"\nfunc TestBroken(t *testing.T) { nonsense }\n',
    "m/c/c_test.go": "//go:build amd64 &&\n\npackage c\n",
    "m/_hidden/h_test.go": "nonsense",
}


def test_a_modules_tests(tmp_path):
    set_up("host", "-r", "go")
    write_tree(tmp_path, MODULE)
    assert bringup("new", "suite", "m", cwd=tmp_path).returncode == 0
    run = Run(bringup("run", "m", "-t", "host", "--no-explain", "-o", "out", cwd=tmp_path),
              tmp_path / "out")
    statuses = {name.split("_test.go")[0].split("/")[-1] + name.split("_test.go")[1]: status
                for name, status in run.statuses().items()}
    assert statuses == {
        "a": "BLOCKED", "a#TestData": "PASS", "a#TestSkips": "UNSUPPORTED", "a#TestTable": "FAIL",
        "a#TestTable/good": "PASS", "a#TestTable/bad": "FAIL", "exit": "BLOCKED",
        "exit#TestExits": "FAIL", "other_windows": "UNSUPPORTED", "b": "FAIL", "c": "FAIL"}
    assert "7 is not 8" in run.stdout


@pytest.mark.parametrize("events, status", [
    ("start p; run p T; pass p T; pass p", "PASS"),
    ("start p; start q; run p T; run q T; pass q T; pass q; pass p T; pass p", "PASS"),
    ("start p; skip p", "UNSUPPORTED"),
    ("", "FAIL"),
    ("run p T; pass p T", "FAIL"),
    ("start p; start q; run p T; pass p T; pass p", "FAIL"),
    ("run p T; pass p T; fail p", "FAIL"),
    ("run p T; run p U; pass p U; pass p", "FAIL"),
    ("run p T; fail p T; run p T; pass p T; pass p", "FAIL"),
    ("run p T; run p T; pass p T; pass p", "FAIL"),
    ("run q T; pass q T; pass q; build-fail", "FAIL"),
])
def test_a_stream_is_green_only_if_all_that_began_has_passed(tmp_path, events, status):
    lines = [json.dumps(dict(zip(("Action", "Package", "Test"), event.split())))
             for event in events.split(";") if event]
    write_tree(tmp_path, {"s/a.json": "\r\n".join(lines), "s/suite.ini":
                          "[suite]\ntests = *.json\nprotocol = go-test\nrun = cat %s\n"})
    run = Run(bringup("run", "s", "-t", "host", "--no-explain", "-o", "out", cwd=tmp_path),
              tmp_path / "out")
    statuses = set(run.statuses().values())
    assert "FAIL" in statuses if status == "FAIL" else statuses == {status}
