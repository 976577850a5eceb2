"""The model of nights notices each of these faults, all of which bringup has had."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT

FAULTS = {
    "a crash hides behind a failing test": (
        "results/diff.c", "if (old->follows_parts && new->follows_parts)",
        "if (old->follows_parts)"),
    "a file's known failure hides its tests": (
        "judge/judge.c", "if (!wide.covers_parts)\n            continue;",
        "wide = (Expectation){each->excuse, each->because, .manners = ~0U};"),
    "a known test hides its driver's death": (
        "judge/expectation.c", "failure->tests < expectation->tests", "false"),
    "a repeat keeps the tests of one run": (
        "run/cell.c", "is_worst = judge_repeat(job->arena, &run.judgement, &judgement);",
        "run.judgement = runs ? run.judgement : judgement;"),
    "a new failing case is green": ("results/diff.c", "diff->of[CHANGE_NEW_FAILING] ||", ""),
    "a killed run is green": ("results/diff.c", " || diff->has_gaps", ""),
    "a red sweep hides further failures": (
        "run/observe.c", "parts_file_read(arena, workspace, &seen);", "(void)0;"),
    "a wrong value that changes is no news": (
        "results/diff.c", "!answers_agree(was->answer, now->answer)", "false"),
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty") / "tree"
    shutil.copytree(ROOT, folder, symlinks=True,
                    ignore=shutil.ignore_patterns(".git", "build", "reports"))
    return folder


@pytest.mark.full
@pytest.mark.parametrize("fault", FAULTS)
def test_the_model_notices(tree, fault):
    name, sound, faulty = FAULTS[fault]
    path = tree / "harness" / name
    text = path.read_text()
    assert text.count(sound) == 1
    path.write_text(text.replace(sound, faulty))
    try:
        subprocess.run(["make", "-s", "-j2", "CFLAGS=-O0 -w"], cwd=tree, check=True, timeout=600)
    finally:
        path.write_text(text)
    process = subprocess.run([sys.executable, "-m", "pytest", "-x", "-n2",
                              "tests/judge/test_nights.py"],
                             cwd=ROOT, env={**os.environ, "BRINGUP_BUILD": str(tree / "build")},
                             capture_output=True, text=True, timeout=900)
    assert "E       THE MODEL SAYS" in process.stdout, process.stdout[-2000:]
