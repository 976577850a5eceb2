(* Under `-profile time`, the SIGPROF handler charges each tick to the function that was running.
 * No two runs print the same numbers, so tak gets four fifths of the CPU time and fib the rest, and
 * mlprof must show about those shares. Overflow checks are off, as they would take a share too.
 * NEEDS: boot/hello.sml
 * NEEDS: boot/signal.c
 * RUN: %compile -profile time -const 'MLton.detectOverflow false'
 * RUN: %exec
 * RUN: %{mlprof} mlmon.out %run %t | FileCheck %s
 * CHECK: seconds of CPU time
 * CHECK: {{^tak +(6[5-9]|[78][0-9]|9[0-4])\.[0-9]%}}
 * CHECK: {{^fib +([5-9]|[12][0-9]|3[0-4])\.[0-9]%}}
 *)
fun tak (x, y, z) =
  if y >= x then z else tak (tak (x - 1, y, z), tak (y - 1, z, x), tak (z - 1, x, y))

fun fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

fun spend (milliseconds, work, expected) =
  let
    val timer = Timer.startCPUTimer ()
    fun spent () = let val {usr, sys} = Timer.checkCPUTimer timer in Time.+ (usr, sys) end
  in
    while Time.toMilliseconds (spent ()) < milliseconds do
      if work () = expected then () else raise Fail "wrong result"
  end

val () = spend (1600, fn () => tak (21, 14, 7), 14)
val () = spend (400, fn () => fib 27, 196418)
