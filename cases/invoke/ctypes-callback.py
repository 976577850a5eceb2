# C calls Python back through a closure, on a thread that C started.
# NEEDS: invoke/ctypes-call.py
# RUN: %cc %shared %S/Inputs/python-native.c -o libnative%so
# RUN: %exec -- ./libnative%so | FileCheck %s
# CHECK: 4999999701.5
import ctypes
import sys

Callback = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int16, ctypes.c_float, ctypes.c_int64)
call_on_thread = ctypes.CDLL(sys.argv[1]).call_on_thread
call_on_thread.restype = ctypes.c_double
print(call_on_thread(Callback(lambda small, single, large: small + single + large)))
