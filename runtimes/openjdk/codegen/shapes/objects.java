// Calls, objects and arrays. Each shape meets one class or path first, and the others later, so that
// code which was compiled from a profile has to be thrown away.

// SHAPE: dispatched
// EACH: kinds = 1 | 2 | 4
// EACH: type = ${function}_Base | ${function}_Mixer
// GIVES: a + b * (1 + (a + 1) % ${kinds})
interface ${function}_Mixer { long mix(double a, int b); }
static class ${function}_Base implements ${function}_Mixer { public long mix(double a, int b) { return (long)a + b; } }
static class ${function}_Two extends ${function}_Base { public long mix(double a, int b) { return super.mix(a, b) + b; } }
static class ${function}_Three extends ${function}_Two { public long mix(double a, int b) { return super.mix(a, b) + b; } }
static class ${function}_Four extends ${function}_Base { public long mix(double a, int b) { return (long)a + 4 * b; } }
static int ${function}(int a, int b) {
    int kind = (a + 1) % ${kinds};
    ${type} own = kind == 0 ? new ${function}_Base() : kind == 1 ? new ${function}_Two() : kind == 2 ? new ${function}_Three() : new ${function}_Four();
    return (int)own.mix(a + 0.5, b);
}

// The object need not be made, or locked, until the rare path lets it escape.
// SHAPE: escaping
// EACH: type = byte | char | int | long | float | double
// GIVES: a % 100 + b + (a % 4 == 0 ? 1000 : 0)
static class ${function}_Pair { ${type} first; long second; ${type}[] more = new ${type}[2]; }
static ${function}_Pair ${function}_kept;
static int ${function}(int a, int b) {
    ${function}_Pair pair = new ${function}_Pair();
    synchronized (pair) {
        pair.more[1] = pair.first = (${type})(a % 100);
        pair.second = b + (1L << 40);
        if (a % 4 == 0) { ${function}_kept = pair; ${function}_kept.second += 1000; }
    }
    return (int)(pair.first + pair.more[1]) / 2 + (int)pair.second;
}

// SHAPE: boxed
// EACH: type = Integer | Long | Double
// GIVES: a * 3 + b
static int ${function}(int a, int b) {
    ${type} sum = ${type}.valueOf(b);
    for (int i = 0; i < 3; i++) sum += a;
    Object same = a % 4 == 0 ? (Object)Float.valueOf(sum.floatValue()) : sum;
    return ((Number)same).intValue();
}

// SHAPE: cast
// EACH: type = String | Number | Comparable | Object[] | int[]
// GIVES: a
static int ${function}(int a, int b) {
    Object[] all = {"word", null, 7, 2.5, new String[1], new int[1], new Object(), 'c'};
    Object value = all[(a + b + 6) % 8];
    boolean fits = ${type}.class.isInstance(value);
    if (value instanceof ${type} != fits) return -1;
    try { ${type} same = (${type})value; return fits || same == null ? a : -2; } catch (ClassCastException thrown) { return fits ? -3 : a; }
}

// SHAPE: copied
// EACH: type = byte | char | int | long | double
// EACH: copy = System.arraycopy(all, 1, all, 2, b % 70) | System.arraycopy(all.clone(), 1, all, 2, b % 70) | java.util.Arrays.fill(all, 2, b % 70 + 2, all[b % 70])
// GIVES: b % 70 ? a % 100 : 1
static int ${function}(int a, int b) {
    ${type}[] all = new ${type}[80];
    all[1] = 1;
    if (b % 70 > 0) all[b % 70] = (${type})(a % 100);
    ${copy};
    return (int)(all[b % 70 + 1] + all[b % 70 + 2]);
}

// SHAPE: text
// EACH: letter = 'x' | '\u20ac'
// GIVES: a % 40 * 2 + (b % 40 == a % 40 ? 1000 : 0)
static int ${function}(int a, int b) {
    StringBuilder left = new StringBuilder(), right = new StringBuilder();
    for (int i = 0; i < 40; i++) { left.append(i == a % 40 ? ${letter} : 'a'); right.append(i == b % 40 ? ${letter} : 'a'); }
    String one = left.toString(), other = right.toString();
    return one.indexOf(${letter}) + one.lastIndexOf(${letter}) + (one.equals(other) && one.compareTo(other) == 0 ? 1000 : 0);
}

// SHAPE: bits
// GIVES: a + b
static int ${function}(int a, int b) {
    long one = 1L << a % 64;
    int place = Long.numberOfTrailingZeros(one) + 63 - Long.numberOfLeadingZeros(one) + Long.bitCount(one - 1);
    return place / 3 + a / 64 * 64 + (int)Math.multiplyHigh(1L << 40, (long)b << 24) + Integer.reverse(Integer.reverse(a)) - a;
}
