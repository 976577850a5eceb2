"""`bringup setup netbsd-x86 --route vm`, against a made-up release on loopback. Nothing boots."""

import functools
import gzip
import hashlib
import http.server
import io
import os
import tarfile
import threading

import pytest
from support import bringup, write_tree

SETS = {"base.tgz": ["sbin/init", "bin/sh", "usr/sbin/sshd"], "etc.tgz": ["etc/spwd.db"],
        "comp.tgz": ["usr/include/stdio.h", "usr/lib/crt0.o"]}
BINARY = "NetBSD-10.1/i386/binary"


def packed(names):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name in names:
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(name)
            archive.addfile(member, io.BytesIO(name.encode()))
    return stream.getvalue()


def publish(folder, files):
    sums = "".join(f"SHA512 ({name}) = {hashlib.sha512(content).hexdigest()}\n"
                   for name, content in files.items())
    write_tree(folder, {**files, "SHA512": sums})


class Mirror:
    def __init__(self, folder):
        self.top, self.cache, self.asked = folder / "mirror", folder / "cache", []
        publish(self.top / BINARY / "sets", {name: packed(each) for name, each in SETS.items()})
        publish(self.top / BINARY / "kernel", {"netbsd-GENERIC.gz": gzip.compress(b"a kernel")})
        asked = self.asked

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_message(self, *_):
                asked.append(self.path)

        self.server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Handler, directory=self.top))
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def bringup(self, *arguments):
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.cache), "no_proxy": "127.0.0.1"}
        return bringup(*arguments, env=environment)

    def set_up(self, *arguments):
        return self.bringup("setup", "netbsd-x86", "--route", "vm", "--mirror",
                            f"http://127.0.0.1:{self.server.server_port}", *arguments)

    def guests(self):
        return [path.parent for path in self.cache.glob("bringup/guests/*/disk")]


@pytest.fixture
def mirror(tmp_path):
    made = Mirror(tmp_path)
    yield made
    made.server.shutdown()
    made.server.server_close()


def test_a_guest_is_made_once_and_becomes_the_route(mirror):
    assert "bringup setup netbsd-x86 --route vm" in mirror.bringup("doctor", "netbsd-x86").stdout
    done = mirror.set_up()
    assert done.returncode == 0, done.stderr
    guest, = mirror.guests()
    assert (guest / "kernel").read_bytes() == b"a kernel"
    assert b"usr/sbin/sshd" in (guest / "disk").read_bytes()
    assert (guest / "known_hosts").read_text().split()[2].encode() in (guest / "disk").read_bytes()
    assert (guest / "key").stat().st_mode & 0o077 == 0
    mirror.asked.clear()
    assert mirror.set_up().returncode == 0 and not mirror.asked
    listed = mirror.bringup("list", "targets").stdout.splitlines()
    assert ["netbsd-x86", "vm"] in [line.split()[:2] for line in listed]


def test_a_damaged_file_is_named_and_a_second_try_gets_only_the_rest(mirror):
    path = mirror.top / BINARY / "sets/comp.tgz"
    whole = path.read_bytes()
    path.write_bytes(whole[:-5])
    done = mirror.set_up()
    assert done.returncode != 0 and "comp.tgz is damaged" in done.stderr and not mirror.guests()
    path.write_bytes(whole)
    mirror.asked.clear()
    assert mirror.set_up().returncode == 0
    assert [os.path.basename(each) for each in mirror.asked if "gz" in each] == ["comp.tgz"]


def test_a_missing_file_or_release_is_named(mirror):
    (mirror.top / BINARY / "sets/etc.tgz").unlink()
    done = mirror.set_up()
    assert done.returncode != 0 and "cannot get" in done.stderr and "etc.tgz" in done.stderr
    done = mirror.set_up("--release", "3.0")
    assert done.returncode != 0 and "NetBSD-3.0/i386/binary/sets/SHA512" in done.stderr
