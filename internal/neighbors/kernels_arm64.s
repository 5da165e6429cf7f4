#include "go_asm.h"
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
#define FMLA(size, m, n, d) VECTOR(0x4E20CC00, size, m, n, d)
#define FABD(size, m, n, d) VECTOR(0x6EA0D400, size, m, n, d)
#define FADDP(size, m, n, d) VECTOR(0x6E20D400, size, m, n, d)
#define FMAX(size, m, n, d) VECTOR(0x4E20F400, size, m, n, d)
#define FMAXV(n, d) VECTOR(0x6E30F800, F32, 0, n, d)
#define FCVTNS(n, d) VECTOR(0x4E21A800, F32, 0, n, d)
#define SCVTF(n, d) VECTOR(0x4E21D800, F32, 0, n, d)
#define ISUB(m, n, d) VECTOR(0x6EA08400, F32, m, n, d)
#define SDOT(m, n, d) VECTOR(0x4E809400, F32, m, n, d)

#define ZERO(v) VEOR v.B16, v.B16, v.B16

// GAP walks a (R0) and b (R1) in R2 steps of 32 bytes. STEP adds the gap between
// two vectors to a sum. It ends with one pairwise addition of the sums, in V0.
#define GAP(size, STEP) \
	VEOR V0.B16, V0.B16, V0.B16; VEOR V1.B16, V1.B16, V1.B16; \
	CBZ R2, total; \
loop: \
	VLD1.P 32(R0), [V2.B16, V3.B16]; VLD1.P 32(R1), [V4.B16, V5.B16]; \
	STEP(size, 2, 4, 0); STEP(size, 3, 5, 1); \
	SUB $1, R2; CBNZ R2, loop; \
total: \
	FADD(size, 1, 0, 0); FADDP(size, 0, 0, 0)

#define SQUARE(size, a, b, sum) FSUB(size, b, a, a); FMLA(size, a, a, sum)
#define SCALED(size, a, b, sum) FMUL(size, 6, a, a); FMUL(size, 7, b, b); SQUARE(size, a, b, sum)
#define ABSOLUTE(size, a, b, sum) FABD(size, b, a, a); FADD(size, a, sum, sum)
#define SIZES(size, a, b, sum) FABD(size, b, a, a); FMLA(size, a, a, sum); FMAX(size, a, 6, 6)

// func squaredGapNEON(a, b []float64, scaleA, scaleB float64) float64
TEXT ·squaredGapNEON(SB), NOSPLIT, $0-72
	MOVD  a_base+0(FP), R0
	MOVD  b_base+24(FP), R1
	MOVD  a_len+8(FP), R2
	LSR   $2, R2
	FMOVD scaleA+48(FP), F6
	FMOVD scaleB+56(FP), F7
	VDUP  V6.D[0], V6.D2
	VDUP  V7.D[0], V7.D2
	GAP(F64, SCALED)
	FMOVD F0, ret+64(FP)
	RET

// func absoluteGapNEON(a, b []float64) float64
TEXT ·absoluteGapNEON(SB), NOSPLIT, $0-56
	MOVD  a_base+0(FP), R0
	MOVD  b_base+24(FP), R1
	MOVD  a_len+8(FP), R2
	LSR   $2, R2
	GAP(F64, ABSOLUTE)
	FMOVD F0, ret+48(FP)
	RET

// func squaredGap32NEON(a, b []float32) float32
TEXT ·squaredGap32NEON(SB), NOSPLIT, $0-52
	MOVD  a_base+0(FP), R0
	MOVD  b_base+24(FP), R1
	MOVD  a_len+8(FP), R2
	LSR   $3, R2
	GAP(F32, SQUARE)
	FADDP(F32, 0, 0, 0)
	FMOVS F0, ret+48(FP)
	RET

// func absoluteGap32NEON(a, b []float32) float32
TEXT ·absoluteGap32NEON(SB), NOSPLIT, $0-52
	MOVD  a_base+0(FP), R0
	MOVD  b_base+24(FP), R1
	MOVD  a_len+8(FP), R2
	LSR   $3, R2
	GAP(F32, ABSOLUTE)
	FADDP(F32, 0, 0, 0)
	FMOVS F0, ret+48(FP)
	RET

