// Generics, virtual and interface calls, delegates and boxing.

// Code for classes is shared, and finds its types at run time. Code for a struct is its own.
// SHAPE: generic
// EACH: type = byte | long | double | string | object | Tuple<int> | DateTime | System.Collections.Generic.KeyValuePair<string, double>
// GIVES: a + b + 4
class ${function}_Store<T> {
    public static int Count;
    public T[] Items = new T[3];
    public virtual int Take<U>(U other, T own, int a) { Items[1] = own; return new U[a].Length + (other is T ? 1 : 0) + (typeof(U) == typeof(T) ? 1 : 0); }
    public static int Make(int b) { Count = b; return (new T[1] is T[] ? 1 : 0) + (Opaque<object>(new ${function}_Store<T>()) is ${function}_Store<T> ? 1 : 0); }
}
static int ${function}(int a, int b) {
    var store = new ${function}_Store<${type}>();
    int count = ${function}_Store<${type}>.Make(b);
    ${function}_Store<sbyte>.Make(0);
    return store.Take(default(${type}), default(${type}), a) + ((object)default(${type}) == null ? 1 : 0) + count + ${function}_Store<${type}>.Count;
}

// So many methods make an interface's table collide.
// SHAPE: dispatched
// EACH: call = Opaque<${function}_IMany>(own).M3(a, 0.5, b) | Opaque<${function}_IMany>(own).M21(a, 0.5, b) | Opaque<${function}_IOut<object>>(own).Sum(a, b) | Opaque(own).Virtual(1, 2, 3, 4, 5, 6, 7, a, 0.5f, b)
// GIVES: a % 2 ? a + b : a - b
interface ${function}_IMany {
    int M1(); int M2(); int M3(int a, double half, int b); int M4(); int M5(); int M6(); int M7(); int M8(); int M9(); int M10(); int M11();
    int M12(); int M13(); int M14(); int M15(); int M16(); int M17(); int M18(); int M19(); int M20(); int M21(long a, double half, long b);
}
interface ${function}_IOut<out T> { int Sum(int a, int b); }
class ${function}_Base : ${function}_IMany, ${function}_IOut<string> {
    public virtual int Sum(int a, int b) { return a + b; }
    public virtual int Virtual(int c, int d, int e, int f, int g, int h, int i, long a, float half, int b) { return Sum((int)a, b) + c + d + e + f + g + h + i - (int)(half * 56); }
    public int M3(int a, double half, int b) { return (int)(Sum(a, b) * half * 2); }
    public int M21(long a, double half, long b) { return M3((int)a, half, (int)b); }
    public int M1() { return -1; } public int M2() { return -2; } public int M4() { return -4; } public int M5() { return -5; } public int M6() { return -6; }
    public int M7() { return -7; } public int M8() { return -8; } public int M9() { return -9; } public int M10() { return -10; } public int M11() { return -11; }
    public int M12() { return -12; } public int M13() { return -13; } public int M14() { return -14; } public int M15() { return -15; } public int M16() { return -16; }
    public int M17() { return -17; } public int M18() { return -18; } public int M19() { return -19; } public int M20() { return -20; }
}
class ${function}_Heir : ${function}_Base { public override int Sum(int a, int b) { return a - b; } }
static int ${function}(int a, int b) {
    var own = a % 2 != 0 ? new ${function}_Base() : new ${function}_Heir();
    return ${call};
}

// A struct's method is reached through a box, or through a constraint.
// SHAPE: unboxed
// EACH: call = Opaque<${function}_IAdd>(own).Add(b).Item2 | ${function}_Constrained(own, b) | Opaque<object>(own).GetHashCode() + b | ((${function}_Adder)Opaque<object>(own)).Add(b).Item2 | Opaque<Func<int, ValueTuple<long, int, double>>>(own.Add)(b).Item2
// GIVES: a + b
interface ${function}_IAdd { ValueTuple<long, int, double> Add(int more); }
struct ${function}_Adder : ${function}_IAdd {
    public long Before;
    public int Value;
    public ValueTuple<long, int, double> Add(int more) { return new ValueTuple<long, int, double>(Before, Value + more, 0.5); }
    public override int GetHashCode() { return Value; }
}
static int ${function}_Constrained<T>(T own, int b) where T : ${function}_IAdd { return own.Add(b).Item2; }
static int ${function}(int a, int b) {
    var own = new ${function}_Adder {Before = -1, Value = a};
    return ${call};
}

