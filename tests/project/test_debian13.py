"""`make matrix` and `make test`, from a clean clone, in a Debian 13 root that has only make,
mount and micromamba."""

import os
import re
import shutil
import subprocess

import pytest
from support import ROOT

pytestmark = pytest.mark.full

# Under chroot, the tests could make no user namespace.
ENTER = """
root=$1; shift
mount --bind "$root" "$root"
mount -t proc proc "$root/proc" && mount --rbind /dev "$root/dev" && mount --rbind /sys "$root/sys"
cd "$root" && pivot_root . mnt && cd / && umount -l /mnt
exec env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 make -C /checkout "$@"
"""
OWN_CERTIFICATES = "/usr/local/share/ca-certificates"
AS_ROOT = [] if os.getuid() == 0 else ["sudo"]


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    root = tmp_path_factory.mktemp("debian13") / "root"
    subprocess.run([*AS_ROOT, "mmdebstrap", "--quiet", "--variant=apt",
                    "--include=make,mount,ca-certificates", "trixie", root],
                   check=True, timeout=1800)
    subprocess.run([*AS_ROOT, shutil.which("git"), "clone", "--quiet", ROOT, root / "checkout"],
                   check=True, timeout=300)
    # Debian has no zig, which netbsd-x86 builds with.
    subprocess.run([*AS_ROOT, "cp", "-L", shutil.which("micromamba"), root / "usr/bin"], check=True)
    # The root reaches its packages as this machine does, which may be through a proxy.
    subprocess.run([*AS_ROOT, "cp", "-rT", OWN_CERTIFICATES, f"{root}{OWN_CERTIFICATES}"],
                   check=True)
    subprocess.run([*AS_ROOT, "chroot", root, "update-ca-certificates"], check=True, timeout=300)

    def run(goal):
        command = [*AS_ROOT, "unshare", "--mount", "sh", "-ec", ENTER, "sh", root, goal]
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=7200)
    yield run
    subprocess.run([*AS_ROOT, "rm", "-rf", "--one-file-system", root], check=True, timeout=600)


def test_make_matrix(make):
    process = make("matrix")
    assert process.returncode == 0, process.stdout
    assert int(re.search(r"cells: (\d+) PASS", process.stdout)[1]) > 400
    assert "did not run" not in process.stdout


def test_make_test(make):
    process = make("test")
    assert process.returncode == 0, process.stdout[-20000:]
