"""clang-tidy, which is not run again on what it has passed.

A clean pass is recorded as an empty file, named by a hash of all that the verdict depends on. The
hash leaves out where the checkout is, so that a fresh clone finds the same records.
"""

import contextlib
import hashlib
import json
import pathlib
import shlex
import subprocess

from linters import linter
from support import CACHE


class Tidy:
    """Checks files below `root`. `generated` is a folder of headers, whose path may vary."""

    def __init__(self, root, generated, records=CACHE / "tidy", program=None):
        self.root, self.generated, self.records = root, generated, records
        self.program, self.compiler = program or linter("clang-tidy"), linter("clang")
        self.version = subprocess.check_output([self.program, "--version"], text=True, timeout=60)

    def inputs(self, name, flags):
        """The file, its headers and its configuration; None if it cannot be preprocessed.

        The compiler is asked every time, since a new header may hide one that has not changed.
        clang-tidy defines __clang_analyzer__, so that is defined here too.
        """
        process = subprocess.run([self.compiler, "-M", "-MT", "-", "-D__clang_analyzer__", *flags,
                                  name], cwd=self.root, text=True, capture_output=True, timeout=60)
        if process.returncode:
            return None
        _, *sources = shlex.split(process.stdout.replace("\\\n", " ").replace("'", r"\'"))
        configurations = [str(folder / ".clang-tidy") for folder in pathlib.Path(name).parents]
        return sources + [path for path in configurations if (self.root / path).exists()]

    def record(self, command, name, flags):
        """Where a clean pass over the files as they are now is recorded, or None."""
        inputs = self.inputs(name, flags)
        if inputs is None:
            return None
        words = [word.replace(str(self.generated), "GENERATED") for word in command + inputs]
        contents = [hashlib.sha256((self.root / path).read_bytes()).hexdigest() for path in inputs]
        key = json.dumps([self.version, words, contents])
        return self.records / hashlib.sha256(key.encode()).hexdigest()

    def complaints(self, name, flags):
        """What clang-tidy says against the file, which is "" if it passes."""
        command = [self.program, "--quiet", name, "--", *flags]
        record = self.record(command, name, flags)
        if record and record.exists():
            return ""
        process = subprocess.run(command, cwd=self.root, text=True, timeout=900,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if process.returncode:
            return process.stdout or f"clang-tidy failed on {name}\n"
        # If a file was edited meanwhile, there is no telling which text passed.
        if record and record == self.record(command, name, flags):
            # A cache that cannot be written costs only time.
            with contextlib.suppress(OSError):
                self.records.mkdir(parents=True, exist_ok=True)
                record.touch()
        return ""
