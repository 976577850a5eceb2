(* The copying and the mark-compact collector each keep what a deep stack and a mutated array hold,
 * and clear a weak pointer to what is dead.
 * NEEDS: boot/hello.sml
 * RUN: %compile
 * RUN: %exec @MLton gc-summary -- 2>&1 | FileCheck %s --check-prefixes=CHECK,COPY
 * RUN: %exec @MLton gc-summary copy-ratio 1000.0 live-ratio 1000.0 \
 * RUN:     fixed-heap 16m -- 2>&1 | FileCheck %s --check-prefixes=CHECK,COMPACT
 * CHECK: stack 200010000, array 499500, weak pointer cleared
 * COPY: {{^copying[[:space:]]+[0-9,]+[[:space:]]+[1-9]}}
 * COMPACT: {{^mark-compact[[:space:]]+[0-9,]+[[:space:]]+[1-9]}}
 *)
val cells = Array.tabulate (100000, fn _ => [0])
val weak = MLton.Weak.new (Array.array (length (CommandLine.arguments ()) + 10, 0))

fun descend 0 = (MLton.GC.collect (); [])
  | descend depth =
      let
        val held = List.tabulate (1, fn _ => depth)
        val () = if depth < 1000 then Array.update (cells, depth, held) else ()
        val below = descend (depth - 1)
      in
        held @ below
      end

val stack = foldl op+ 0 (descend 20000)
val () = MLton.GC.collect ()
val array = Array.foldl (fn (cell, sum) => hd cell + sum) 0 cells
val () = print (concat ["stack ", Int.toString stack, ", array ", Int.toString array,
                        ", weak pointer ",
                        if isSome (MLton.Weak.get weak) then "kept\n" else "cleared\n"])
