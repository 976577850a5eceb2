"""`make matrix` and `make test`, from a clean clone, in a bare Debian 13 root that has its own
PID 1, as a container does. The user who is not root has sudo, and has installed gcc-multilib."""

import os
import re
import shutil
import subprocess

import pytest
from support import ROOT

pytestmark = pytest.mark.full

# Under chroot, the tests could make no user namespace, and mmdebstrap would be more lenient.
ENTER = """
root=$1 user=$2; shift 2
home=/home/$user path=/usr/bin
[ "$user" != root ] || home=/root path=/usr/sbin:/usr/bin
mount --bind "$root" "$root"
mount -t proc proc "$root/proc" && mount --rbind /dev "$root/dev" && mount --rbind /sys "$root/sys"
cd "$root" && pivot_root . mnt && cd / && umount -l /mnt
exec env -i HOME="$home" PATH=$path LANG=C.UTF-8 \\
    setpriv --pdeathsig keep --reuid "$user" --regid "$user" --init-groups "$@"
"""
OWN_CERTIFICATES = "/usr/local/share/ca-certificates"
AS_ROOT = [] if os.getuid() == 0 else ["sudo"]


def as_root(*command):
    subprocess.run([*AS_ROOT, *command], check=True, timeout=1800)


class Container:
    def __init__(self, root, user):
        self.root, self.user = root, user
        own = "" if user == "root" else ",sudo,gcc-multilib"
        as_root("mmdebstrap", "--quiet", "--variant=apt",
                f"--include=make,mount,passwd,ca-certificates{own}", "trixie", root)
        as_root(shutil.which("git"), "clone", "--quiet", ROOT, root / "checkout")
        # Debian has no zig, which netbsd-x86 builds with.
        as_root("cp", "-L", shutil.which("micromamba"), root / "usr/bin")
        # The root reaches its packages as this machine does, which may be through a proxy.
        as_root("cp", "-rT", OWN_CERTIFICATES, f"{root}{OWN_CERTIFICATES}")
        as_root("chroot", root, "update-ca-certificates")
        if user != "root":
            as_root("chroot", root, "sh", "-ec", f"useradd -m {user}; chown -R {user}: /checkout; "
                    f"echo '{user} ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/{user}")

    def run(self, *command):
        return subprocess.run([*AS_ROOT, "unshare", "--mount", "--pid", "--kill-child", "sh", "-ec",
                               ENTER, "sh", self.root, self.user, *command], text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=7200)

    def has(self, package):
        return "ok installed" in self.run("dpkg-query", "-s", package).stdout


@pytest.fixture(scope="module", params=["root", "porter"])
def container(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("debian13") / "root"
    yield Container(root, request.param)
    as_root("rm", "-rf", "--one-file-system", root)


def test_make_matrix(container):
    process = container.run("make", "-C", "/checkout", "matrix")
    assert process.returncode == 0, process.stdout
    assert int(re.search(r"cells: (\d+) PASS", process.stdout)[1]) > 450
    assert "did not run" not in process.stdout


def test_make_test(container):
    process = container.run("make", "-C", "/checkout", "test")
    assert process.returncode == 0, process.stdout[-20000:]
    assert not container.has("openssh-server")
    assert container.has("gcc-multilib") == (container.user != "root")
