#include "textflag.h"

// Go's assembler lacks these instructions for vectors of float64. Their operands
// are register numbers, the destination last.
#define DOUBLES(op, m, n, d) WORD $(op | (m<<16) | (n<<5) | d)
#define FADD(m, n, d) DOUBLES(0x4E60D400, m, n, d)
#define FSUB(m, n, d) DOUBLES(0x4EE0D400, m, n, d)
#define FMUL(m, n, d) DOUBLES(0x6E60DC00, m, n, d)
#define FDIV(m, n, d) DOUBLES(0x6E60FC00, m, n, d)
#define FMLA(m, n, d) DOUBLES(0x4E60CC00, m, n, d)
#define FMLS(m, n, d) DOUBLES(0x4EE0CC00, m, n, d)
#define FMAX(m, n, d) DOUBLES(0x4E60F400, m, n, d)
#define FADDP(m, n, d) DOUBLES(0x6E60D400, m, n, d)
#define FCMGT(m, n, d) DOUBLES(0x6EE0E400, m, n, d)
#define FSQRT(n, d) DOUBLES(0x6EE1F800, 0, n, d)

// TERM is a step of Horner's rule with 1/n! from decayConstants: to = from·V0 + 1/n!.
#define TERM(n, from, to) FMOVQ (128+32*n)(R1), F(to); FMLA(0, from, to)

// func decaySIMD(x []float64, rate float64, constants *[17][4]float64)
//
// With −rate·x = m·ln 2 + r, the result is 2ᵐ·(eʳ − 1) + (2ᵐ − 1).
TEXT ·decaySIMD(SB), NOSPLIT, $0-40
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R2
	FMOVD rate+24(FP), F15
	MOVD  constants+32(FP), R1
	FNEGD F15, F15
	VDUP  V15.D[0], V15.D2
	FMOVQ (R1), F16            // the floor
	FMOVQ 32(R1), F17          // 1 / ln 2
	FMOVQ 64(R1), F18          // the rounder
	FMOVQ 96(R1), F19          // ln 2, in two parts
	FMOVQ 128(R1), F20
	FMOVQ 160(R1), F21         // 1

loop:
	VLD1   (R0), [V0.D2]
	FMUL(15, 0, 0)
	FMAX(16, 0, 0)             // keeps NaN
	VMOV   V18.B16, V1.B16
	FMLA(17, 0, 1)
	FSUB(18, 1, 2)             // m
	VSHL   $52, V1.D2, V1.D2   // 2ᵐ
	FMLS(19, 2, 0)
	FMLS(20, 2, 0)             // r
	FMOVQ  512(R1), F3         // 1/12!
	TERM(11, 3, 4); TERM(10, 4, 3); TERM(9, 3, 4); TERM(8, 4, 3); TERM(7, 3, 4)
	TERM(6, 4, 3); TERM(5, 3, 4); TERM(4, 4, 3); TERM(3, 3, 4); TERM(2, 4, 3)
	FMUL(0, 0, 2)
	FMLA(2, 3, 0)              // eʳ − 1
	FSUB(21, 1, 4)
	FMLA(1, 0, 4)
	VST1.P [V4.D2], 16(R0)
	SUB    $2, R2
	CBNZ   R2, loop
	RET

// func addNormsSIMD(row, norms []float64, norm, share float64) bool
TEXT ·addNormsSIMD(SB), NOSPLIT, $0-65
	MOVD  row_base+0(FP), R0
	MOVD  row_len+8(FP), R2
	MOVD  norms_base+24(FP), R1
	MOVD  norm+48(FP), R3
	MOVD  share+56(FP), R4
	VDUP  R3, V0.D2
	VDUP  R4, V1.D2
	VMOVI $255, V2.B16          // the lanes in which all sums were greater

loop:
	VLD1.P 16(R1), [V3.D2]
	VLD1   (R0), [V4.D2]
	FADD(0, 3, 3)
	FADD(3, 4, 4)
	VST1.P [V4.D2], 16(R0)
	FMUL(1, 3, 3)
	FCMGT(3, 4, 3)
	VAND   V3.B16, V2.B16, V2.B16
	SUB    $2, R2
	CBNZ   R2, loop
	VMOV   V2.D[0], R3
	VMOV   V2.D[1], R4
	TST    R3, R4
	CSET   EQ, R3
	MOVB   R3, ret+64(FP)
	RET

