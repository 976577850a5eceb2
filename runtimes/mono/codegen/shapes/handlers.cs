// Filters, finally blocks, and exceptions that the CPU or the runtime raises.

// SHAPE: filtered
// EACH: risk = throw new ArithmeticException() | sum += Opaque(5) / Opaque(0) | sum += Opaque<int[]>(null).Length | sum += Opaque(new int[1])[a + 1] | sum += checked((sbyte)(a + 200)) | sum += Opaque<${function}_Far>(null).Value | sum += Opaque<object>(null).GetHashCode()
// GIVES: a % 3 == 0 ? b + 10 : a % 3 == 1 ? b + 1113 : b + 1213
[StructLayout(LayoutKind.Explicit)] class ${function}_Far { [FieldOffset(70000)] public int Value; }
static bool ${function}_Note(ref double sum, bool takes) { sum += 1; return takes; }
static int ${function}(int a, int b) {
    double sum = b;
    long kept = 0x100000000L + a;
    try {
        try {
            if (a % 3 != 0) { ${risk}; }
        } catch (Exception) when (${function}_Note(ref sum, false)) {
            sum = -1;
        } finally {
            sum += 10;
        }
    } catch (Exception) when (${function}_Note(ref sum, a % 3 == 1)) {
        sum += 1101;
    } catch (Exception) {
        sum += 1201;
    }
    return (int)sum + (int)(kept - 0x100000000L) - a;
}

// Each way out of a loop runs the block, which calls with arguments on the stack.
// SHAPE: left
// GIVES: (a % 9 + 1) * b + (a % 2 ? 0 : 1000)
static int ${function}(int a, int b) {
    int sum = 0;
    for (int i = 0;; i++)
        try {
            try {
                if (i < a % 9) continue;
                if (a % 2 != 0) break;
                goto late;
            } finally {
                Ten(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
                sum += b + 1;
            }
        } finally {
            sum--;
        }
    return sum;
    late:
    return sum + 1000;
}

// The stack pointer must be the same after any number of finally blocks.
// SHAPE: repeated
// GIVES: a + b
// ALONE: yes
[MethodImpl(MethodImplOptions.NoInlining)] static long ${function}_Depth() { int here = 0; return (long)&here; }
static int ${function}(int a, int b) {
    long before = ${function}_Depth();
    int sum = a;
    for (int i = 0; i < b; i++)
        try { Opaque(i); } finally { sum++; }
    return ${function}_Depth() == before ? sum : -1;
}

// SHAPE: rethrown
// GIVES: a % 5 * 3 + b
static double ${function}_Down(int depth, double kept, int[] count) {
    try {
        if (depth == 0) throw new ArithmeticException();
        return ${function}_Down(depth - 1, kept + 1, count) + kept;
    } catch (ArithmeticException) when (depth > 0) {
        try { throw new InvalidOperationException(); } catch (InvalidOperationException) { count[0] += 2; }
        throw;
    } finally {
        count[0] += depth > 0 && kept + depth == count[1] + 0.5 ? 1 : 0;
    }
}
static int ${function}(int a, int b) {
    int[] count = {b, a % 5};
    try { return (int)${function}_Down(a % 5, 0.5, count); } catch (ArithmeticException) { return count[0]; }
}

// SHAPE: allocated
// EACH: size = 1 | 16 | 200 | 5000 | 70000 | b * 40 + 1
// GIVES: a + b
static int ${function}(int a, int b) {
    byte* bytes = stackalloc byte[${size}];
    int zero = bytes[${size} - 1];
    bytes[${size} - 1] = (byte)a;
    try { Ten(-1, -1, -1, -1, -1, -1, -1, -1, -1, -1); if (a % 2 == 0) throw new ArithmeticException(); } catch (ArithmeticException) { }
    return bytes[${size} - 1] + b + zero;
}
