"""The cmocka programs in tests/unit/."""

import subprocess

import pytest
from support import BUILD, ROOT


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/unit/*.c")))
def test_unit(name):
    process = subprocess.run([BUILD / "tests/unit" / name], capture_output=True, text=True,
                             errors="replace", timeout=120)
    assert process.returncode == 0, process.stdout + process.stderr
