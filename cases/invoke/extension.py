# An extension in C loads, and passes values through the interpreter's variadic functions.
# NEEDS: boot/hello.py
# RUN: %{headers} && %cc -Iheaders %shared %S/Inputs/python-extension.c -o sample.so
# RUN: %exec -e PYTHONPATH=. | FileCheck %s
# CHECK: (2.25, -5000000000)
import sample

print(sample.apply(lambda *values: values, -5000000000, 2.25))
