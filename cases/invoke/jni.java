// A native method calls back into Java, also when it is hot, and from a thread that C started.
// NEEDS: boot/hello.java
// RUN: %cc %shared %S/Inputs/java-native.c -o libnative%so
// RUN: %compile && %exec | FileCheck %s
// CHECK: 20000 calls were right
// CHECK: greeted on another thread: true
class Program {
    static final Thread first = Thread.currentThread();

    static native double mix(byte small, long large, float single, double real);
    static native void visitFromC();

    static double twice(double real) {
        return 2 * real;
    }

    static void greet() {
        System.out.println("greeted on another thread: " + (Thread.currentThread() != first));
    }

    public static void main(String[] arguments) {
        System.loadLibrary("native");
        int right = 0;
        for (int i = 0; i < 20000; i++)
            right += mix((byte)-3, 5000000000L + i, 1.5f, 2.25) == 10000000001.5 + 2 * i ? 1 : 0;
        System.out.println(right + " calls were right");
        visitFromC();
    }
}
