#include "textflag.h"

// kernels.go says what each function computes.

// Go's assembler lacks these vector instructions. Their operands are register
// numbers, the destination last; size is F32 or F64.
#define F32 0
#define F64 (1<<22)
#define VECTOR(op, size, m, n, d) WORD $(op | size | (m<<16) | (n<<5) | d)
#define FADD(size, m, n, d) VECTOR(0x4E20D400, size, m, n, d)
#define FSUB(size, m, n, d) VECTOR(0x4EA0D400, size, m, n, d)
#define FMUL(size, m, n, d) VECTOR(0x6E20DC00, size, m, n, d)
#define FDIV(size, m, n, d) VECTOR(0x6E20FC00, size, m, n, d)
#define FMLA(size, m, n, d) VECTOR(0x4E20CC00, size, m, n, d)
#define FMLS(size, m, n, d) VECTOR(0x4EA0CC00, size, m, n, d)
#define FMAX(size, m, n, d) VECTOR(0x4E20F400, size, m, n, d)
#define FMIN(size, m, n, d) VECTOR(0x4EA0F400, size, m, n, d)
#define FADDP(size, m, n, d) VECTOR(0x6E20D400, size, m, n, d)
#define FRINTM(n, d) VECTOR(0x4E219800, F32, 0, n, d)
#define FCVTZS(n, d) VECTOR(0x4EA1B800, F32, 0, n, d)
#define SCVTF(n, d) VECTOR(0x4E21D800, F32, 0, n, d)
#define SSHR(bits, n, d) VECTOR(0x4F000400, F32, (64-bits), n, d)
#define CMGT(m, n, d) VECTOR(0x4EA03400, F32, m, n, d)

#define ZERO(v) VEOR v.B16, v.B16, v.B16
#define COPY(from, to) VMOV from.B16, to.B16

// ONES fills V7 with ones.
#define ONES MOVD $·singles(SB), R9; VLD1R (R9), [V7.S4]

// REPEL_FOUR adds the body in V28-V31 to the sums of four targets.
#define REPEL_FOUR(x, y, z, fx, fy, fz, total, GAP3, PUSH3) \
	FSUB(F32, 28, x, 8); FSUB(F32, 29, y, 9); \
	COPY(V7, V11); FMLA(F32, 8, 8, 11); FMLA(F32, 9, 9, 11); GAP3(z); \
	FDIV(F32, 11, 7, 11); FMUL(F32, 11, 31, 12); FADD(F32, 12, total, total); \
	FMUL(F32, 11, 12, 12); FMLA(F32, 8, 12, fx); FMLA(F32, 9, 12, fy); PUSH3(fz)

// REPEL keeps eight targets in V0-V5 and their sums in V16-V23, and broadcasts
// one body (of R2) after another from the list (R3, R4 long). It does so for each
// half of the targets, R7 bytes on. GAP3 and PUSH3 add the third axis, or nothing.
#define REPEL(GAP3, PUSH3) \
	MOVD bodies_base+16(FP), R2; MOVD $0, R7; ONES; \
half: \
	MOVD targets+8(FP), R1; ADD R7, R1; FLDPQ (R1), (F0, F1); FLDPQ 64(R1), (F2, F3); FLDPQ 128(R1), (F4, F5); \
	ZERO(V16); ZERO(V17); ZERO(V18); ZERO(V19); ZERO(V20); ZERO(V21); ZERO(V22); ZERO(V23); \
	MOVD list_base+40(FP), R3; MOVD list_len+48(FP), R4; CBZ R4, done; \
loop: \
	MOVWU.P 4(R3), R5; ADD R5<<4, R2, R5; VLD4R (R5), [V28.S4, V29.S4, V30.S4, V31.S4]; \
	REPEL_FOUR(0, 2, 4, 16, 18, 20, 22, GAP3, PUSH3); \
	REPEL_FOUR(1, 3, 5, 17, 19, 21, 23, GAP3, PUSH3); \
	SUB $1, R4; CBNZ R4, loop; \
