"""Stands for a host's shell, and spoils what the real agent sends back.

usage: hostile_host.py garble SEED      cut the stream, or damage a few of its bytes
       hostile_host.py forge FILE       add the frames in FILE after a program's ending
       hostile_host.py withhold TEXT    drop the replies that say TEXT, once a program has ended
"""

import json
import os
import random
import struct
import subprocess
import sys

IDLE_BEATS = 4


def frame(kind, channel, data):
    return struct.pack(">cxHI", kind, channel, len(data)) + data


def frames(stream):
    while len(header := stream.read(8)) == 8:
        kind, channel, size = struct.unpack(">cxHI", header)
        yield kind, channel, stream.read(size)


def garble(stream, seed):
    # Each connection of a run fares differently, and the same in every run.
    with open("connections", "a") as count:
        count.write(".")
        generator = random.Random(f"{seed} {count.tell()}")
    beats = 0
    for kind, channel, data in frames(stream):
        # The harness waits a minute for a lost reply while the host's heart beats, so an idle
        # host falls silent. `withhold` is for testing that wait.
        beats = beats + 1 if kind == b"H" else 0
        if beats > IDLE_BEATS:
            continue
        whole = bytearray(frame(kind, channel, data))
        luck = 1 if kind == b"H" else generator.random()
        if luck < 0.02:
            yield whole[:generator.randrange(len(whole))]
            return
        if luck < 0.1:
            whole[generator.randrange(len(whole))] = generator.randrange(256)
        elif luck < 0.13:
            whole[0] = generator.choice(b"HOQGEFDCMSUlx12K")
        yield whole * (2 if 0.13 < luck < 0.15 else 1)


def forge(stream, path):
    """@ is the program's folder on the host, which it must print."""
    work = b""
    for kind, channel, data in frames(stream):
        work = data.strip() if kind == b"1" else work
        yield frame(kind, channel, data)
        if kind == b"x" and data.startswith(b"exit"):
            for text in json.load(open(path)):
                yield frame(text[:1].encode(), channel, text[1:].encode().replace(b"@", work))


def withhold(stream, text):
    ended = False
    for kind, channel, data in frames(stream):
        if not (ended and data == text.encode()):
            yield frame(kind, channel, data)
        ended = ended or (kind == b"x" and data.startswith(b"exit"))


def main():
    with subprocess.Popen(["sh"], stdout=subprocess.PIPE) as shell:
        for line in shell.stdout:
            os.write(1, line)
            if line == b"bringup-ready\n":
                break
        for piece in globals()[sys.argv[1]](shell.stdout, sys.argv[2]):
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()
        os.close(1)
        shell.stdout.close()


main()
