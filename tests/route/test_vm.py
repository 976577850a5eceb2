"""The vm route: guests built from Debian's kernels, and disk images reached over ssh."""

import contextlib
import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile

import psutil
import pytest
from support import CACHE, ROOT, bringup, set_up, write_tree

RUN = "// REQUIRES: route=vm\n// RUN: %cc %s -o %t && %run %t"

# Does STATEMENT, but only in a guest.
HARM = RUN + """
#include <fcntl.h>
#include <string.h>
#include <sys/reboot.h>
#include <sys/utsname.h>
#include <unistd.h>
int main(void)
{
    struct utsname name;
    if (uname(&name) != 0 || strcmp(name.nodename, "bringup-guest") != 0)
        return 1;
    STATEMENT;
    return 0;
}
"""
PANIC = HARM.replace("STATEMENT", 'write(open("/proc/sysrq-trigger", O_WRONLY), "c", 1)')
# It ends without a panic if it finds the file of an earlier case.
WRITE_AND_PANIC = PANIC.replace("    write(", """\
    int file = open("/written", O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file >= 0 && write(file, "x", 1) == 1 && fsync(file) == 0)
        write(""")
HANG = HARM.replace("STATEMENT", "reboot(RB_HALT_SYSTEM)")
HARMLESS = HARM.replace("STATEMENT", "")

# The first stage of the disk image's boot, and the second.
MOUNT_DISK = """#!/bin/sh
/bin/busybox --install -s /bin
mount -t devtmpfs devtmpfs /dev
for module in /modules/*.ko; do insmod "$module"; done
mount -t ext4 /dev/vda /root
mount --move /dev /root/dev
exec switch_root /root /serve
"""
SERVE = """#!/bin/sh
export PATH=/usr/sbin:/usr/bin:/bin:/usr/lib/dropbear
/bin/busybox --install -s /bin
mount -t proc proc /proc
hostname bringup-guest
chown -R 0:0 /root
chmod -R go-w /root
ip address add 10.0.2.15/24 dev eth0
ip link set eth0 up
dropbearconvert openssh dropbear /host-key /host-key.dropbear
exec dropbear -F -E -s -r /host-key.dropbear
"""


def log_of(run, case):
    folder, = run.folder.glob(f"cells/*/c/{case}")
    return (folder / "log").read_text(errors="replace")


def qemus_using(path):
    return [process for process in psutil.process_iter(["name", "cmdline"])
            if process.info["name"].startswith("qemu-system")
            and str(path) in " ".join(process.info["cmdline"] or [])]


@pytest.fixture(scope="module")
def arm_guest():
    set_up("--route", "vm", "-r", "c", "arm-hf")


def test_a_real_kernel_judges_what_qemu_user_cannot(arm_guest, run_cells):
    cases = ["boot/signal.c", "memory/dual-mapping.c", "memory/stack-limit.c"]
    run = run_cells(*(f"cases/{case}" for case in cases), "-t", "arm-hf", "--route", "vm")
    assert {(run[case]["status"], run[case]["route"]) for case in cases} == {("PASS", "vm")}


@pytest.mark.full
def test_a_panic_and_a_hang_are_charged_to_their_cases(arm_guest, run_tree, tmp_path):
    write_tree(tmp_path, {
        "targets/mine/target.ini": "[target]\nlike = arm-hf\n[vm]\nlink-timeout = 8\n"})
    cases = {"a.c": HARMLESS, "b-panic.c": PANIC, "c-hang.c": HANG, "d.c": HARMLESS}
    run = run_tree(cases, "--route", "vm", target="mine")
    assert run.statuses() == {
        "a.c": "PASS", "b-panic.c": "FAIL", "c-hang.c": "TIMEOUT", "d.c": "PASS"}, run.stdout
    assert "Kernel panic" in log_of(run, "b-panic.c")
    assert "System halted" in log_of(run, "c-hang.c")
    assert "Kernel panic" not in log_of(run, "c-hang.c")


def guest_with_dropbear():
    """Kept in the cache, and made again when a script that makes it changes."""
    arguments = ["armhf", "bookworm", "linux-image-armmp", "dropbear-bin"]
    modules = "virtio_blk virtio_net crc32c_generic ext4"
    scripts = [(ROOT / "scripts" / name).read_text()
               for name in ("make-guest", "make-sysroot", "unpack-kernel", "guest-init")]
    key = hashlib.sha256(repr([arguments, modules, scripts]).encode()).hexdigest()[:16]
    guest = CACHE / f"tests/guest-{key}"
    if not guest.exists():
        guest.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=guest.parent) as work:
            subprocess.run([ROOT / "scripts/make-guest", f"{work}/guest", *arguments], check=True,
                           timeout=900, env={**os.environ, "MODULES": modules})
            # Another checkout's tests may have got there first.
            with contextlib.suppress(OSError):
                os.rename(f"{work}/guest", guest)
    return guest


