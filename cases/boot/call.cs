// Mono calls one compiled method, which returns 42 and uses nothing of the class library.
// NEEDS: boot/compile.cs
// RUN: %compile
// RUN: %exec; test $? = 42
class Program {
    static int Main() { return 42; }
}
