# A thread that spins in Python code gives the interpreter's lock up to another that asks for it.
# NEEDS: boot/hello.py, boot/threads.c
# TIMEOUT: 10
# RUN: %exec | FileCheck %s
# CHECK: the spinner stopped
import threading

done, spinning = False, threading.Event()


def spin() -> None:
    spinning.set()
    while not done:
        pass
    print("the spinner stopped")


thread = threading.Thread(target=spin)
thread.start()
spinning.wait()
done = True
thread.join()