done: \
	MOVD sums+0(FP), R0; ADD R7, R0; FSTPQ (F16, F17), (R0); FSTPQ (F18, F19), 64(R0); \
	FSTPQ (F20, F21), 128(R0); FSTPQ (F22, F23), 192(R0); \
	EOR $32, R7; CBNZ R7, half

#define NOTHING(unused)
#define THIRD_GAP(z) FSUB(F32, 30, z, 10); FMLA(F32, 10, 10, 11)
#define THIRD_PUSH(fz) FMLA(F32, 10, 12, fz)

// GAPS2 and GAPS3 leave own − other for the next four edges in V8-V10, and 1 + d² in V11.
#define FLAT_POINT(v, half) MOVWU.P 4(R3), R9; ADD R9<<3, R2, R9; VLD1 (R9), v.D[half]

#define GAPS2 \
	FLAT_POINT(V12, 0); FLAT_POINT(V12, 1); FLAT_POINT(V13, 0); FLAT_POINT(V13, 1); \
	VUZP1 V13.S4, V12.S4, V8.S4; VUZP2 V13.S4, V12.S4, V9.S4; FLAT_GAPS

#define FLAT_GAPS FSUB(F32, 8, 0, 8); FSUB(F32, 9, 1, 9); COPY(V7, V11); FMLA(F32, 8, 8, 11); FMLA(F32, 9, 9, 11)

#define POINT(v) MOVWU.P 4(R3), R9; ADD R9<<4, R2, R9; VLD1 (R9), [v.S4]

#define GAPS3 \
	POINT(V8); POINT(V9); POINT(V10); POINT(V11); \
	VZIP1 V9.S4, V8.S4, V12.S4; VZIP2 V9.S4, V8.S4, V13.S4; \
	VZIP1 V11.S4, V10.S4, V14.S4; VZIP2 V11.S4, V10.S4, V15.S4; \
	VZIP1 V14.D2, V12.D2, V8.D2; VZIP2 V14.D2, V12.D2, V9.D2; VZIP1 V15.D2, V13.D2, V10.D2; \
	FLAT_GAPS; FSUB(F32, 10, 2, 10); FMLA(F32, 10, 10, 11)

#define OWN2 VLD2R.P 8(R1), [V0.S4, V1.S4]
#define OWN3 VLD3R (R1), [V0.S4, V1.S4, V2.S4]; ADD $16, R1

// FIRST_LANES sets in V8 the bits of the lanes below a count, and overwrites V9.
#define FIRST_LANES(count) \
	MOVD $·laneNumbers(SB), R9; VLD1 (R9), [V9.S4]; VDUP count, V8.S4; CMGT(9, 8, 8)

// EDGES runs BODY on each vector of edges (R3, R4 left) into y (R2), with their
// weights (R5) in V6, for one point (R1) after another. The lanes of V3-V5 and V25,
// which start at zero, add up to the point's sum (R0, R6 left).
#define EDGES(log2size, OWN, GAPS, BODY) \
	MOVD sums_base+0(FP), R0; MOVD sums_len+8(FP), R6; \
	MOVD y_base+24(FP), R2; MOVD first+120(FP), R1; ADD R1<<log2size, R2, R1; \
	MOVD start_base+48(FP), R7; MOVD (R7), R8; \
	MOVD index_base+72(FP), R3; ADD R8<<2, R3; MOVD weight_base+96(FP), R5; ADD R8<<2, R5; \
	ONES; CBZ R6, done; \
point: \
	OWN; ZERO(V3); ZERO(V4); ZERO(V5); ZERO(V25); \
	MOVD.P 8(R7), R8; MOVD (R7), R4; SUB R8, R4; CBZ R4, total; \
edges: \
	VLD1.P 16(R5), [V6.S4]; GAPS; BODY; \
	SUB $4, R4; CBNZ R4, edges; \
total: \
	FADDP(F32, 4, 3, 3); FADDP(F32, 25, 5, 5); FADDP(F32, 5, 3, 3); VST1.P [V3.S4], 16(R0); \
	SUB $1, R6; CBNZ R6, point; \
done:

