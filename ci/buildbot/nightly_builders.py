"""The night: a builder for each target and shard, and one that joins and judges their results."""

from pathlib import Path
from typing import Any

from buildbot.plugins import schedulers, steps, util, worker
from nightly_parts import ForceByFile, NameNight, Publish, RunShards
from nightly_settings import MASTER_WORKER, Settings

HISTORY_NIGHTS = 30
# A worker runs one build at a time, so its builders share these folders.
CHECKOUT, RUN = "../checkout", "../run"
# Red cells (1) and unresolved ones (3) are results, for the diff to judge.
HAS_RESULTS = {0: util.SUCCESS, 1: util.SUCCESS, 3: util.SUCCESS}


def shard_name(target: str, shard: int, settings: Settings) -> str:
    return f"{target}-{shard}-of-{settings.shards}"


def tonight(folder: Path, *below: str) -> Any:
    return util.Transform(lambda night: str(folder.joinpath(night, *below)), util.Property("night"))


def shell(settings: Settings, name: str, command: Any, **options: Any) -> Any:
    # Logs leave the environment out, since a worker's may hold secrets.
    return steps.ShellCommand(name=name, command=command, logEnviron=False, timeout=None,
                              maxTime=settings.deadline, interruptSignal="TERM", **options)


def checkout_steps(settings: Settings) -> list[Any]:
    # "clean" keeps what git ignores: build products, and a worker's own local.ini.
    checkout = steps.Git(name="checkout", repourl=settings.repository, branch=settings.branch,
                         mode="full", method="clean", logEnviron=False, haltOnFailure=True)
    if not settings.build:
        return [checkout]
    return [checkout, shell(settings, "build", settings.build, haltOnFailure=True)]


def builder(name: str, workers: list[str], build_steps: list[Any]) -> Any:
    factory = util.BuildFactory(build_steps)
    factory.workdir = CHECKOUT
    return util.BuilderConfig(name=name, workernames=workers, factory=factory)


def shard_builder(settings: Settings, target: str, shard: int) -> Any:
    """Buildbot itself queues the build again if its worker is lost."""
    name = shard_name(target, shard, settings)
    run = [settings.bringup, "run", *settings.arguments, "-t", target, "-o", RUN,
           "--shard", f"{shard}/{settings.shards}", "--revision", util.Property("got_revision")]
    return builder(name, [each.name for each in settings.workers if target in each.targets], [
        *checkout_steps(settings),
        # A target that cannot be set up leaves the run incomplete, which the diff reports.
        shell(settings, "setup", [settings.bringup, "setup", target], doStepIf=settings.setup,
              flunkOnFailure=False, warnOnFailure=True),
        shell(settings, "clear", ["rm", "-rf", RUN], haltOnFailure=True),
        shell(settings, "run", run, decodeRC=HAS_RESULTS, haltOnFailure=True),
        steps.DirectoryUpload(name="upload", workersrc=RUN, compress="gz",
                              masterdest=tonight(settings.folder / "shards", name)),
    ])


def night_builder(settings: Settings, shards: list[str]) -> Any:
    uploads = settings.folder / "shards"
    night, latest = tonight(settings.publish), settings.publish / "latest"

    def report(_: Any) -> list[str]:
        nights = sorted(str(path.parent) for path in settings.publish.glob("[0-9]*/results.json"))
        return [settings.bringup, "report", *nights[-HISTORY_NIGHTS:]]

    def merge(_: Any) -> list[Any]:
        # The baseline hands on the verdicts of the cells that have none tonight.
        baseline = ["--baseline", str(latest), "--stay-red"] if latest.exists() else []
        return [settings.bringup, "merge", *(tonight(uploads, name) for name in shards),
                "-o", night, *baseline]

    def diff(_: Any) -> list[Any]:
        # A first night is compared with itself, which still shows whether it is complete.
        return [settings.bringup, "diff", str(latest) if latest.exists() else night, night]

    return builder("nightly", [MASTER_WORKER], [
        NameNight(name="name"),
        *checkout_steps(settings),
        shell(settings, "clear", ["rm", "-rf", str(uploads)], haltOnFailure=True),
        RunShards(settings.deadline, name="shards", schedulerNames=["shards"],
                  copy_properties=["night"]),
        shell(settings, "merge", util.renderer(merge), decodeRC=HAS_RESULTS, haltOnFailure=True),
        shell(settings, "diff", util.renderer(diff)),
        shell(settings, "report", util.renderer(report), flunkOnFailure=False, warnOnFailure=True),
        Publish(settings.publish, name="publish"),
    ])


def configuration(settings: Settings) -> dict[str, Any]:
    shards = [shard_builder(settings, target, shard)
              for target in settings.targets for shard in range(1, settings.shards + 1)]
    names = [shard.name for shard in shards]
    interface = settings.interface.replace(":", r"\:")
    return {
        "title": "bringup nightly",
        "buildbotNetUsageData": None,
        "protocols": {"pb": {"port": f"tcp:{settings.port}:interface={interface}"}},
        "workers": [worker.LocalWorker(MASTER_WORKER, max_builds=1),
                    *(worker.Worker(each.name, each.password, max_builds=1, keepalive_interval=60)
                      for each in settings.workers)],
        "builders": [night_builder(settings, names), *shards],
        "schedulers": [
            schedulers.Nightly(name="nightly", builderNames=["nightly"], branch=settings.branch,
                               hour=settings.hour, minute=0),
            ForceByFile(settings.folder / "force", name="force", builderNames=["nightly"]),
            schedulers.Triggerable(name="shards", builderNames=names),
        ],
    }