// func gapSizesNEON(a, b []float32) (squares, largest float32)
TEXT ·gapSizesNEON(SB), NOSPLIT, $0-56
	MOVD  a_base+0(FP), R0
	MOVD  b_base+24(FP), R1
	MOVD  a_len+8(FP), R2
	LSR   $3, R2
	ZERO(V6)
	GAP(F32, SIZES)
	FADDP(F32, 0, 0, 0)
	FMAXV(6, 6)
	FMOVS F0, squares+48(FP)
	FMOVS F6, largest+52(FP)
	RET

// func encodeNEON(dst []uint8, a, b []float32, scale float32)
TEXT ·encodeNEON(SB), NOSPLIT, $0-76
	MOVD  dst_base+0(FP), R3
	MOVD  a_base+24(FP), R0
	MOVD  a_len+32(FP), R2
	MOVD  b_base+48(FP), R1
	FMOVS scale+72(FP), F6
	VDUP  V6.S[0], V6.S4
	VMOVI $const_codeZero, V7.B16

by8:
	VLD1.P 32(R0), [V2.B16, V3.B16]
	VLD1.P 32(R1), [V4.B16, V5.B16]
	FSUB(F32, 4, 2, 2); FMUL(F32, 6, 2, 2); FCVTNS(2, 2)
	FSUB(F32, 5, 3, 3); FMUL(F32, 6, 3, 3); FCVTNS(3, 3)
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V2.B16, V2.B16
	VADD   V7.B16, V2.B16, V2.B16
	VST1.P [V2.B8], 8(R3)
	SUB    $8, R2
	CBNZ   R2, by8
	RET

// MULTIPLY adds a word of a query times the panel's, in V0-V3, to four vectors of sums.
#define MULTIPLY(query, a, b, c, d) VLD1R.P 4(query), [V4.S4]; SDOT(4, 0, a); SDOT(4, 1, b); SDOT(4, 2, c); SDOT(4, 3, d)

// FINISH takes the excess from one vector, and the steps from another.
#define FINISH(sums, excess, step) ISUB(excess, sums, sums); SCVTF(sums, sums); FMUL(F32, step, sums, sums); FMUL(F32, 8, sums, sums)

#define FINISH_QUERY(a, b, c, d) VLD1R.P 4(R11), [V8.S4]; FINISH(a, 0, 4); FINISH(b, 1, 5); FINISH(c, 2, 6); FINISH(d, 3, 7)

// func byteProductsNEON(dst []float32, queries []uint8, panels []int8, ends []panelEnd, factors *[codeRows]float32, depth int)
TEXT ·byteProductsNEON(SB), NOSPLIT, $0-112
	MOVD dst_base+0(FP), R0
	MOVD queries_len+32(FP), R9
	MOVD panels_base+48(FP), R1
	MOVD ends_base+72(FP), R2
	MOVD ends_len+80(FP), R3
	MOVD $(4*const_tileCols), R12

panel:
	ZERO(V16); ZERO(V17); ZERO(V18); ZERO(V19); ZERO(V20); ZERO(V21); ZERO(V22); ZERO(V23)
	ZERO(V24); ZERO(V25); ZERO(V26); ZERO(V27); ZERO(V28); ZERO(V29); ZERO(V30); ZERO(V31)
	MOVD queries_base+24(FP), R4
	ADD  R9>>2, R4, R5
	ADD  R9>>2, R5, R6
	ADD  R9>>2, R6, R7
	MOVD depth+104(FP), R8

words:
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	MULTIPLY(R4, 16, 17, 18, 19)
	MULTIPLY(R5, 20, 21, 22, 23)
	MULTIPLY(R6, 24, 25, 26, 27)
	MULTIPLY(R7, 28, 29, 30, 31)
	SUB    $4, R8
	CBNZ   R8, words

	VLD1.P 64(R2), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R2), [V4.B16, V5.B16, V6.B16, V7.B16]
	MOVD   factors+96(FP), R11
	FINISH_QUERY(16, 17, 18, 19)
	FINISH_QUERY(20, 21, 22, 23)
	FINISH_QUERY(24, 25, 26, 27)
	FINISH_QUERY(28, 29, 30, 31)
	MOVD   R0, R10
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R10)(R12)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], (R10)(R12)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], (R10)(R12)
	VST1   [V28.S4, V29.S4, V30.S4, V31.S4], (R10)
	ADD    $64, R0
	SUB    $1, R3
	CBNZ   R3, panel
	RET
