// Mono sets itself up, which runs a few constructors, and compiles one method without calling it.
// NEEDS: boot/start.cs
// RUN: %compile
// RUN: %exec -e MONO_ENV_OPTIONS='--compile Program:Answer' -v | FileCheck %s
// CHECK: Program:Answer () emitted at
class Program {
    static int Answer() { return 42; }

    static void Main() { }
}
