"""The Buildbot config, run for real on loopback, and the GitHub Actions workflow, linted."""

import contextlib
import json
import os
import secrets
import shlex
import shutil
import socket
import sqlite3
import subprocess
from pathlib import Path

import psutil
import pytest
from support import PROGRAM, ROOT, wait_until, write_tree

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bringup" / "tests"
WORKERS = ["one", "two"]
SUCCESS, FAILURE, RETRY = 0, 2, 5
PASSES, FAILS = "RUN: true\n", "RUN: false\n"


def call(*command, **options):
    return subprocess.run(command, timeout=900, text=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)


def must(*command, **options):
    process = call(*command, **options)
    assert process.returncode == 0, process.stdout


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Farm:
    """A user's repository, a master and its workers."""

    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), {}
        self.master, self.tree = folder / "master", folder / "my port é"
        self.public = folder / "public é"
        shutil.copytree(ROOT / "ci/buildbot", self.master)
        write_tree(self.master, {f"passwords/{name}": secrets.token_hex() for name in WORKERS})

    def configure(self, deadline):
        write_tree(self.master, {"nightly.ini": f"""
            [nightly]
            repository = {self.tree}
            targets = host mine
            shards = 2
            build = test -d cases
            bringup = {PROGRAM}
            arguments = cases
            deadline = {deadline}
            port = {self.port}
            publish = {self.public}
            [workers]
            one = *
            two = host, mine
            """})

    def commit(self, files):
        write_tree(self.tree, files)
        must("git", "init", "-b", "main", cwd=self.tree)
        must("git", "add", ".", cwd=self.tree)
        must("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
             "commit", "-m", "Change the cases", cwd=self.tree)

    def start(self, name, program):
        with open(self.folder / f"{name}.log", "a") as log:
            self.processes[name] = psutil.Popen(
                [program, "start", "--nodaemon", self.folder / name],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def start_master(self):
        must("buildbot", "create-master", self.master)
        self.start("master", "buildbot")
        wait_until(self.addresses, 120)

    def addresses(self):
        assert self.processes["master"].poll() is None, (self.folder / "master.log").read_text()
        return [tuple(each.laddr) for each in self.processes["master"].connections()
                if each.status == psutil.CONN_LISTEN]

    def start_worker(self, name):
        must("buildbot-worker", "create-worker", self.folder / name, f"127.0.0.1:{self.port}", name,
             (self.master / "passwords" / name).read_text())
        self.start(name, "buildbot-worker")

    def kill(self, name):
        """As a power cut would: the process first, and so with no farewell, then all it started."""
        process = self.processes.pop(name)
        with contextlib.suppress(psutil.NoSuchProcess):
            for victim in [process, *process.children(recursive=True)]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    victim.kill()
        process.wait(60)

    def builds(self):
        """Buildbot's own record of finished builds, as (builder, worker, result)."""
        with contextlib.closing(sqlite3.connect(self.master / "state.sqlite", 60)) as database:
            return database.execute("""
                select builders.name, workers.name, results from builds
                join builders on builders.id = builderid join workers on workers.id = workerid
                where results is not null order by builds.id""").fetchall()

    def force(self):
        (self.master / "force").touch()

    def await_night(self, number):
        def nights():
            return [result for builder, _, result in self.builds() if builder == "nightly"]
        wait_until(lambda: len(nights()) == number, 240)
        return nights()[-1], (self.public / "verdict.txt").read_text()

    def statuses(self):
        cells = json.loads((self.public / "latest/results.json").read_text())["cells"]
        return sorted((cell["case"], cell["target"], cell["status"]) for cell in cells)


@pytest.fixture
def farm(tmp_path):
    must(ROOT / "scripts/install-packages", "buildbot", "buildbot-worker")
    farm = Farm(tmp_path)
    yield farm
    for name in list(farm.processes):
        farm.kill(name)


def stalls_once(marker):
    """A case whose first run writes its folder into the marker, and then waits to be killed."""
    marker = shlex.quote(str(marker))
    return (f"TIMEOUT: 300\nRUN: if mkdir {marker}.lock; then "
            f"pwd >{marker}.new; mv {marker}.new {marker}; sleep 300; fi\n")


@pytest.mark.full
def test_buildbot_survives_a_lost_worker_then_reports_a_regression(farm):
    marker = farm.folder / "stalled"
    cases = {f"plain-{number}.test": PASSES for number in range(6)}
    cases |= {"stalls.test": stalls_once(marker), "broken.test": FAILS}
    farm.commit({"targets/mine/target.ini": "[target]\nlike = host\n",
                 **{f"cases/{name}": text for name, text in cases.items()}})
    farm.configure(deadline=240)
    farm.start_master()
    assert farm.addresses() == [("127.0.0.1", farm.port)]
    for name in WORKERS:
        farm.start_worker(name)

    farm.force()
    wait_until(marker.exists, 120)
    victim = Path(marker.read_text()).relative_to(farm.folder).parts[0]
    farm.kill(victim)
    result, verdict = farm.await_night(1)
    assert result == SUCCESS and verdict.startswith("green"), verdict
    assert farm.statuses() == sorted((name, target, "FAIL" if text == FAILS else "PASS")
                                     for name, text in cases.items() for target in ["host", "mine"])
    [(shard, worker)] = [build[:2] for build in farm.builds() if build[2] == RETRY]
    [survivor] = farm.processes.keys() - {"master"}
    assert worker == victim and (shard, survivor, SUCCESS) in farm.builds()
    assert (farm.public / "latest/matrix.html").exists()

    farm.commit({"cases/plain-3.test": FAILS})
    farm.force()
    result, verdict = farm.await_night(2)
    assert result == FAILURE and verdict.startswith("red"), verdict
    assert "plain-3.test" in verdict and "regressed" in verdict.lower()
    assert "broken.test" not in verdict
    assert ("plain-3.test", "mine", "FAIL") in farm.statuses()
    assert "regressed" in (farm.public / "latest/matrix.md").read_text().lower()


@pytest.mark.full
def test_buildbot_names_a_shard_that_no_worker_ran(farm):
    farm.commit({"cases/plain.test": PASSES})
    farm.configure(deadline=5)
    farm.start_master()
    farm.force()
    result, verdict = farm.await_night(1)
    assert result == FAILURE and verdict.startswith("red") and "host-1-of-2" in verdict, verdict
    assert not (farm.public / "latest").exists()


@pytest.mark.full
@pytest.mark.parametrize("old, new, complaint", [
    ("shards = 2", "\tSHARDS = 3\r", None),
    ("shards = 2", "shard = 2", "nightly.ini:6: shard: unknown key; did you mean 'shards'?"),
    ("shards = 2", "shards = 0", "nightly.ini:6: shards: give a whole number from 1"),
    ("= *", "= host", "no worker runs arm-hf"),
    ("two =", "three =", "write this worker's password into"),
])
def test_buildbot_checks_the_settings(farm, old, new, complaint):
    path = farm.master / "nightly.ini"
    text = path.read_text().replace("repository =", f"repository = {farm.tree}")
    path.write_text(text.replace(old, new), "utf-8-sig")
    process = call("buildbot", "checkconfig", farm.master)
    assert process.returncode == bool(complaint), process.stdout
    assert (complaint or "good") in process.stdout and "Traceback" not in process.stdout


def actionlint():
    prefix = CACHE / "actionlint"
    program = shutil.which("actionlint") or prefix / "bin/actionlint"
    if not Path(program).exists():
        installer = shutil.which("micromamba") or shutil.which("conda")
        assert installer, "put actionlint, micromamba or conda on PATH"
        must(installer, "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge",
             "actionlint")
    return program


@pytest.mark.full
def test_actionlint_accepts_the_workflow_and_refuses_its_broken_twin(tmp_path):
    workflow, twin = ROOT / ".github/workflows/nightly.yml", tmp_path / "twin.yml"
    must(actionlint(), workflow)
    twin.write_text(workflow.read_text().replace("needs: shard", "needs: shards"))
    assert "does not exist" in call(actionlint(), twin).stdout
