// `mono --profile=log` loads its module and writes output.mlpd. Mono exits 0 and says nothing when
// the module does not load, so only the file can tell.
// NEEDS: boot/hello.cs
// RUN: %cc %shared %S/Inputs/mono-loopback.c -o loopback%so
// RUN: %compile -noconfig %S/Inputs/mono-loopback.cs && %exec -e LD_PRELOAD=./loopback%so
// RUN: %compile -noconfig
// RUN: %exec -e LD_PRELOAD=./loopback%so --profile=log:alloc
// RUN: ls output.mlpd
// RUN: mprof-report --reports=alloc output.mlpd | FileCheck %s
// CHECK: Allocation summary
// CHECK: {{ 1000 +[0-9]+ Marker$}}
class Marker { }

class Program {
    static Marker[] kept = new Marker[1000];

    static void Main() {
        for (int i = 0; i < kept.Length; i++)
            kept[i] = new Marker();
    }
}
