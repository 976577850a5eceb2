// Loops that are replaced on the stack while they run, and exceptions in compiled frames.

// The loop is long enough to be compiled halfway, and takes a new path near its end.
// SHAPE: replaced
// EACH: type = int | long | float | double
// EACH: guard = synchronized (lock) | if (lock != null)
// GIVES: a + 3000 + (b % 2 ? 0 : 7)
// ALONE: yes
static int ${function}(int a, int b) {
    ${type} sum = a, other = 0;
    long wide = 1L << 40;
    Object lock = new int[] {b};
    ${guard} {
        for (int i = 0; i < 3000; i++) {
            sum += 1;
            wide += i;
            if (i == 2990 && b % 2 == 0) other = 7;
        }
    }
    return (int)(sum + other) + ((int[])lock)[0] - b + (int)(wide - (1L << 40) - 2999 * 1500);
}

// A compiler turns these into vector instructions, with a loop before and after for the rest.
// SHAPE: elementwise
// EACH: type = byte | short | int | long | float | double
// EACH: step = one[i] + other[i] | other[i] * 3 - one[i] - 4 | one[i] + other[i + 1]
// GIVES: (a + 30) * 5 + b
// ALONE: yes
static int ${function}(int a, int b) {
    ${type}[] one = new ${type}[300], other = new ${type}[300], sums = new ${type}[300];
    for (int i = 0; i < 300; i++) { one[i] = 1; other[i] = 4; }
    int count = a + 30, first = b % 7, sum = b;
    for (int i = first; i < first + count; i++) sums[i] = (${type})(${step});
    for (int i = 0; i < 300; i++) sum += Math.min(sums[i], 5);
    return sum;
}

// SHAPE: thrown
// EACH: risk = throw new ArithmeticException() | sum += 5 / (a % 3 * 0) | sum += (a < 0 ? new int[1] : null).length | sum += (new int[1])[a + 1] | sum += new int[-a - 1].length | Object[] all = new String[1]; all[0] = a
// GIVES: a % 3 == 1 ? b + 10 : b + 1110
static double ${function}_risky(int a, double sum, long[] log) {
    synchronized (log) {
        try {
            if (a % 3 != 1) { ${risk}; }
            return sum;
        } finally {
            log[0] += 10;
        }
    }
}
static int ${function}(int a, int b) {
    long[] log = {0};
    double sum = b + 0.5;
    try { sum = ${function}_risky(a, sum, log); } catch (RuntimeException thrown) { sum += 1100; }
    return (int)sum + (int)log[0];
}

// A class is initialised, and so the code is thrown away, with values alive in three inlined frames.
// SHAPE: inlined
// GIVES: a + b + (a % 4 == 0 ? 5 : 0)
static class ${function}_Late { static final double[] value = {5}; }
static double ${function}_inner(int a, float half) { return a % 4 == 0 ? ${function}_Late.value[0] + half : half; }
static long ${function}_outer(int a, long wide) { return wide + (long)(${function}_inner(a, 0.5f) + 0.25) + a; }
static int ${function}(int a, int b) { return (int)(${function}_outer(a, 1L << 40) - (1L << 40)) + b; }
