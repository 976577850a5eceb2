// The collector stops threads that spin in compiled code, and moves the objects that they hold.
// NEEDS: boot/hello.java
// RUN: %compile && %exec | FileCheck %s
// CHECK: 3 threads kept their objects
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

class Program {
    static volatile boolean done;
    static final AtomicInteger intact = new AtomicInteger();
    static final CountDownLatch hot = new CountDownLatch(3);

    static class Spinner extends Thread {
        public void run() {
            long[] held = {0};
            long turns = 0;
            while (!done) {
                held = new long[] {held[0] + 1};
                if (++turns == 200000)
                    hot.countDown();
            }
            if (held[0] == turns)
                intact.incrementAndGet();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread[] threads = {new Spinner(), new Spinner(), new Spinner()};
        for (Thread thread : threads)
            thread.start();
        hot.await();
        for (int i = 0; i < 5; i++)
            System.gc();
        done = true;
        for (Thread thread : threads)
            thread.join();
        System.out.println(intact + " threads kept their objects");
    }
}
