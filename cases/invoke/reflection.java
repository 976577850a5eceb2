// Reflection passes each kind of value, before and after the JVM generates an accessor for the method.
// NEEDS: boot/hello.java
// RUN: %compile && %exec | FileCheck %s
// CHECK: 40 calls gave -3 40000 -5000000000 1.5 2.25 text
import java.lang.reflect.Method;

class Program {
    static String join(byte small, char wide, long large, float single, double real, String text) {
        return small + " " + (int)wide + " " + large + " " + single + " " + real + " " + text;
    }

    public static void main(String[] arguments) throws Exception {
        Method method = Program.class.getDeclaredMethod("join", byte.class, char.class, long.class,
                                                        float.class, double.class, String.class);
        Object first = null;
        int alike = 0;
        for (int i = 0; i < 40; i++) {
            Object result = method.invoke(null, (byte)-3, (char)40000, -5000000000L, 1.5f, 2.25, "text");
            first = i == 0 ? result : first;
            alike += result.equals(first) ? 1 : 0;
        }
        System.out.println(alike + " calls gave " + first);
    }
}
