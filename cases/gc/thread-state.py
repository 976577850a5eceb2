# Each thread has its own local state, and the collector frees the cycles that they all make.
# NEEDS: boot/hello.py, boot/threads.c
# RUN: %exec | FileCheck %s
# CHECK: 4 threads saw their own, and 0 cycles are left
import gc
import threading
import weakref


class Node:
    next: "Node"


own, together = threading.local(), threading.Barrier(4)
right, cycles = [], []


def work(number: int) -> None:
    own.number = number
    together.wait()
    for _ in range(500):
        node = Node()
        node.next = node
        cycles.append(weakref.ref(node))
    right.append(own.number == number)


threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
gc.collect()
left = sum(cycle() is not None for cycle in cycles)
print(sum(right), "threads saw their own, and", left, "cycles are left")
