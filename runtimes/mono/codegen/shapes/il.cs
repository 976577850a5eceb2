// The IL that C# never emits. Emitted() of ../language.ini assembles it.

// SHAPE: plain
// EACH: code = Ldarg_0 Conv_R8 Ckfinite Conv_I4 | Ldarg_0 Conv_R4 Ckfinite Conv_I4 | Ldarg_0 Conv_R_Un Conv_Ovf_U1 | Ldarg_0 Conv_I Conv_Ovf_I_Un Conv_Ovf_U Conv_Ovf_I4_Un | Ldc_I4_0 Conv_I Ldarg_0 Add Ldc_I4_1 Mul_Ovf_Un Conv_I4 | Ldarg_0 Dup Dup Xor Or Starg_S=0 Ldarga_S=0 Volatile Ldind_I4 | Ldarg_0 Conv_U8 Ldc_I4=40 Conv_I Shl Ldc_I4=40 Shr_Un Conv_U4 | Ldarg_0 Box=Int32 Unbox=Int32 Ldobj=Int32 | Ldarga_S=0 Mkrefany=Int32 Refanyval=Int32 Ldind_I4 | Ldloca_S=0 Ldarga_S=0 Cpobj=Int32 Ldloc_0 | Ldarg_0 Ldarg_1 Ldc_I4_1 And Brtrue=0 Ldc_I4_0 Br=1 :0 Sizeof=Double Ldc_I4_8 Sub :1 Add | Ldarg_0 Ldarg_1 Switch Nop :0 :1 :2
// GIVES: a + b
static Func<int, int, int> ${function}_Code;
static int ${function}(int a, int b) { return (${function}_Code ?? (${function}_Code = Emitted("${code} Ldarg_1 Add Ret")))(a, b); }

// SHAPE: finite
// EACH: real = Conv_R8 | Conv_R4
// GIVES: a % 4 ? b : -1
static Func<int, int, int> ${function}_Code;
static int ${function}(int a, int b) {
    ${function}_Code = ${function}_Code ?? Emitted("try Ldarg_1 ${real} Ldarg_0 Ldc_I4_3 And ${real} Div Ckfinite Pop Ldarg_1 Stloc_0 catch Pop Ldc_I4_M1 Stloc_0 end Ldloc_0 Ret");
    return ${function}_Code(a, b);
}

// Each compare, as a branch and as a value, where one side is NaN.
// SHAPE: unordered
// EACH: test = Bge_Un=0 | Ble_Un=0 | Bne_Un=0 | Cgt_Un Brtrue=0 | Clt_Un Brtrue=0 | Ceq Brfalse=0 | Blt=1 Br=0 :1 | Bgt=1 Br=0 :1
// EACH: real = Conv_R8 | Conv_R4
// GIVES: b
// ALONE: yes
static Func<int, int, int> ${function}_Code;
static int ${function}(int a, int b) {
    ${function}_Code = ${function}_Code ?? Emitted("Ldarg_0 ${real} Ldarg_0 Ldarg_0 Sub ${real} Dup Div ${test} Ldc_I4_M1 Ret :0 Ldarg_1 Ret");
    return ${function}_Code(a, b);
}

// SHAPE: block
// EACH: size = Ldc_I4=1 | Ldc_I4=7 | Ldc_I4=24 | Ldc_I4=200 | Ldarg_1 Ldc_I4_1 Add
// GIVES: a
static Func<int, int, int> ${function}_Code;
static int ${function}(int a, int b) {
    ${function}_Code = ${function}_Code ?? Emitted("Ldc_I4=600 Localloc Stloc_3 Ldloc_3 Ldc_I4_1 Add Ldarg_0 ${size} Unaligned=1 Initblk " +
        "Ldloc_3 Ldc_I4=300 Add Ldloc_3 Ldc_I4_1 Add ${size} Unaligned=1 Cpblk Ldloc_3 Ldc_I4=299 Add ${size} Add Dup Ldind_U1 Stloc_0 " +
        "Ldc_I4_1 Add Ldind_U1 Ldloc_0 Add Ldloc_3 Ldind_U1 Add Ret");
    return ${function}_Code(a, b);
}

// SHAPE: unaligned
// EACH: access = Unaligned=1 Stind_I2 Ldloc_3 Unaligned=1 Ldind_U2 | Unaligned=1 Stind_I4 Ldloc_3 Unaligned=1 Ldind_I4 | Conv_I8 Unaligned=1 Stind_I8 Ldloc_3 Unaligned=1 Ldind_I8 | Conv_R8 Unaligned=1 Stind_R8 Ldloc_3 Unaligned=1 Ldind_R8
// GIVES: a
static Func<int, int, int> ${function}_Code;
static int ${function}(int a, int b) {
    ${function}_Code = ${function}_Code ?? Emitted("Ldc_I4=300 Localloc Ldarg_1 Add Stloc_3 Ldloc_3 Ldarg_0 ${access} Conv_I4 Ret");
    return ${function}_Code(a, b);
}

// The arguments change places, and there may be more of them than the caller has room for.
// SHAPE: tail-call
// EACH: call = Ldarg_1 Ldarg_0 Tailcall Call=${function}_Two Ret | Ldarg_1 Ldarg_0 Ldftn=${function}_Two Tailcall Calli Ret | Ldarg_1 Ldarg_0 Ldftn=${function}_Two Calli Ret | Ldarg_1 Starg_S=0 Ldarg_1 Ldarg_0 Sub Pop Jmp=${function}_Jumped | Ldarg_0 Conv_R8 Ldarg_0 Dup Dup Dup Dup Dup Dup Dup Conv_I8 Ldarg_1 Tailcall Call=${function}_Many Ret
// GIVES: a - 2 * b
static Func<int, int, int> ${function}_Code;
static int ${function}_Given;
static int ${function}_Two(int b, int a) { return a - 2 * b; }
static int ${function}_Jumped(int b, int same) { return ${function}_Given - b - same; }
static int ${function}_Many(double a, int c, int d, int e, int f, int g, int h, int i, long j, int b) { return (int)(a + c + d + e + f + g + h + i - 7 * j) - 2 * b; }
static int ${function}(int a, int b) {
    ${function}_Given = a;
    return (${function}_Code ?? (${function}_Code = Emitted("${call}")))(a, b);
}

// SHAPE: fault
// GIVES: a % 2 ? b : b + 1010
static Func<int, int, int> ${function}_Code;
static int ${function}(int a, int b) {
    ${function}_Code = ${function}_Code ?? Emitted("Ldarg_1 Stloc_0 try try Ldc_I4_1 Ldarg_0 Ldc_I4_1 And Div Conv_I8 Stloc_1 fault Ldloc_0 Ldc_I4=10 Add Stloc_0 end " +
        "catch Pop Ldloc_0 Ldc_I4=1000 Add Stloc_0 end Ldloc_0 Ret");
    return ${function}_Code(a, b);
}
