"""What ships as an excuse covers one failure, and no other."""

import pytest


@pytest.mark.parametrize("flags", [[], ["--no-cache"]])
def test_a_trait_does_not_excuse_a_failed_compile(run_tree, flags):
    case = "// TRAIT: it is odd\n// RUN: %compile && %exec\nclass P { syntax error\n"
    assert run_tree({"a.cs": case}, "--no-explain", *flags).statuses() == {"a.cs": "FAIL"}
