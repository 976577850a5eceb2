// Structs of each size and mix: copied, passed, returned, nested, overlaid and packed.

// SHAPE: passed
// EACH: first = byte | short | int | long | float | double
// EACH: rest = byte Last | float Last | long Middle; public double Last | fixed byte Middle[37]; public int Last | object Middle; public short Last
// GIVES: a + 256 * b + 3
struct ${function}_Pair { public ${first} First; public ${rest}; }
[MethodImpl(MethodImplOptions.NoInlining)]
static ${function}_Pair ${function}_Swapped(int before, ${function}_Pair one, double between, ${function}_Pair other, int after) {
    one.Last = other.Last;
    other.First = 0;
    return before + between + after == 3 ? one : other;
}
static int ${function}(int a, int b) {
    ${function}_Pair one = default(${function}_Pair), other = one;
    one.First = (${first})a;
    other.First = 3;
    other.Last = (byte)b;
    var both = ${function}_Swapped(1, one, 1, other, 1);
    return (int)both.First + 256 * (int)both.Last + (int)other.First + (int)one.Last;
}

// A copy is unrolled up to some size, and is a call beyond it.
// SHAPE: copied
// EACH: size = 1 | 3 | 7 | 12 | 31 | 64 | 65 | 300 | 5000
// GIVES: a + b + 2
struct ${function}_Block { public byte Before; public fixed byte Bytes[${size}]; public byte After; }
static ${function}_Block[] ${function}_All;
static int ${function}(int a, int b) {
    var all = ${function}_All ?? (${function}_All = new ${function}_Block[3]);
    var block = new ${function}_Block {Before = (byte)a, After = 1};
    block.Bytes[${size} - 1] = (byte)b;
    all[0].After = all[2].Before = 1;
    all[1] = block;
    block = default(${function}_Block);
    var back = Opaque(all)[1];
    all[1] = default(${function}_Block);
    return back.Before + back.Bytes[${size} - 1] + back.After * all[0].After + all[2].Before + all[1].After + block.Bytes[${size} - 1];
}

// SHAPE: packed
// EACH: type = short | int | long | float | double
// GIVES: a + 256 * b
[StructLayout(LayoutKind.Sequential, Pack = 1)]
struct ${function}_Record { public byte Before; public ${type} First; public byte Gap; public ${type} Second; }
static int ${function}(int a, int b) {
    var all = new ${function}_Record[2];
    all[a & 1].First = (${type})a;
    all[a & 1].Second = (${type})b;
    var same = Opaque(all)[a & 1];
    return (int)same.First + 256 * (int)same.Second + same.Gap;
}

// SHAPE: overlaid
// GIVES: a + b
[StructLayout(LayoutKind.Explicit)]
struct ${function}_Both { [FieldOffset(0)] public double Real; [FieldOffset(0)] public long Bits; [FieldOffset(8)] public byte After; }
static int ${function}(int a, int b) {
    var both = new ${function}_Both {Real = a + 1, After = (byte)b};
    both.Bits += 1L << 52;
    return (int)(both.Real / 2) - 1 + both.After;
}

// SHAPE: referred
// EACH: place = local | Opaque(new long[3])[1] | Opaque(new ${function}_Box()).Value | ${function}_Kept | Opaque(new long[2, 3])[1, 2]
// GIVES: 2 * a + b
class ${function}_Box { public int Before; public long Value; }
static long ${function}_Kept;
static ref long ${function}_Twice(ref long place, int a, out int half) { place = 2L * a; half = a; return ref place; }
static int ${function}(int a, int b) {
    long local = 0;
    int half = 0;
    ref long same = ref ${function}_Twice(ref ${place}, a, out half);
    Churn();
    same += b + half - a;
    return (int)same;
}

// SHAPE: nullable
// EACH: type = byte | long | double | decimal
// GIVES: a % 3 ? a + b : -1
static int ${function}(int a, int b) {
    ${type}? maybe = a % 3 != 0 ? (${type})a : default(${type}?);
    object boxed = Opaque<object>(maybe);
    return (int)((${type}?)boxed + b ?? -1);
}
