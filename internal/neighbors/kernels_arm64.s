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
