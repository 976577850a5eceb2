(* MLton's runtime starts, sets up its heap, prints and returns an exit status.
 * NEEDS: boot/output.c
 * RUN: %compile
 * RUN: %exec 0 | FileCheck %s
 * RUN: %exec 42; test $? = 42
 * CHECK: hello from Standard ML
 *)
val () = print "hello from Standard ML\n"
val status = valOf (Int.fromString (hd (CommandLine.arguments ())))
val () = Posix.Process.exit (Word8.fromInt status)
