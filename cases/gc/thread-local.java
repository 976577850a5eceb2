// Each thread has its own thread-local object, which lives through a collection.
// NEEDS: boot/hello.java
// RUN: %compile && %exec | FileCheck %s
// CHECK: 4 threads saw their own
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;

class Program {
    static final ThreadLocal<Thread[]> own = new ThreadLocal<>();
    static final AtomicInteger right = new AtomicInteger();
    static final Phaser together = new Phaser(4);

    static class Worker extends Thread {
        public void run() {
            own.set(new Thread[] {this});
            together.arriveAndAwaitAdvance();
            System.gc();
            if (own.get()[0] == this)
                right.incrementAndGet();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread[] threads = {new Worker(), new Worker(), new Worker(), new Worker()};
        for (Thread thread : threads)
            thread.start();
        for (Thread thread : threads)
            thread.join();
        System.out.println(right + " threads saw their own");
    }
}
