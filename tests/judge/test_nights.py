"""Over random histories of nights, nothing that got worse exits 0, and nothing unchanged is red."""

import os

import pytest
from nights import History

SEEDS = int(os.environ.get("BRINGUP_HISTORIES", 14))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_history(seed, tmp_path):
    History(seed, tmp_path).play(12)
