;; The engine compiles a function, and runs it.
;; RUN: %compile && %exec | FileCheck %s
;; CHECK: six times seven is 42
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\10\00\00\00\16\00\00\00")
  (data (i32.const 16) "six times seven is ??\n")
  (func (export "_start") (local $product i32)
    (local.set $product (i32.mul (i32.const 6) (i32.add (i32.const 6) (memory.size))))
    (i32.store8 (i32.const 35) (i32.add (i32.const 48) (i32.div_u (local.get $product) (i32.const 10))))
    (i32.store8 (i32.const 36) (i32.add (i32.const 48) (i32.rem_u (local.get $product) (i32.const 10))))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))
