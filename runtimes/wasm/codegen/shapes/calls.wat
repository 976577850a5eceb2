;; SHAPE: results
;; EACH: T = i32 | i64 | f32 | f64
;; GIVES: a + b + 45
(func $$${function}_many (param $a i32) (param $b i32) (result i32 ${T} ${T} ${T} ${T} ${T} ${T} ${T} ${T} ${T} ${T} i32)
    (local.get $a) (${T}.const 3) (${T}.const 1) (${T}.const 8) (${T}.const 2) (${T}.const 14) (${T}.const 4) (${T}.const 21)
    (${T}.const 6) (${T}.const 30) (${T}.const 18) (local.get $b))
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (call $$${function}_many (local.get $a) (local.get $b)) (local.set $b)
    ${T}.sub ${T}.sub ${T}.sub ${T}.sub ${T}.sub ${T}.sub ${T}.sub ${T}.sub ${T}.sub
    (${T}.eq (${T}.const 45)) (i32.mul (i32.const 45)) i32.add (local.get $b) i32.add)

;; SHAPE: results-passed-on
;; EACH: T = i64 | f64
;; GIVES: 2 * a + b
(func $$${function}_swap (param i32 ${T} i32 f32 i32 ${T}) (result i32 ${T} i32 f32 i32 ${T})
    (local.get 2) (local.get 5) (local.get 4) (local.get 3) (local.get 0) (local.get 1))
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $turn i32)
    (local.get $a) (${T}.const 1) (local.get $b) (f32.const 2) (i32.const 0) (${T}.const 3)
    (loop $more (param i32 ${T} i32 f32 i32 ${T}) (result i32 ${T} i32 f32 i32 ${T}) (call $$${function}_swap)
        (br_if $more (i32.lt_u (local.tee $turn (i32.add (local.get $turn) (i32.const 1))) (i32.const 6))))
    (${T}.eq (${T}.const 3)) i32.add (local.set $turn) i32.trunc_f32_u (local.set $a) (local.set $b) drop
    (i32.mul (local.get $a)) (i32.add (i32.mul (local.get $b) (local.get $turn))))

;; SHAPE: tail
;; WHEN: tail-calls
;; EACH: T = i32 | i64 | f32 | f64
;; GIVES: a + b
(func $$${function}_few (param $left i32) (param $sum i32) (result i32)
    (if (i32.eqz (local.get $left)) (then (return (local.get $sum))))
    (return_call $$${function}_many (${T}.const 1) (${T}.const 2) (${T}.const 3) (${T}.const 4) (${T}.const 5) (${T}.const 6) (${T}.const 7)
        (${T}.const 8) (${T}.const 9) (${T}.const 10) (${T}.const 11) (i32.sub (local.get $left) (i32.const 1)) (local.get $sum)))
(func $$${function}_many (param ${T} ${T} ${T} ${T} ${T} ${T} ${T} ${T} ${T} ${T} ${T} i32 i32) (result i32)
    (return_call $$${function}_few (local.get 11)
        (i32.add (local.get 12) (${T}.eq (${T}.add (local.get 0) (local.get 9)) (local.get 10)))))
(func $$${function} (param $a i32) (param $b i32) (result i32) (call $$${function}_few (local.get $a) (local.get $b)))

;; SHAPE: deep-tail
;; WHEN: tail-calls
;; GIVES: 1000 * a + b
;; ALONE: yes
(table $$${function}_table funcref (elem $$${function}_down))
(func $$${function}_down (param $left i32) (param $sum i32) (result i32)
    (if (i32.eqz (local.get $left)) (then (return (local.get $sum))))
    (return_call_indirect $$${function}_table (param i32 i32) (result i32)
        (i32.sub (local.get $left) (i32.const 1)) (i32.add (local.get $sum) (i32.const 1)) (i32.const 0)))
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (call $$${function}_down (i32.mul (local.get $a) (i32.const 1000)) (local.get $b)))

;; SHAPE: table-changed
;; EACH: change = (table.set $$${function}_table (i32.const 2) (table.get $$${function}_table (i32.const 1))) | (table.copy $$${function}_table $$${function}_table (i32.const 2) (i32.const 1) (i32.const 1)) | (table.fill $$${function}_table (i32.const 1) (ref.func $$${function}_sub) (i32.const 2)) | (table.init $$${function}_table $$${function}_both (i32.const 1) (i32.const 0) (i32.const 2)) | (table.set $$${function}_table (i32.const 2) (table.get $$${function}_table (table.grow $$${function}_table (ref.func $$${function}_sub) (i32.const 1))))
;; GIVES: a % 2 ? a - b : a + b
(table $$${function}_table 3 funcref)
(elem $$${function}_both func $$${function}_add $$${function}_sub)
(func $$${function}_add (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1)))
(func $$${function}_sub (param i32 i32) (result i32) (i32.sub (local.get 0) (local.get 1)))
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (table.init $$${function}_table $$${function}_both (i32.const 0) (i32.const 0) (i32.const 2))
    (table.set $$${function}_table (i32.const 2) (ref.func $$${function}_add))
    (if (i32.and (local.get $a) (i32.const 1)) (then ${change}))
    (call_indirect $$${function}_table (param i32 i32) (result i32) (local.get $a) (local.get $b) (i32.const 2)))

;; SHAPE: branch-table
;; EACH: index = (local.get $a) | (i32.wrap_i64 (i64.or (i64.extend_i32_u (local.get $a)) (i64.const 0x700000000))) | (select (i32.const -1) (local.get $a) (i32.gt_u (local.get $a) (i32.const 14)))
;; GIVES: b + (a > 14 ? 0 : a % 3 == 0 ? 111 : a % 3 == 1 ? 110 : 100)
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (block $out (result i32) (block $two (result i32) (block $one (result i32) (block $zero (result i32)
        (br_table $zero $one $two $zero $one $two $zero $one $two $zero $one $two $zero $one $two $out (local.get $b) ${index}))
        (i32.add (i32.const 1))) (i32.add (i32.const 10))) (i32.add (i32.const 100))))

;; SHAPE: recursive
;; GIVES: 4 * a + b
(func $$${function}_down (param $left i32) (param $kept f64) (result i64 f64) (local $own i64)
    (local.set $own (i64.extend_i32_u (local.get $left)))
    (if (i32.eqz (local.get $left)) (then (return (i64.const 0) (local.get $kept))))
    (call $$${function}_down (i32.sub (local.get $left) (i32.const 1)) (local.get $kept)) (local.set $kept)
    (i64.add (i64.extend_i32_u (i64.eq (local.get $own) (i64.extend_i32_u (local.get $left))))) (local.get $kept))
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (call $$${function}_down (i32.shl (local.get $a) (i32.const 2)) (f64.convert_i32_u (local.get $b)))
    i32.trunc_f64_u (local.set $b) i32.wrap_i64 (i32.add (local.get $b)))
