// The fault from a null reference becomes an exception, in the interpreter and in hot code.
// NEEDS: boot/hello.java
// RUN: %compile && %exec | FileCheck %s
// CHECK: caught 2, and the sum is 30000
class Program {
    int value = 1;

    static int read(Program object) {
        return object.value;
    }

    public static void main(String[] arguments) {
        Program object = new Program();
        int caught = 0, sum = 0;
        for (int i = 0; i < 30002; i++)
            try {
                sum += read(i % 30001 == 0 ? null : object);
            } catch (NullPointerException thrown) {
                caught++;
            }
        System.out.println("caught " + caught + ", and the sum is " + sum);
    }
}
