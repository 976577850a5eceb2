;; Endless recursion is a trap, which the engine reports, and not a crash.
;; NEEDS: boot/hello.wat
;; RUN: %compile && not %exec 2>&1 | FileCheck --ignore-case %s
;; CHECK: {{call stack|too much recursion}}
(module
  (memory (export "memory") 1)
  (func $descend (param $depth i32) (result i32)
    (if (i32.eq (local.get $depth) (i32.const -1)) (then (return (i32.const 0))))
    (i32.xor (call $descend (i32.add (local.get $depth) (i32.const 1))) (local.get $depth)))
  (func (export "_start") (i32.store (i32.const 0) (call $descend (i32.const 0)))))
