"""Other projects' suites run unedited, and a runtime's own build or sysroot is what really runs."""


from support import write_tree


def program(text, status=0):
    return ('#include <stdio.h>\nint main(void) { setbuf(stdout, 0); '
            f'printf("{text}\\n", (int)sizeof(long)); fputs("err\\n", stderr); return {status}; }}')


def test_conventions(run_cells, tmp_path):
    write_tree(tmp_path / "suite", {
        "mlton/size.c": program("%d"), "mlton/size.ok": "4\nerr\n",
        "mlton/size.amd64-linux.ok": "8\nerr\n", "mlton/size.x86-linux.ok": "never\n",
        "mlton/dies.c": program("a", 1), "mlton/dies.ok": "a\nerr\nNonzero exit status.\n",
        "mlton/should-not-die.c": program("a", 1), "mlton/should-not-die.ok": "a\nerr\n",
        "c-testsuite/both.c": program("a"), "c-testsuite/both.c.expected": "\ufeffa\r\nerr\r\n",
        "c-testsuite/one.c": program("a"), "c-testsuite/one.c.expected": "a\n",
        "llvm/three.c": program("a", 3), "llvm/three.reference_output": "a\nerr\nexit 3\n",
        "llvm/zero.c": program("a", 3), "llvm/zero.reference_output": "a\nerr\nexit 0\n",
        "status/flag.c": "int main(void) { return WANTED - 7; }", "status/no.c": program("a", 1)})
    run = run_cells("suite", "-t", "host,arm-hf", "--cflags", "-w -DWANTED=7", cwd=tmp_path)
    failed = {"mlton/should-not-die.c", "c-testsuite/one.c", "llvm/zero.c", "status/no.c"}
    assert len(run.cells) == 18
    assert all(cell["status"] == ("FAIL" if cell["case"] in failed else "PASS")
               for cell in run.cells), run.stdout
    assert "-exit 0\n+exit 3" in run["llvm/zero.c", "arm-hf"]["output"]


def test_a_file_of_this_machine_does_not_leak_into_a_sysroot(run_tree):
    reader = 'class P {{ static void Main() {{ System.IO.File.ReadAllBytes("{}"); }} }}'
    run = run_tree({"leak.cs": reader.format("/usr/include/stdio.h"),
                    "own.cs": reader.format("/etc/mono/config")}, target="arm-hf")
    assert run.statuses() == {"leak.cs": "UNRESOLVED", "own.cs": "PASS"}
    assert "this machine's /usr/include/stdio.h" in run["leak.cs"]["reason"]


def test_a_host_keeps_a_runtime_or_has_its_own(run_cells, tmp_path):
    write_tree(tmp_path, {
        "runtimes/toy/runtime.ini": "extensions = .toy\nbinary = %{root}/bin/toy\n"
                                    "build-binary = %{root}/src/toy\n"
                                    "exec = %run %{binary} %{root}\n",
        "cases/a.toy": "", "cases/a.ok": "one\n", "home/.keep": "", "tree/data": "one\n",
        "tree/old": "", "tree/src/toy": '#!/bin/sh\ncat "$1/data"\n', "tree/src/toy.o": ""})
    (tmp_path / "tree/src/toy").chmod(0o755)

    def run(root="tree"):
        return run_cells("cases", "-t", "host", "--shell", f"host=env HOME={tmp_path}/home sh",
                         "--runtime-root", f"toy={root}", cwd=tmp_path).cells[0]["status"]
    assert run() == "PASS"
    roots = tmp_path / "home/.cache/bringup/roots"
    first, = roots.iterdir()
    (tmp_path / "tree/data").write_text("two\n")
    (tmp_path / "tree/old").unlink()
    assert run() == "FAIL"
    there, = set(roots.iterdir()) - {first}
    assert sorted(path.name for path in there.rglob("*")) == ["data", "src", "toy"]

    assert run(f"host:{there}") == "UNSUPPORTED"
    (there / "src").rename(there / "bin")
    (there / "data").write_text("one\n")
    assert run(f"host:{there}") == "PASS"
