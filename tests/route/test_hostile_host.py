"""Whatever a host replies, the harness lives, and writes nothing outside the cell's folder."""

import json
import sys

import pytest
from support import ROOT, write_tree

HOST = f"host={sys.executable} {ROOT}/tests/hostile_host.py"


def forged(run_tree, tmp_path, frames, then="true"):
    outside = write_tree(tmp_path / "outside", {"precious": "mine"})
    write_tree(tmp_path, {"frames": json.dumps([text.replace("OUTSIDE", str(outside))
                                                for text in frames])})
    run = run_tree({"a.test": f"RUN: ln -s {outside} own-link\nRUN: %run pwd\nRUN: {then}"},
                   "--shell", f"{HOST} forge {tmp_path}/frames", "--keep", "--no-explain")
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"precious": "mine"}
    assert not [path for path in run.folder.rglob("evil") if "work" not in path.parts]
    return run.cells[0]


def test_the_forged_frames_do_arrive(run_tree, tmp_path):
    cell = forged(run_tree, tmp_path, ["F644 0 @/d/gift", "Dhello", "C"], then="grep hello d/gift")
    assert cell["status"] == "PASS"


@pytest.mark.parametrize("frames", [
    ["F644 0 OUTSIDE/precious", "Dtheirs", "C"],
    ["F644 0 @/../evil", "Dtheirs", "C"],
    ["F644 0 @/" + "../" * 30 + "OUTSIDE/evil", "C"],
    ["F644 0 @/own-link/precious", "Dtheirs", "C"],
    ["F644 0 @-twin/evil", "C"],
    ["M@/../evil"], ["UOUTSIDE/precious"], ["U@/own-link/precious"], ["U@/.."], ["U@"],
    ["M@" + "/d" * 10000], ["F"], ["S"], ["?"],
], ids=lambda frames: frames[0][:24])
def test_a_path_out_of_the_folder_is_refused(run_tree, tmp_path, frames):
    cell = forged(run_tree, tmp_path, frames)
    assert cell["status"] == "UNRESOLVED" and "outside the cell's folder" in cell["reason"]


@pytest.mark.parametrize("target", ["OUTSIDE/precious", "../" * 30 + "OUTSIDE/precious",
                                    "@/" + "../" * 30 + "OUTSIDE/precious", "own-link/precious",
                                    "@/own-link/precious"], ids=range(5))
def test_no_link_leads_a_later_line_out(run_tree, tmp_path, target):
    assert forged(run_tree, tmp_path, [f"S{target}\0@/out"], then="echo >out")["status"] == "PASS"


@pytest.mark.parametrize("seed", range(4))
def test_a_cut_or_garbled_stream(run_tree, tmp_path, seed):
    write_tree(tmp_path, {"targets/host/local.ini": "link-timeout = 2\n"})
    script = "RUN: %run sh -c 'mkdir d; seq 99 >d/a; ln -s d l; seq 9; seq 9 >&2'\nTIMEOUT: 1"
    run = run_tree({f"{i}.test": script for i in range(5)}, "--shell", f"{HOST} garble {seed}",
                   "--no-explain", "-j1")
    assert run.returncode in (0, 1, 3) and len(run.cells) == 5
    for cell in run.cells:
        assert "SIG" not in cell.get("reason", "") and "exit status 13" not in str(cell)
        assert "that ran this cell" not in cell.get("reason", "")
    assert {path.name for path in tmp_path.iterdir()} == {"cases", "targets", "connections"}


@pytest.mark.full
def test_a_host_that_beats_and_never_answers_is_given_up(run_tree, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "link-timeout = 2\n"})
    run = run_tree({"a.test": "RUN: %run true\nTIMEOUT: 1"}, "--shell", f"{HOST} withhold done",
                   "--no-explain")
    assert run["a.test"]["status"] == "UNRESOLVED" and "gave no answer" in run["a.test"]["reason"]