def make_disk(folder, guest):
    root = folder / "root"
    root.mkdir()
    with open(guest / "initrd", "rb") as initrd:
        subprocess.run(["cpio", "--quiet", "-i"], stdin=initrd, cwd=root, check=True, timeout=60)
    write_tree(root, {"serve": SERVE, "host-key": (folder / "host").read_bytes(),
                      "root/.ssh/authorized_keys": (folder / "user.pub").read_bytes()})
    (root / "serve").chmod(0o755)
    disk = folder / "my disk,é.img"
    subprocess.run(["/sbin/mke2fs", "-q", "-t", "ext4", "-d", root, disk, "64M"],
                   check=True, timeout=60)


def add_first_stage(folder, guest):
    write_tree(folder, {"init": MOUNT_DISK})
    (folder / "init").chmod(0o755)
    with open(guest / "initrd", "ab") as initrd:
        subprocess.run(["cpio", "--quiet", "-o", "-H", "newc"], input=b"init\n", stdout=initrd,
                       cwd=folder, check=True, timeout=60)


@pytest.fixture(scope="module")
def image(arm_guest, tmp_path_factory):
    """A folder with a Linux disk image that runs dropbear, its kernel, and the keys for it."""
    folder = tmp_path_factory.mktemp("image")
    guest = shutil.copytree(guest_with_dropbear(), folder / "guest")
    for key in "host", "user":
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key],
                       check=True, timeout=60)
    make_disk(folder, guest)
    add_first_stage(folder, guest)
    return folder


@pytest.fixture
def run_image(image, run_tree, tmp_path):
    """Runs cases on the image, believing that the host's key is the one in the file `known`."""
    def run(cases, known):
        boot = shlex.join(["-kernel", f"{image}/guest/kernel", "-initrd", f"{image}/guest/initrd",
                           "-append", "console=ttyAMA0 quiet panic=-1"])
        write_tree(tmp_path, {
            "targets/mine/target.ini":
                f"[target]\nlike = arm-hf\n[vm]\nmachine = %{{machine}} {boot}\n",
            "targets/mine/local.ini": f"[vm]\nimage = {image}/my disk,é.img\n",
            "known_hosts": "bringup-mine " + (image / known).read_text(),
            "ssh_config": f"Host bringup-mine\nIdentityFile {image}/user\nIdentityAgent none\n"
                          f"UserKnownHostsFile {tmp_path}/known_hosts\n"})
        return run_tree(cases, "--route", "vm", "--ssh-config", tmp_path / "ssh_config",
                        target="mine")
    return run


@pytest.mark.full
def test_an_image_is_used_over_ssh_and_never_changed(image, run_image):
    def digest():
        return hashlib.sha256((image / "my disk,é.img").read_bytes()).digest()
    before = digest()
    run = run_image({"a.c": WRITE_AND_PANIC, "b.c": WRITE_AND_PANIC, "c.c": HARMLESS},
                    known="host.pub")
    assert run.statuses() == {"a.c": "FAIL", "b.c": "FAIL", "c.c": "PASS"}, run.stdout
    assert all("Kernel panic" in log_of(run, name) for name in ("a.c", "b.c"))
    assert digest() == before
    assert not qemus_using(image)


@pytest.mark.full
def test_an_image_with_another_host_key_is_refused(image, run_image):
    run = run_image({"a.c": HARMLESS}, known="user.pub")
    assert run["a.c"]["status"] == "UNRESOLVED"
    assert "Host key verification failed" in run["a.c"]["reason"]
    assert not qemus_using(image)


def refusal(tmp_path, *arguments):
    write_tree(tmp_path, {"cases/a.c": HARMLESS})
    process = bringup("run", "cases", "--route", "vm", "-o", "out", *arguments, cwd=tmp_path)
    assert "1 PASS" not in process.stdout and "FAIL" not in process.stdout
    return process.stdout + process.stderr


def test_a_target_with_no_guest_asks_for_an_image(tmp_path):
    assert "--image aix-ppc=FILE" in refusal(tmp_path, "-t", "aix-ppc")


def test_a_missing_image_is_named(tmp_path):
    said = refusal(tmp_path, "-t", "netbsd-x86", "--image", "netbsd-x86=absent.img")
    assert "absent.img: No such file" in said


@pytest.mark.full
@pytest.mark.parametrize("target", ["aix-ppc", "netbsd-x86"])
def test_qemu_accepts_the_machine_of(tmp_path, target):
    """The disk is blank: this shows that the command line is valid, and boots no OS."""
    write_tree(tmp_path, {
        "blank.img": bytes(1 << 20),
        "targets/mine/target.ini":
            f"[target]\nlike = {target}\n[vm]\nconnect-timeout = 5\nimage = ../../blank.img\n"})
    assert "did not answer" in refusal(tmp_path, "-t", "mine")


@pytest.mark.full
@pytest.mark.parametrize("target", ["arm-hf", "arm64", "ppc64le", "linux-x86"])
def test_the_c_ladder_on_a_real_kernel(run_cells, target):
    set_up("--route", "vm", "-r", "c", target)
    run = run_cells("-t", target, "-r", "c", "--route", "vm", timeout=1800)
    assert run.returncode == 0, run.stdout
    assert run["memory/dual-mapping.c"]["status"] == "PASS"
