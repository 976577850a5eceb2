# A profiling hook in C is told of every call.
# NEEDS: invoke/extension.py
# RUN: %{headers} && %cc -Iheaders %shared %S/Inputs/python-hook.c -o hook.so
# RUN: %exec -e PYTHONPATH=. | FileCheck %s
# CHECK: the hook saw 178 calls
import hook


def fibonacci(number: int) -> int:
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


print("the hook saw", hook.count_calls(lambda: fibonacci(10)), "calls")
