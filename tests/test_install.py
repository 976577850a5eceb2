"""An installed bringup needs no checkout, and no root."""

import os
import subprocess
import tarfile
import tempfile

from support import BUILD, ROOT, bringup


def make(*arguments):
    subprocess.run(["make", "-s", f"BUILD={BUILD.relative_to(ROOT)}", *arguments], cwd=ROOT,
                   check=True, timeout=600, stdout=subprocess.DEVNULL)


def test_the_package_runs_anywhere_as_an_ordinary_user():
    make("deb")
    # Not pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(suffix=" it's é") as folder:
        package, = BUILD.glob("bringup_*.deb")
        subprocess.run(["dpkg-deb", "-x", package, folder], check=True, timeout=60)
        os.chmod(folder, 0o777)
        user = {"user": "nobody", "group": "nogroup"} if os.geteuid() == 0 else {}
        run = subprocess.run(
            [f"{folder}/usr/bin/bringup", "run", "boot", "invoke/wrapper.c", "-r", "c",
             "-t", "host,arm-hf,aix-ppc"], cwd=folder, capture_output=True, text=True, timeout=600,
            env={"PATH": "/usr/bin:/bin", "XDG_CACHE_HOME": f"{folder}/cache"}, **user)
        assert run.returncode == 0 and "UNSUPPORTED" not in run.stdout, run.stdout + run.stderr
        assert str(ROOT) not in open(f"{folder}/reports/latest/results.json").read()
        assert os.path.isdir(f"{folder}/cache/bringup/prepared")


def test_the_tarball_holds_the_sources():
    make("dist")
    tarball, = BUILD.glob("bringup-*.tar.gz")
    with tarfile.open(tarball) as archive:
        assert {"Makefile", "harness/cli/main.c", "packaging/packaging.mk"} <= {
            name.partition("/")[2] for name in archive.getnames()}


def test_the_man_page_and_the_completion_know_every_command():
    commands = [line.split()[0] for line in bringup("--help").stdout.splitlines()
                if line.startswith("  ")]
    page = (ROOT / "packaging/bringup.1").read_text().partition(".SH COMMANDS")[2].split()
    assert len(commands) > 10 and all(command in page for command in commands)

    def complete(*words):
        script = (f'. packaging/bringup.bash; COMP_WORDS=("$@"); COMP_CWORD={len(words)}; '
                  '_bringup "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        return subprocess.check_output(["bash", "-c", script, "-", BUILD / "bringup", *words],
                                       cwd=ROOT, text=True, timeout=60).split()
    assert set(commands) < set(complete(""))
    assert complete("run", "--sha") == ["--shard"]
    assert complete("run", "-t", "host,arm-") == ["host,arm-hf"]
