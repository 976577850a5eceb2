"""A real sshd on loopback, with keys and a configuration of its own."""

import getpass
import os
import pathlib
import shutil
import socket
import subprocess

from support import wait_until


class Sshd:
    """`flags` make bringup use it, as the host "box". `scratch` is TMPDIR there.

    `login` is a shell script that stands for the account's login shell: it gets the command that
    ssh asked for in $SSH_ORIGINAL_COMMAND.
    """

    def __init__(self, folder, login='exec sh -c "$SSH_ORIGINAL_COMMAND"'):
        self.folder, self.scratch, self.home = folder, folder / "tmp", folder / "home"
        self.scratch.mkdir()
        self.home.mkdir()
        for key in "host", "user":
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key],
                           check=True, timeout=60)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "login").write_text(
            f"export TMPDIR={self.scratch} HOME={self.home}\n"
            f"echo $PPID >>{folder}/connections\n{login}\n")
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host\nPidFile none\n"
            f"AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nUsePAM no\n"
            f"PasswordAuthentication no\nForceCommand exec /bin/sh {folder}/login\n")
        (folder / "known_hosts").write_text("box " + (folder / "host.pub").read_text())
        (folder / "config").write_text(
            f"Host box\nHostName 127.0.0.1\nPort {self.port}\nUser {getpass.getuser()}\n"
            f"IdentityFile {folder}/user\nIdentitiesOnly yes\nHostKeyAlias box\nBatchMode yes\n"
            f"UserKnownHostsFile {folder}/known_hosts\n")
        self.flags = ["--ssh-config", folder / "config", "--host", "host=box"]

    def with_own_account(self):
        """As root, sshd needs an account and a folder that only an install would have made."""
        pathlib.Path("/run/sshd").mkdir(exist_ok=True)
        (self.folder / "passwd").write_text("root:x:0:0::/root:/bin/bash\n"
                                            "sshd:x:65534:65534::/run/sshd:/usr/sbin/nologin\n")
        return {**os.environ, "LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_GROUP": "/etc/group",
                "NSS_WRAPPER_PASSWD": str(self.folder / "passwd")}

    def __enter__(self):
        log = self.folder / "log"
        program = pathlib.Path(shutil.which("sshd")).resolve()
        # From OpenSSH 9.8 on it has parts, which it would look for only where they are installed.
        parts = [f"-oSshd{part.name[len('sshd-'):]}Path={part}"
                 for part in program.parents[1].glob("lib/openssh/sshd-*")]
        self.process = subprocess.Popen(
            [program, "-D", "-f", self.folder / "sshd_config", "-E", log, *parts],
            env=self.with_own_account() if os.geteuid() == 0 else None)
        wait_until(lambda: log.exists() and "Server listening" in log.read_text())
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)

    def connections(self):
        """The process of sshd that served each one."""
        path = self.folder / "connections"
        return [int(line) for line in path.read_text().split()] if path.exists() else []

    def is_clean(self):
        return not list(self.scratch.iterdir())
