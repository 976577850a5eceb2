"""What Buildbot lacks: a trigger with a deadline, forcing without a web page, and publishing."""

from datetime import date
from pathlib import Path
from typing import Any

from buildbot.plugins import util
from buildbot.process.buildstep import BuildStep
from buildbot.schedulers.base import BaseScheduler
from buildbot.steps.trigger import Trigger
from twisted.application.internet import TimerService
from twisted.internet.defer import ensureDeferred


class ForceByFile(BaseScheduler):
    """Starts a build when a file appears, and removes the file."""

    compare_attrs = ("path",)

    def __init__(self, path: Path, **options: Any) -> None:
        super().__init__(**options)
        self.path = path
        timer: Any = TimerService
        timer(1, self.poll).setServiceParent(self)

    def poll(self) -> Any:
        if not self.active or not self.path.exists():
            return None
        self.path.unlink()
        return self.addBuildsetForSourceStampsWithDefaults(reason="forced", sourcestamps=[])


class RunShards(Trigger):
    """Waits for the shards, but cancels those left at the deadline: their workers may be gone."""

    def __init__(self, seconds: int, **options: Any) -> None:
        super().__init__(waitForFinish=True, updateSourceStamp=True, **options)
        self.seconds = seconds

    def cancel_shards(self) -> None:
        for request in self.brids:
            self.master.data.control("cancel", {"reason": "the night's deadline passed"},
                                     ("buildrequests", request))

    def run(self) -> Any:
        return ensureDeferred(self.wait())

    async def wait(self) -> Any:
        deadline = self.master.reactor.callLater(self.seconds, self.cancel_shards)
        try:
            result = await super().run()
        finally:
            if deadline.active():
                deadline.cancel()
        # The merge must follow, since it names what is missing.
        return result if self.ended or result == util.SUCCESS else util.WARNINGS


class NameNight(BuildStep):
    """Sets the property `night`, a folder's name that sorts by time."""

    def run(self) -> Any:
        self.setProperty("night", f"{date.today()}-{self.getProperty('buildnumber'):05}", self.name)
        return util.SUCCESS


class Publish(BuildStep):
    """Writes the verdict and the steps' words, and makes a complete night the next baseline."""

    def __init__(self, folder: Path, **options: Any) -> None:
        super().__init__(alwaysRun=True, **options)
        self.folder = folder

    async def words_of(self, name: str) -> str:
        path = ("builds", self.build.buildid, "steps", name, "logs", "stdio", "contents")
        log = await self.master.data.get(path)
        # Each stored line starts with its stream, and "h" marks Buildbot's own.
        lines = log["content"].split("\n") if log else []
        return "".join(f"{line[1:]}\n" for line in lines if line[:1] in ("o", "e"))

    async def verdict(self, night: Path) -> str:
        if self.build.results in (util.SUCCESS, util.WARNINGS):
            return f"green {night.name}\n" + await self.words_of("diff")
        failed = next((step.name for step in self.build.executedSteps
                       if step.results in (util.FAILURE, util.EXCEPTION)), "stopped")
        return f"red {night.name}: {failed}\n" + await self.words_of(failed)

    def replace(self, name: str) -> None:
        (self.folder / ".new").replace(self.folder / name)

    def run(self) -> Any:
        return ensureDeferred(self.publish())

    async def publish(self) -> Any:
        night = self.folder / self.getProperty("night")
        verdict = await self.verdict(night)
        night.mkdir(parents=True, exist_ok=True)
        (night / "verdict.txt").write_text(verdict, "utf-8")
        new = self.folder / ".new"
        new.unlink(missing_ok=True)
        if (night / "results.json").exists():
            new.symlink_to(night.name)
            self.replace("latest")
        new.write_text(verdict, "utf-8")
        self.replace("verdict.txt")
        return util.SUCCESS
