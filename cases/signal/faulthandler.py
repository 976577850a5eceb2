# faulthandler prints the Python stack of a null read, and the program then dies of the signal.
# NEEDS: invoke/ctypes-call.py
# RUN: not --crash %exec > said 2>&1 && FileCheck %s < said
# CHECK: Fatal Python error: Segmentation fault
# CHECK: in read_nothing
import ctypes
import faulthandler


def read_nothing() -> bytes:
    return ctypes.string_at(8)


faulthandler.enable()
read_nothing()