#define PULL2 FDIV(F32, 11, 6, 6); FADD(F32, 6, 25, 25); FMLA(F32, 8, 6, 3); FMLA(F32, 9, 6, 4)
#define PULL3 PULL2; FMLA(F32, 10, 6, 5)

// func repel2SIMD(sums, targets *bodyLanes, bodies []body, list []int32)
TEXT ·repel2SIMD(SB), NOSPLIT, $0-64
	REPEL(NOTHING, NOTHING)
	RET

// func repel3SIMD(sums, targets *bodyLanes, bodies []body, list []int32)
TEXT ·repel3SIMD(SB), NOSPLIT, $0-64
	REPEL(THIRD_GAP, THIRD_PUSH)
	RET

// func attract2SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·attract2SIMD(SB), NOSPLIT, $0-128
	EDGES(3, OWN2, GAPS2, PULL2)
	RET

// func attract3SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·attract3SIMD(SB), NOSPLIT, $0-128
	EDGES(4, OWN3, GAPS3, PULL3)
	RET

// func advanceSIMD(y, velocity, gain, attraction, repulsion []float32, s *stride[float32])
TEXT ·advanceSIMD(SB), NOSPLIT, $0-128
	MOVD    y_base+0(FP), R0
	MOVD    y_len+8(FP), R1
	MOVD    velocity_base+24(FP), R2
	MOVD    gain_base+48(FP), R3
	MOVD    attraction_base+72(FP), R4
	MOVD    repulsion_base+96(FP), R5
	MOVD    s+120(FP), R9
	VLD3R   (R9), [V16.S4, V17.S4, V18.S4]          // pull, push, mostGain
	MOVD    $·descent(SB), R9
	VLD4R.P 16(R9), [V20.S4, V21.S4, V22.S4, V23.S4] // momentum, leastGain, gainDecay, gainRise
	VLD2R   (R9), [V24.S4, V25.S4]                  // ±longestStep

loop:
	VLD1.P 16(R4), [V0.S4]
	VLD1.P 16(R5), [V1.S4]
	FMUL(F32, 16, 0, 0)
	FMLS(F32, 17, 1, 0)                // the gradient
	VLD1   (R2), [V1.S4]
	VLD1   (R3), [V2.S4]
	FMUL(F32, 0, 1, 4)
	SSHR(31, 4, 4)
	FADD(F32, 23, 2, 3)
	FMUL(F32, 22, 2, 2)
	VBIT   V4.B16, V3.B16, V2.B16
	FMAX(F32, 21, 2, 2)
	FMIN(F32, 18, 2, 2)
	VST1.P [V2.S4], 16(R3)
	FMUL(F32, 20, 1, 1)
	FMLS(F32, 0, 2, 1)
	FMIN(F32, 24, 1, 1)
	FMAX(F32, 25, 1, 1)
	VST1.P [V1.S4], 16(R2)
	VLD1   (R0), [V0.S4]
	FADD(F32, 1, 0, 0)
	VST1.P [V0.S4], 16(R0)
	SUB    $4, R1
	CBNZ   R1, loop
	RET

// TERM is a step of Horner's rule: V9 = V9·V11 + term.
#define TERM(size, term) COPY(term, V10); FMLA(size, 9, 11, 10); COPY(V10, V9)

#define LOAD_LOG2_TERMS \
	MOVD $·log2Terms(SB), R9; VLD4R.P 16(R9), [V16.S4, V17.S4, V18.S4, V19.S4]; VLD1R (R9), [V20.S4]

// LOG2 sets V8 to log₂ V11, given ones in V7. It overwrites V9-V11.
#define LOG2 \
	VSUB V7.S4, V11.S4, V8.S4; SSHR(23, 8, 8); VSHL $23, V8.S4, V9.S4; VSUB V9.S4, V11.S4, V11.S4; \
	FSUB(F32, 7, 11, 11); SCVTF(8, 8); \
	COPY(V20, V9); TERM(F32, V19); TERM(F32, V18); TERM(F32, V17); TERM(F32, V16); \
	FMLA(F32, 11, 9, 8)