// A delegate for a static method shifts its arguments, for each count of them.
// SHAPE: delegate
// EACH: more = int c | int c, long d, int e | double c, float d | int c, int d, int e, int f, int g, int h, long i, int j | ValueTuple<double, double> c, ValueTuple<int, int> d
// EACH: kind = static int | int | virtual int
// GIVES: 2 * a - 2 * b
delegate int ${function}_Call(int a, ${more}, int b);
class ${function}_Owner {
    public static int Total;
    public ${kind} Take(int a, ${more}, int b) { return Total += a - b; }
    public ${function}_Call Made() { return Take; }
}
static int ${function}(int a, int b) {
    var call = new ${function}_Owner().Made();
    var parameters = call.Method.GetParameters();
    var arguments = new object[parameters.Length];
    for (int i = 0; i < arguments.Length; i++) arguments[i] = Activator.CreateInstance(parameters[i].ParameterType);
    arguments[0] = a;
    arguments[arguments.Length - 1] = b;
    ${function}_Owner.Total = 0;
    return (int)(a % 2 == 0 ? call + call : Opaque(call)).DynamicInvoke(arguments) * (a % 2 + 1);
}

// SHAPE: closure
// GIVES: a + 3 * b + 3
static int ${function}(int a, int b) {
    int sum = a;
    Action<int> add = null;
    for (int i = 0; i < 3; i++) { int own = i; add += more => sum += more + own; }
    Opaque(add)(b);
    return sum;
}

// SHAPE: iterator
// GIVES: a % 7 * b + 1000
static int ${function}_Ended;
static System.Collections.Generic.IEnumerable<double> ${function}_Halves(int count, long b) {
    try { for (int i = 0; i < 2 * count; i++) yield return b / 2.0; } finally { ${function}_Ended = 1000; }
}
static int ${function}(int a, int b) {
    double sum = ${function}_Ended = 0;
    foreach (double half in ${function}_Halves(a % 7, b)) sum += half;
    return (int)sum + ${function}_Ended;
}

// SHAPE: cast
// EACH: type = string | int | ValueType | IComparable | object[] | int[] | System.Collections.Generic.IEnumerable<object>
// GIVES: a
static int ${function}(int a, int b) {
    object[] all = {null, "word", 7, 2.5, new string[1], new int[1], new object(), DayOfWeek.Monday};
    object value = Opaque(all)[(a + b) % 8];
    bool fits = value != null && typeof(${type}).IsAssignableFrom(value.GetType());
    if (value is ${type} != fits) return -1;
    if (value == null || value is DayOfWeek) return a;
    try { Opaque((${type})value); return fits ? a : -2; } catch (InvalidCastException) { return fits ? -3 : a; }
}

// SHAPE: stored
// GIVES: a % 3 == 0 ? -b : b
static int ${function}(int a, int b) {
    object[] all = Opaque<object[]>(new string[2]);
    try { all[a & 1] = a % 3 == 0 ? (object)b : a % 3 == 1 ? "word" : null; return b; } catch (ArrayTypeMismatchException) { return -b; }
}

// SHAPE: text
// GIVES: a % 3 == 0 ? 98 + b : a % 3 == 1 ? 0x20ac + b : -1
static int ${function}(int a, int b) {
    string text = Opaque(a % 3 == 2 ? "" : a % 3 == 1 ? "x\u20ac" : "ab");
    switch (text) { case "": return -1; case "other": return -2; default: return text[text.Length - 1] + b; }
}

// SHAPE: started
// GIVES: a + b + 5
class ${function}_Late<T> { public static readonly double Value; static ${function}_Late() { Churn(); Value = Math.Sqrt(Opaque(25.0)); } }
static int ${function}(int a, int b) {
    double kept = a + 0.5;
    return (int)(kept + (a % 2 == 0 ? ${function}_Late<string>.Value : ${function}_Late<int>.Value)) + b;
}

// SHAPE: atomic
// EACH: step = Interlocked.Increment(ref box.Wide); Interlocked.Decrement(ref box.Narrow) | Interlocked.Exchange(ref box.Link, box); Thread.MemoryBarrier() | Interlocked.CompareExchange(ref box.Real, 2, 1); Interlocked.Exchange(ref box.Single, 2) | Volatile.Write(ref box.Wide, Volatile.Read(ref box.Wide)); Volatile.Write(ref box.Real, Volatile.Read(ref box.Single)) | lock (box) box.Link = box
// GIVES: a + b
class ${function}_Box { public int Narrow; public long Wide; public double Real = 1; public float Single = 1; public object Link; }
static int ${function}(int a, int b) {
    var box = Opaque(new ${function}_Box {Narrow = a, Wide = b});
    ${step};
    return box.Real == box.Single && (box.Link ?? box) == box ? box.Narrow + (int)Interlocked.Read(ref box.Wide) : -1;
}
