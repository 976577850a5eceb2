;; These use the bytes from 3,300,000 on.

;; SHAPE: filled
;; EACH: start = 3300000 | 3300003
;; GIVES: (a > 0) * b + 7 + 7
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (memory.fill (i32.const 3299990) (i32.const 7) (i32.const 300))
    (memory.fill (i32.const ${start}) (i32.add (local.get $b) (i32.const 256)) (local.get $a))
    (i32.add (select (i32.load8_u (i32.add (i32.sub (i32.const ${start}) (i32.const 1)) (local.get $a))) (i32.const 0) (local.get $a))
        (i32.add (i32.load8_u offset=${start} (local.get $a)) (i32.load8_u (i32.sub (i32.const ${start}) (i32.const 1))))))

;; SHAPE: overlapping
;; EACH: size = 1 | 2 | 7 | 8 | 16 | 31 | 64 | 100
;; GIVES: (b % 16 + ${size} - 1) * 256 + (a % 16 + ${size})
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $i i32)
    (loop $more (i32.store8 offset=3300000 (local.get $i) (local.get $i))
        (br_if $more (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 128))))
    (local.set $a (i32.add (i32.and (local.get $a) (i32.const 15)) (i32.const 3300000)))
    (memory.copy (local.get $a) (i32.add (i32.and (local.get $b) (i32.const 15)) (i32.const 3300000)) (i32.const ${size}))
    (i32.or (i32.shl (i32.load8_u offset=${size} (i32.sub (local.get $a) (i32.const 1))) (i32.const 8)) (i32.load8_u offset=${size} (local.get $a))))

;; SHAPE: initialised
;; GIVES: 97 + a % 8 + b % 4
(data $$${function}_text "abcdefghijklmnop")
(func $$${function} (param $a i32) (param $b i32) (result i32)
    (memory.init $$${function}_text (i32.const 3300000) (i32.and (local.get $a) (i32.const 7)) (i32.const 4))
    (i32.load8_u offset=3300000 (i32.and (local.get $b) (i32.const 3))))

;; SHAPE: byte-order
;; EACH: load = (i32.load8_u offset=1 (local.get $at)) | (i32.shr_u (i32.load16_u (local.get $at)) (i32.const 8)) | (i32.and (i32.load16_s offset=1 (local.get $at)) (i32.const 255)) | (i32.wrap_i64 (i64.load8_u offset=1 (local.get $at))) | (i32.and (i32.wrap_i64 (i64.load32_s offset=1 (local.get $at))) (i32.const 255)) | (i32.wrap_i64 (i64.shr_u (i64.load16_u (local.get $at)) (i64.const 8))) | (i32.and (i32.reinterpret_f32 (f32.load offset=1 (local.get $at))) (i32.const 255))
;; EACH: store = i64.store | i64.store32 | i64.store16
;; GIVES: a
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $at i32)
    (i64.store (local.tee $at (i32.add (local.get $b) (i32.const 3300000))) (i64.const 0))
    (${store} (local.get $at) (i64.or (i64.const 0x1122334455660077) (i64.extend_i32_u (i32.shl (local.get $a) (i32.const 8)))))
    ${load})

;; SHAPE: extended
;; EACH: bits = 8 | 16 | 32
;; GIVES: -2 * (a > 127)
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $wide i64)
    (local.set $wide (i64.shl (i64.extend_i32_u (local.get $a)) (i64.sub (i64.const ${bits}) (i64.const 8))))
    (i64.store (i32.const 3300000) (local.get $wide))
    (i32.wrap_i64 (i64.shr_s (i64.add (i64.extend${bits}_s (local.get $wide)) (i64.shl (i64.shr_s (i64.load${bits}_s (i32.const 3300000)) (i64.const 40)) (i64.const 40))) (i64.const 40))))

;; SHAPE: grown
;; GIVES: a + b
;; ALONE: yes
(func $$${function}_grow (result i32) (memory.grow (i32.const 1)))
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $last i32)
    (i32.store (i32.const 3300000) (local.get $b))
    (drop (call $$${function}_grow))
    (i32.store (local.tee $last (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 4))) (local.get $a))
    (i32.add (i32.load (local.get $last)) (i32.load (i32.const 3300000))))

;; SHAPE: lanes-loaded
;; WHEN: cpu={{x86_64|aarch64|s390x}}
;; EACH: value = (i8x16.extract_lane_u 9 (v128.load8_splat (local.get $at))) | (i8x16.extract_lane_u 6 (v128.load16_splat (local.get $at))) | (i8x16.extract_lane_u 12 (v128.load32_splat (local.get $at))) | (i8x16.extract_lane_u 8 (v128.load64_splat (local.get $at))) | (i16x8.extract_lane_u 3 (v128.load8x8_u (i32.sub (local.get $at) (i32.const 3)))) | (i8x16.extract_lane_u 8 (v128.load16x4_s (i32.sub (local.get $at) (i32.const 4)))) | (i8x16.extract_lane_u 8 (v128.load32x2_u (i32.sub (local.get $at) (i32.const 4)))) | (i8x16.extract_lane_u 0 (v128.load32_zero (local.get $at))) | (i8x16.extract_lane_u 5 (v128.load64_zero (i32.sub (local.get $at) (i32.const 5)))) | (i8x16.extract_lane_u 10 (v128.load16_lane 5 (local.get $at) (v128.const i64x2 -1 -1))) | (i8x16.extract_lane_u 8 (v128.load64_lane 1 (local.get $at) (v128.const i64x2 -1 -1))) | (v128.store32_lane 2 (local.get $at) (v128.load (i32.sub (local.get $at) (i32.const 9)))) (i32.load8_u offset=1 (local.get $at))
;; GIVES: a
;; ALONE: yes
(func $$${function} (param $a i32) (param $b i32) (result i32) (local $at i32)
    (memory.fill (i32.const 3299980) (i32.const 0xa5) (i32.const 300))
    (i32.store8 (local.tee $at (i32.add (local.get $b) (i32.const 3300000))) (local.get $a))
    ${value})
