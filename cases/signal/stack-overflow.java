// A thread that runs into its guard pages gets an error, and can do so again.
// NEEDS: signal/null-check.java
// RUN: %compile && %exec | FileCheck %s
// CHECK: overflowed 3 times
class Program {
    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    public static void main(String[] arguments) {
        int overflows = 0;
        for (int i = 0; i < 3; i++)
            try {
                descend(0);
            } catch (StackOverflowError thrown) {
                overflows++;
            }
        System.out.println("overflowed " + overflows + " times");
    }
}
