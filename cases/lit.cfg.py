"""Runs the cases under LLVM's lit: `make lit TARGET=arm-hf`."""

import importlib
import os
import sys
from typing import Any

# lit puts these two in this file's globals.
suite: Any = globals()["config"]
parameters: dict[str, str] = globals()["lit_config"].params

here = os.path.dirname(__file__)
checkout = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
program = os.path.abspath(parameters.get("bringup", os.path.join(checkout, "build/bringup")))
target = parameters.get("target", "host")

# lit pickles the format for its workers, so its class has to be in a module of its own.
sys.path.append(os.path.join(checkout, "scripts"))
bringup_lit = importlib.import_module("bringup_lit")

suite.name = target
suite.suffixes = bringup_lit.suffixes(program)
suite.excludes = ["Inputs", "lit.cfg.py"]
suite.test_source_root = here
suite.test_exec_root = parameters.get("output", os.path.join(checkout, "build/lit", target))
suite.test_format = bringup_lit.BringupTest(program, target)