// ELEMENT uses the next element of a row of a for that row and for its column,
// whose vectors are in V16-V17 and whose sums are in V18-V19.
#define ELEMENT(row, x0, x1, sum0, sum1) \
	VLD1R.P 8(row), [V20.D2]; \
	FMLA(20, 16, sum0); FMLA(20, 17, sum1); FMLA(20, x0, 18); FMLA(20, x1, 19)

// func multiplyRowsSIMD(a *float64, stride, cols int, xDown, xAcross, down, across *float64)
TEXT ·multiplyRowsSIMD(SB), NOSPLIT, $0-56
	MOVD   a+0(FP), R0
	MOVD   stride+8(FP), R4
	MOVD   cols+16(FP), R5
	MOVD   xDown+24(FP), R6
	MOVD   xAcross+32(FP), R7
	MOVD   down+40(FP), R8
	MOVD   across+48(FP), R9
	ADD    R4<<3, R0, R1
	ADD    R4<<3, R1, R2
	ADD    R4<<3, R2, R3
	ADD    $64, R8, R10
	VLD1.P 64(R6), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1   (R6), [V4.D2, V5.D2, V6.D2, V7.D2]
	VLD1   (R8), [V8.D2, V9.D2, V10.D2, V11.D2]
	VLD1   (R10), [V12.D2, V13.D2, V14.D2, V15.D2]

loop:
	VLD1.P 32(R7), [V16.D2, V17.D2]
	VLD1   (R9), [V18.D2, V19.D2]
	ELEMENT(R0, 0, 1, 8, 9)
	ELEMENT(R1, 2, 3, 10, 11)
	ELEMENT(R2, 4, 5, 12, 13)
	ELEMENT(R3, 6, 7, 14, 15)
	VST1.P [V18.D2, V19.D2], 32(R9)
	SUB    $1, R5
	CBNZ   R5, loop
	VST1   [V8.D2, V9.D2, V10.D2, V11.D2], (R8)
	VST1   [V12.D2, V13.D2, V14.D2, V15.D2], (R10)
	RET

// GAPS leaves in V2-V3 the gaps along the next axis from four others (R9) to at (R10).
#define GAPS \
	VLD1R.P 8(R10), [V4.D2]; VLD1 (R9), [V2.D2, V3.D2]; ADD R5<<3, R9; FSUB(2, 4, 2); FSUB(3, 4, 3)

// STRETCH turns squared distances into their stretch, and adds their stress to V14.
#define STRETCH(square, target) \
	FSQRT(square, square); FSUB(target, square, 4); FMLA(4, 4, 14); \
	FMAX(15, square, square); FDIV(square, target, square)

// func guttmanSIMD(targets, at []float64, others *float64, othersStride int, pull, push *float64, pushStride int, touching float64) float64
TEXT ·guttmanSIMD(SB), NOSPLIT, $0-104
	MOVD targets_base+0(FP), R0
	MOVD targets_len+8(FP), R1
	MOVD at_base+24(FP), R2
	MOVD at_len+32(FP), R3
	MOVD others+48(FP), R4
	MOVD othersStride+56(FP), R5
	MOVD pull+64(FP), R6
	MOVD push+72(FP), R7
	MOVD pushStride+80(FP), R8
	MOVD touching+88(FP), R9
	VDUP R9, V15.D2
	VEOR V14.B16, V14.B16, V14.B16
	ADD  R3<<3, R2, R3             // the end of at

points:
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16
	MOVD R4, R9
	MOVD R2, R10

measure:
	GAPS
	FMLA(2, 2, 0)
	FMLA(3, 3, 1)
	CMP R3, R10
	BNE measure

	VLD1.P 32(R0), [V2.D2, V3.D2]
	STRETCH(0, 2)
	STRETCH(1, 3)
	MOVD   R4, R9
	MOVD   R2, R10
	MOVD   R6, R11
	MOVD   R7, R12

move:
	GAPS
	VLD1   (R11), [V4.D2, V5.D2]
	VLD1   (R12), [V6.D2, V7.D2]
	FMLA(0, 2, 4); FMLA(1, 3, 5); FMLS(0, 2, 6); FMLS(1, 3, 7)
	VST1.P [V4.D2, V5.D2], 32(R11)
	VST1   [V6.D2, V7.D2], (R12)
	ADD    R8<<3, R12
	CMP    R3, R10
	BNE    move

	ADD   $32, R4
	ADD   $32, R7
	SUB   $4, R1
	CBNZ  R1, points
	FADDP(14, 14, 0)
	FMOVD F0, ret+96(FP)
	RET