// EXP2 sets V9 to 2 to the power V8, given ones in V7 and exp2Terms in V21-V24.
// It overwrites V8, V10 and V11.
#define EXP2 \
	FRINTM(8, 9); FSUB(F32, 9, 8, 11); FCVTZS(9, 8); VSHL $23, V8.S4, V8.S4; \
	COPY(V24, V9); TERM(F32, V23); TERM(F32, V22); TERM(F32, V21); TERM(F32, V7); \
	VADD V8.S4, V9.S4, V9.S4

#define STRAIN LOG2; FMLA(F32, 8, 6, 3)

// func strain2SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·strain2SIMD(SB), NOSPLIT, $0-128
	LOAD_LOG2_TERMS
	EDGES(3, OWN2, GAPS2, STRAIN)
	RET

// func strain3SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·strain3SIMD(SB), NOSPLIT, $0-128
	LOAD_LOG2_TERMS
	EDGES(4, OWN3, GAPS3, STRAIN)
	RET

// func nudgeSIMD(own, others []float32, ownStride, otherStride, dims, count int, f *force)
TEXT ·nudgeSIMD(SB), NOSPLIT, $0-88
	MOVD    own_base+0(FP), R0
	MOVD    others_base+24(FP), R1
	MOVD    ownStride+48(FP), R2
	MOVD    otherStride+56(FP), R3
	MOVD    dims+64(FP), R4
	MOVD    count+72(FP), R5
	MOVD    f+80(FP), R9
	VLD4R.P 16(R9), [V25.S4, V26.S4, V27.S4, V28.S4] // a, b, pull, push
	VLD2R   (R9), [V29.S4, V30.S4]                   // soft, rate
	MOVD    $·singles+4(SB), R9
	VLD3R.P 12(R9), [V1.S4, V2.S4, V3.S4]            // leastSquare, ±mostExponent
	VLD2R   (R9), [V4.S4, V5.S4]                     // ±longestNudge
	MOVD    $·exp2Terms(SB), R9
	VLD4R   (R9), [V21.S4, V22.S4, V23.S4, V24.S4]
	LOAD_LOG2_TERMS
	ONES
	CBZ     R5, done

points:
	COPY(V1, V0)
	MOVD R0, R6
	MOVD R1, R7
	MOVD R4, R8

measure:
	VLD1 (R6), [V8.S4]
	VLD1 (R7), [V9.S4]
	FSUB(F32, 9, 8, 8)
	FMLA(F32, 8, 8, 0)
	ADD  R2<<2, R6
	ADD  R3<<2, R7
	SUB  $1, R8
	CBNZ R8, measure

	// V9 = p
	COPY(V0, V11)
	LOG2
	FMUL(F32, 26, 8, 8)
	FMIN(F32, 2, 8, 8)
	FMAX(F32, 3, 8, 8)
	EXP2

	// V0 = the strength
	COPY(V7, V8)
	FMLA(F32, 25, 9, 8)
	FADD(F32, 29, 0, 0)
	FMUL(F32, 8, 0, 0)
	COPY(V28, V8)
	FMLA(F32, 27, 9, 8)
	FDIV(F32, 0, 8, 0)

	FIRST_LANES(R5)
	MOVD R0, R6
	MOVD R1, R7
	MOVD R4, R8

move:
	VLD1 (R6), [V10.S4]
	VLD1 (R7), [V9.S4]
	FSUB(F32, 9, 10, 9)
	FMUL(F32, 0, 9, 9)
	FMIN(F32, 4, 9, 9)
	FMAX(F32, 5, 9, 9)
	VAND V8.B16, V9.B16, V9.B16 // lanes past the count stay
	FMLA(F32, 30, 9, 10)
	VST1 [V10.S4], (R6)
	ADD  R2<<2, R6
	ADD  R3<<2, R7
	SUB  $1, R8
	CBNZ R8, move

	ADD  $16, R0
	ADD  $16, R1
	SUBS $4, R5
	BGT  points

done:
	RET

