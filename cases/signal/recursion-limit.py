# Recursion through C ends in RecursionError before the stack does, and signals work afterwards.
# NEEDS: boot/hello.py
# RUN: %exec | FileCheck %s
# CHECK: stopped by RecursionError
# CHECK: caught SIGUSR1
import signal


class Endless:
    def __repr__(self) -> str:
        return repr([self])


try:
    repr(Endless())
except RecursionError as error:
    print("stopped by", type(error).__name__)
signal.signal(signal.SIGUSR1, lambda number, frame: print("caught", signal.Signals(number).name))
signal.raise_signal(signal.SIGUSR1)
