(* A signal reaches an ML handler at the next heap check, and waits while it is blocked.
 * NEEDS: boot/hello.sml
 * NEEDS: boot/signal.c
 * RUN: %compile
 * RUN: %exec | FileCheck %s
 * CHECK: blocked: 0 calls
 * CHECK: unblocked: 1 calls
 * CHECK: the timer interrupted a loop
 *)
structure Signal = MLton.Signal

val calls = ref 0
fun report state = print (state ^ ": " ^ Int.toString (!calls) ^ " calls\n")
val count = Signal.Handler.simple (fn () => calls := !calls + 1)
val () = app (fn signal => Signal.setHandler (signal, count)) [Posix.Signal.usr1, Posix.Signal.alrm]

val mask = Signal.Mask.some [Posix.Signal.usr1]
val () = Signal.Mask.block mask
val () = Posix.Process.kill (Posix.Process.K_PROC (Posix.ProcEnv.getpid ()), Posix.Signal.usr1)
val () = (MLton.GC.collect (); report "blocked")
val () = Signal.Mask.unblock mask
val () = (MLton.GC.collect (); report "unblocked")

val before' = !calls
val () = MLton.Itimer.set (MLton.Itimer.Real,
                           {value = Time.fromMilliseconds 10, interval = Time.zeroTime})
val () = while !calls = before' do ()
val () = print "the timer interrupted a loop\n"