// func weightedSumSIMD(rows []float32, stride int, index []int32, weight []float32) [4]float32
TEXT ·weightedSumSIMD(SB), NOSPLIT, $0-96
	MOVD rows_base+0(FP), R0
	MOVD stride+24(FP), R1
	MOVD index_base+32(FP), R2
	MOVD index_len+40(FP), R3
	MOVD weight_base+56(FP), R4
	LSL  $2, R1
	ZERO(V0)
	CBZ  R3, done

edge:
	MOVWU.P 4(R2), R5
	MADD    R5, R0, R1, R5
	VLD1    (R5), [V1.S4]
	VLD1R.P 4(R4), [V2.S4]
	FMLA(F32, 1, 2, 0)
	SUB     $1, R3
	CBNZ    R3, edge

done:
	MOVD $ret+80(FP), R0
	VST1 [V0.S4], (R0)
	RET

// The float64 kernels take a length that is a positive multiple of four.

// func addSquaredGapsSIMD(w, axis []float64, own float64)
TEXT ·addSquaredGapsSIMD(SB), NOSPLIT, $0-56
	MOVD w_base+0(FP), R0
	MOVD w_len+8(FP), R2
	MOVD axis_base+24(FP), R1
	MOVD own+48(FP), R3
	VDUP R3, V0.D2

loop:
	VLD1.P 32(R1), [V1.D2, V2.D2]
	VLD1   (R0), [V3.D2, V4.D2]
	FSUB(F64, 0, 1, 1)
	FSUB(F64, 0, 2, 2)
	FMLA(F64, 1, 1, 3)
	FMLA(F64, 2, 2, 4)
	VST1.P [V3.D2, V4.D2], 32(R0)
	SUB    $4, R2
	CBNZ   R2, loop
	RET

// func studentSquaredSIMD(w []float64) float64
TEXT ·studentSquaredSIMD(SB), NOSPLIT, $0-32
	MOVD  w_base+0(FP), R0
	MOVD  w_len+8(FP), R2
	MOVD  $·doubles(SB), R9
	VLD1R (R9), [V2.D2]
	ZERO(V0)

loop:
	VLD1   (R0), [V1.D2]
	FADD(F64, 2, 1, 1)
	FDIV(F64, 1, 2, 1)
	FADD(F64, 1, 0, 0)
	FMUL(F64, 1, 1, 1)
	VST1.P [V1.D2], 16(R0)
	SUB    $2, R2
	CBNZ   R2, loop
	FADDP(F64, 0, 0, 0)
	FMOVD  F0, ret+24(FP)
	RET

// func gaussianSIMD(w []float64, shift float64) float64
TEXT ·gaussianSIMD(SB), NOSPLIT, $0-40
	MOVD    w_base+0(FP), R0
	MOVD    w_len+8(FP), R2
	MOVD    shift+24(FP), R3
	VDUP    R3, V5.D2
	MOVD    $·doubles(SB), R9
	VLD4R.P 32(R9), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD4R.P 32(R9), [V20.D2, V21.D2, V22.D2, V23.D2]
	VLD4R.P 32(R9), [V24.D2, V25.D2, V26.D2, V27.D2]
	VLD1R   (R9), [V28.D2]
	ZERO(V0)

loop:
	// exp x = 2ᵏ·exp r, with r = x − k·ln 2 small enough for ten Taylor terms.
	VLD1   (R0), [V11.D2]
	FSUB(F64, 11, 5, 11)
	FMAX(F64, 17, 11, 11)
	COPY(V20, V2)
	FMLA(F64, 18, 11, 2)
	FSUB(F64, 20, 2, 3)
	FMLS(F64, 19, 3, 11)
	VSHL   $52, V2.D2, V2.D2
	COPY(V28, V9)
	TERM(F64, V27); TERM(F64, V26); TERM(F64, V25); TERM(F64, V24); TERM(F64, V23)
	TERM(F64, V22); TERM(F64, V21); TERM(F64, V16); TERM(F64, V16)
	FMUL(F64, 2, 9, 9)
	FADD(F64, 9, 0, 0)
	VST1.P [V9.D2], 16(R0)
	SUB    $2, R2
	CBNZ   R2, loop
	FADDP(F64, 0, 0, 0)
	FMOVD  F0, ret+32(FP)
	RET
