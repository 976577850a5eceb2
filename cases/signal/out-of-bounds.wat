;; A load that ends past the memory is a trap, which the engine reports, and not a crash.
;; NEEDS: boot/hello.wat
;; RUN: %compile && not %exec 2>&1 | FileCheck --ignore-case %s
;; CHECK: out of bounds
(module
  (memory (export "memory") 1)
  (func (export "_start")
    (i32.store (i32.const 0) (i32.load (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 3))))))
