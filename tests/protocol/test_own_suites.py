"""On arm-hf, a runtime's own suite has the verdicts that its own driver gives it."""

import own_suites
import pytest

pytestmark = pytest.mark.full


def differences(comparison, at_least):
    assert comparison.ours.tests == comparison.driver.tests >= at_least
    return comparison.ours.failed ^ comparison.driver.failed


def test_perl(tmp_path):
    # proot lets chdir("") succeed.
    empty_folder = {f"op/chdir.t#{number}" for number in (27, 28, 33, 34)}
    # These skip themselves, since the sysroot has no ps. The driver runs this machine's, and fails.
    need_ps = {"op/magic.t#102", "op/magic.t#203"}
    # The driver runs in a user namespace, whose root may not add a group.
    add_group = {"op/groups.t#4"}
    assert differences(own_suites.perl(tmp_path), 45_000) <= empty_folder | need_ps | add_group


def test_mono(tmp_path):
    assert differences(own_suites.mono(tmp_path), 600) == set()


def test_libffi(tmp_path):
    assert differences(own_suites.libffi(tmp_path), 150) == set()


def test_cpython(tmp_path):
    # It needs a file of 5 GiB, and skips itself under a cell's limit of 1 GiB.
    large_file = {"test_mmap.py#test.test_mmap.LargeMmapTests.test_large_offset"}
    assert differences(own_suites.cpython(tmp_path), 200) <= large_file
