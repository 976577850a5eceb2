"""The rules' trials. Each has a name, a target and a script."""

import shutil

from support import write_tree


def write_trials(folder, trials, target, fixtures, timeouts):
    """The target's trials as cases, with the fixtures as their inputs."""
    write_tree(folder, {
        f"cases/{each.name}.test": f"RUN: {each.script}\n"
        + (f"TIMEOUT: {timeouts[each.name]}\n" if each.name in timeouts else "")
        for each in trials if each.target == target})
    shutil.copytree(fixtures, folder / "cases/Inputs")
    return folder
