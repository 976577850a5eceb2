"""Simple RUN lines bypass the shell, and mean what they would mean to bash."""

import random

from support import write_tree

TOOLS = {"say": '#!/bin/sh\necho "out $#:$*"; echo err >&2\n',
         "pass": "#!/bin/sh\nexec cat\n",
         "status": '#!/bin/sh\ncat; exit "$1"\n',
         "die": '#!/bin/sh\ncat; kill -"$1" $$\n',
         "plain": "cat; echo no first line\n"}
SOURCES = ["true", "false", "TOOLS/say", "TOOLS/say 'a  b' \"c|d\" e\\ f '&&' ''",
           "TOOLS/say x 2>&1", "setsid TOOLS/status 4", "printenv PWD TZ"]
FILTERS = ["TOOLS/pass", "TOOLS/status 0", "TOOLS/status 3", "TOOLS/status 7", "TOOLS/die SEGV",
           "TOOLS/die ABRT 2>&1", "TOOLS/plain", "wc -l"]


def random_script(generator):
    def pipeline():
        return " | ".join([generator.choice(SOURCES),
                           *generator.choices(FILTERS, k=generator.choice([0, 0, 1, 2]))])
    return "".join("RUN: " + " && ".join(pipeline() for _ in range(generator.randint(1, 2))) + "\n"
                   for _ in range(generator.randint(1, 3)))


def seen(run, name):
    """The verdict, and the lines of output in any order."""
    log = (run.folder / run[name]["log"]).read_text().replace(name, "NAME").splitlines()
    return run[name].get("reason"), sorted(line for line in log if not line.startswith("$ "))


def test_both_ways_agree(run_tree, tmp_path):
    for name in write_tree(tmp_path / "tools", TOOLS).iterdir():
        name.chmod(0o755)
    generator = random.Random(9)
    scripts = [random_script(generator).replace("TOOLS", str(tmp_path / "tools"))
               for _ in range(150)]
    run = run_tree({**{f"direct-{i}.test": script for i, script in enumerate(scripts)},
                    **{f"bash-{i}.test": script + "RUN: :\n" for i, script in enumerate(scripts)}})
    assert set(run.statuses().values()) == {"PASS", "FAIL"}
    for i, script in enumerate(scripts):
        assert seen(run, f"direct-{i}.test") == seen(run, f"bash-{i}.test"), script


def test_no_shell_is_started_unless_it_is_needed(run_tree):
    parent = "RUN: sh -c 'cat /proc/$PPID/comm' | grep -x {}\n"
    run = run_tree({"simple.test": parent.format("bringup"),
                    "variable.test": "RUN: export A=1\nRUN: printenv A\n" + parent.format("bash"),
                    "folder.test": "RUN: mkdir d\nRUN: cd d\nRUN: test ! -e d\n",
                    "builtin.test": "RUN: umask 77\nRUN: touch f\nRUN: stat -c %%a f | grep 600"})
    assert set(run.statuses().values()) == {"PASS"}, run.stdout


def test_a_program_that_cannot_start(run_tree):
    run = run_tree({"absent.test": "RUN: ./nothing", "unknown.test": "RUN: no-such-program",
                    "data.test": "RUN: touch data && ./data"})
    assert [cell["reason"][-4:-1] for cell in run.cells] == ["127", "126", "127"]
    assert "./nothing: No such file" in run["absent.test"]["output"]


def test_what_one_line_starts_lasts_until_the_cell_ends(run_tree):
    run = run_tree({"a.test": "RUN: sh -c 'sleep 600 & echo $! >pid'\n"
                              "RUN: sh -c 'grep -v zombie /proc/$(cat pid)/status | grep State'"})
    assert run.statuses() == {"a.test": "PASS"}, run.stdout
