(* _import calls C, and C calls back through _export into code that collects.
 * NEEDS: boot/hello.sml
 * RUN: %cc -c %S/Inputs/sml-ffi.c -o ffi.o
 * RUN: %compile -default-ann 'allowFFI true' -link-opt ffi.o
 * RUN: %exec | FileCheck %s
 * CHECK: mixed 952{{$}}
 * CHECK: array 14{{$}}
 * CHECK: callback 6.5{{$}}
 *)
val mixed = _import "mixed" : Int8.int * real * Int64.int * Real32.real -> real;
val fill = _import "fill" : Int32.int array * Int32.int -> unit;
val callBack = _import "call_back" reentrant : unit -> real;
val export = _export "exported" : (Int32.int * real -> real) -> unit;

val () = print ("mixed " ^ Int.toString (round (mixed (~3, 0.5, 0x700000000, 0.25))) ^ "\n")

val squares = Array.array (3, 0 : Int32.int)
val () = fill (squares, 3)
val () = print ("array " ^ Int32.toString (Array.foldl op+ 0 squares) ^ "\n")

val () = export (fn (small, wide) => (MLton.GC.collect (); real (Int32.toInt small) + wide))
val () = print ("callback " ^ Real.toString (callBack ()) ^ "\n")
