"""The lit test format for bringup's cases.

lit reads the directives, runs the script and judges it. bringup supplies only the target: its
features and substitutions, and the side channel that its helper commands write to.
"""

import copy
import json
import os
import re
import subprocess
from typing import Any

import lit.formats
import lit.Test
import lit.TestRunner

OVERRIDES = {"unsupported": lit.Test.UNSUPPORTED, "built": lit.Test.UNSUPPORTED,
             "trouble": lit.Test.UNRESOLVED, "expected": lit.Test.XFAIL}


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True,
                          timeout=1800).stdout


def suffixes(program: str) -> list[str]:
    return [".test", *re.findall(r" (\.\w+)(?= )", ask(program, "list", "runtimes"))]


def side_channel(path: str) -> Any:
    """The result that overrides the script's own, or None."""
    if os.path.exists(path):
        with open(path, errors="replace") as notes:
            for line in notes:
                kind, _, text = line.partition(" ")
                if kind in OVERRIDES:
                    return lit.Test.Result(OVERRIDES[kind], text)
    return None


class BringupTest(lit.formats.FileBasedTest):
    def __init__(self, program: str, target: str) -> None:
        self.program, self.target = program, target

    def execute(self, test: Any, options: Any) -> Any:
        try:
            cell = json.loads(ask(self.program, "lit-cell", "-t", self.target,
                                  "-o", test.getExecPath(), test.getSourcePath()))
        except subprocess.CalledProcessError as refusal:
            return lit.Test.Result(lit.Test.UNRESOLVED, refusal.stderr)
        if "unavailable" in cell:
            return lit.Test.Result(lit.Test.UNSUPPORTED, cell["unavailable"])
        test.config = copy.copy(test.config)
        test.config.available_features = set(cell["features"])
        test.config.environment = dict(each.split("=", 1) for each in cell["environment"])
        # %so and %shared have to be tried before %s.
        names = sorted(cell["substitutions"], key=len, reverse=True)
        substitutions = [(re.escape(name), cell["substitutions"][name].replace("\\", "\\\\"))
                         for name in names]
        parsed = lit.TestRunner.parseIntegratedTestScript(copy.deepcopy(test))
        if isinstance(parsed, lit.Test.Result):
            return parsed
        result = lit.TestRunner.executeShTest(test, options, True, substitutions, ["cd %T"])
        if result.code == lit.Test.PASS and cell["may_be_mended"]:
            test.xfails = []
        if result.code == lit.Test.FAIL and cell["has_trait"]:
            test.xfails = ["*"]
        return side_channel(cell["notes"]) or result
