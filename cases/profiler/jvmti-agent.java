// The JVM loads a JVMTI agent, tells it of an exception, and walks the stack for it.
// NEEDS: boot/hello.java
// RUN: %cc %shared %S/Inputs/jvmti-agent.c -o libagent%so
// RUN: %compile && %exec -agentpath:./libagent%so=verbose | FileCheck %s
// CHECK: loaded with verbose
// CHECK: thrown in inner, 3 frames deep
class Program {
    static void inner() {
        throw new IllegalStateException();
    }

    static void outer() {
        inner();
    }

    public static void main(String[] arguments) {
        try {
            outer();
        } catch (IllegalStateException expected) {
            return;
        }
    }
}
