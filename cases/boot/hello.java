// The JVM starts, and runs a method.
// NEEDS: boot/threads.c
// RUN: %compile && %exec | FileCheck %s
// CHECK: six times seven is 42
class Program {
    public static void main(String[] arguments) {
        System.out.println("six times seven is " + 6 * (7 + arguments.length));
    }
}
