# ctypes passes scalars and a struct to C, and gets a struct back.
# NEEDS: boot/hello.py
# RUN: %cc %shared %S/Inputs/python-native.c -o libnative%so
# RUN: %exec -- ./libnative%so | FileCheck %s
# CHECK: -3.75 5000000002.25
import ctypes
import sys


class Point(ctypes.Structure):
    _fields_ = [("x", ctypes.c_double), ("y", ctypes.c_double)]


scale = ctypes.CDLL(sys.argv[1]).scale
scale.restype = Point
scale.argtypes = [ctypes.c_int8, Point, ctypes.c_float, ctypes.c_int64]
result = scale(-1, Point(1.5, 2.25), 2.5, 5000000000)
print(result.x, result.y)
