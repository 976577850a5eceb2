"""Reads nightly.ini and the workers' passwords from the master's folder."""

import configparser
import difflib
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from buildbot.config import ConfigErrors

DEFAULTS = {
    "repository": "",
    "branch": "main",
    "targets": "",
    "shards": "1",
    "build": "make build-packages all",
    "bringup": "build/bringup",
    "setup": "yes",
    "arguments": "",
    "hour": "2",
    "deadline": "21600",
    "interface": "127.0.0.1",
    "port": "9989",
    "publish": "public",
}
MASTER_WORKER = "master"


@dataclass(frozen=True)
class Worker:
    name: str
    password: str
    targets: list[str]


@dataclass(frozen=True)
class Settings:
    folder: Path
    repository: str
    branch: str
    targets: list[str]
    shards: int
    build: str
    bringup: str
    setup: bool
    arguments: list[str]
    hour: int
    deadline: int
    interface: str
    port: int
    publish: Path
    workers: list[Worker]


class SettingsFile:
    """nightly.ini. Whatever is wrong in it raises ConfigErrors, which Buildbot prints."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.parser = configparser.ConfigParser(interpolation=None, delimiters="=")
        self.parser.read_dict({"nightly": DEFAULTS, "workers": {}})
        try:
            self.lines = [line.strip() for line in path.read_text("utf-8-sig").splitlines()]
            self.parser.read_file(self.lines, str(path))
        except (OSError, UnicodeError, configparser.Error) as error:
            raise ConfigErrors([f"cannot read {path}: {error}"]) from None
        for section in set(self.parser.sections()) - {"nightly", "workers"}:
            self.refuse(f"[{section}]", "unknown section; use [nightly] or [workers]")
        for key in set(self.parser["nightly"]) - set(DEFAULTS):
            nearest = difflib.get_close_matches(key, DEFAULTS, 1, 0)[0]
            self.refuse(key, f"unknown key; did you mean '{nearest}'?")

    def refuse(self, key: str, problem: str) -> NoReturn:
        places = (f":{number}" for number, line in enumerate(self.lines, 1)
                  if line.split("=")[0].strip().lower() == key.lower())
        raise ConfigErrors([f"{self.path}{next(places, '')}: {key}: {problem}"])

    def text(self, key: str) -> str:
        return self.parser["nightly"][key]

    def required(self, key: str) -> str:
        return self.text(key) or self.refuse(key, "give it a value under [nightly]")

    def number(self, key: str, least: int, most: int) -> int:
        if not self.text(key).isdecimal() or not least <= int(self.text(key)) <= most:
            self.refuse(key, f"give a whole number from {least} to {most}")
        return int(self.text(key))

    def flag(self, key: str) -> bool:
        try:
            return self.parser.getboolean("nightly", key)
        except ValueError:
            self.refuse(key, "give yes or no")

    def words(self, key: str) -> list[str]:
        try:
            return shlex.split(self.text(key))
        except ValueError as error:
            self.refuse(key, str(error).lower())


def names(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def read_worker(file: SettingsFile, name: str, targets: list[str]) -> Worker:
    if name == MASTER_WORKER or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        file.refuse(name, f"name it with letters, digits, - and _, and not '{MASTER_WORKER}'")
    path = file.path.parent / "passwords" / name
    password = path.read_text().strip() if path.is_file() else ""
    if not password:
        file.refuse(name, f"write this worker's password into {path}")
    own = names(file.parser["workers"][name])
    return Worker(name, password, targets if "*" in own else own)


def read_settings(folder: Path) -> Settings:
    file = SettingsFile(folder / "nightly.ini")
    repository = file.required("repository")
    targets = names(file.required("targets"))
    workers = [read_worker(file, name, targets) for name in file.parser["workers"]]
    for target in targets:
        if not any(target in worker.targets for worker in workers):
            file.refuse("targets", f"no worker runs {target}; give it to one under [workers]")
    return Settings(
        folder=folder, repository=repository, branch=file.required("branch"), targets=targets,
        shards=file.number("shards", 1, 256), build=file.text("build"),
        bringup=file.required("bringup"), setup=file.flag("setup"),
        arguments=file.words("arguments"), hour=file.number("hour", 0, 23),
        deadline=file.number("deadline", 1, 7 * 86400), interface=file.required("interface"),
        port=file.number("port", 1, 65535), publish=folder / file.required("publish"),
        workers=workers)
