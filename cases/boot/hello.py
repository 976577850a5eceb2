# CPython starts, finds its library, and runs a script.
# NEEDS: boot/output.c
# RUN: %exec | FileCheck %s
# CHECK: six times seven is 42
import operator

print("six times seven is", operator.mul(6, 7))
