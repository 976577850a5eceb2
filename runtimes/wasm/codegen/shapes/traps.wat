;; Each trap is caught by the host, so these need one that can.

;; SHAPE: memory
;; WHEN: javascript
;; EACH: access = (drop (i32.load offset=4 (i32.sub (local.get $end) (i32.const 20)))) | (drop (i64.load offset=2 (i32.sub (local.get $end) (i32.const 22)))) | (i32.store8 (i32.sub (local.get $end) (i32.const 13)) (i32.const 1)) | (f64.store (i32.sub (local.get $end) (i32.const 20)) (f64.const 1)) | (memory.fill (i32.sub (local.get $end) (i32.const 42)) (i32.const 0) (i32.const 30)) | (memory.copy (i32.const 3300000) (i32.sub (local.get $end) (i32.const 15)) (i32.const 3)) | (drop (i32.load offset=16000000 (i32.sub (local.get $end) (i32.const 16000016)))) | (drop (i32.load8_u offset=64 (select (i32.const -60) (i32.const 0) (i32.gt_u (local.get $a) (i32.const 12))))) | (if (i32.gt_u (local.get $a) (i32.const 12)) (then (drop (i32.load offset=4294967295 (local.get $a)))))
;; GIVES: a > 12 ? -1 : b
(func $$${function}_try (export "${function}_try") (param $a i32) (param $b i64) (param f64) (result i64) (local $end i32)
    (local.set $end (i32.add (i32.shl (memory.size) (i32.const 16)) (local.get $a)))
    ${access}
    (local.get $b))
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (call $guarded (ref.func $$${function}_try) (local.get $a) (i64.extend_i32_u (local.get $b)) (f64.const 0))
    (if (param i64) (result i32) (then drop (i32.const -1)) (else i32.wrap_i64)))

;; SHAPE: table
;; WHEN: javascript
;; GIVES: a % 5 == 0 ? b + 1 : a % 5 == 3 ? 2 * b : -1
(table $$${function}_table 4 funcref)
(elem (table $$${function}_table) (i32.const 0) funcref (ref.func $$${function}_next) (ref.null func) (ref.func $$${function}) (ref.func $$${function}_twice))
(func $$${function}_next (param i64) (result i64) (i64.add (local.get 0) (i64.const 1)))
(func $$${function}_twice (param i64) (result i64) (i64.add (local.get 0) (local.get 0)))
(func $$${function}_try (export "${function}_try") (param $a i32) (param $b i64) (param f64) (result i64)
    (call_indirect $$${function}_table (param i64) (result i64) (local.get $b) (i32.rem_u (local.get $a) (i32.const 5))))
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (call $guarded (ref.func $$${function}_try) (local.get $a) (i64.extend_i32_u (local.get $b)) (f64.const 0))
    (if (param i64) (result i32) (then drop (i32.const -1)) (else i32.wrap_i64)))

;; SHAPE: least-remainder
;; EACH: T = i32 | i64
;; GIVES: a
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $one ${T})
    (local.set $one (select (${T}.const -1) (${T}.const 1) (local.get $b)))
    (select (local.get $a) (i32.const -1) (${T}.eqz (${T}.rem_s (${T}.rotr (${T}.const 1) (${T}.const 1)) (local.get $one)))))

;; SHAPE: thrown
;; WHEN: javascript
;; GIVES: a % 2 ? a + 2 * b + 1 : b
(tag $$${function}_tag (param i32 f64 i64))
(func $$${function}_down (param $a i32) (param $b i32)
    (if (i32.and (local.get $a) (i32.const 1))
        (then (throw $$${function}_tag (local.get $a) (f64.convert_i32_u (local.get $b)) (i64.const 0x100000000)))))
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $high i32)
    (i32.add (local.get $b) (try (result i32) (do (call $$${function}_down (local.get $a) (local.get $b)) (i32.const 0))
        (catch $$${function}_tag (local.set $high (i32.wrap_i64 (i64.shr_u (i64.const 32)))) i32.trunc_f64_u i32.add (local.get $high) i32.add))))
