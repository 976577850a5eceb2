"""How many of the mistakes that are planted in real back ends `run`, `codegen` and `abi` catch.

This takes a quarter of them, always the same. `tests/mutation.py` takes them all.
"""

import pytest
from mutation import SUBJECTS, measure


@pytest.mark.full
def test_nine_in_ten_are_caught(tmp_path_factory):
    verdicts = {}
    for name, make in SUBJECTS.items():
        verdicts.update(measure(make(), tmp_path_factory.mktemp(name), one_in=4))
    missed = [name for name, catcher in verdicts.items() if not catcher]
    assert len(verdicts) >= 20
    assert len(missed) <= len(verdicts) / 10, missed
