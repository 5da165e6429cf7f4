#include "textflag.h"

// Throughout, AX counts elements up to CX, and BX is where whole vectors end.

// FOLD adds the four lanes of y into the lowest lane of x, its lower half.
#define FOLD(y, x) \
	VEXTRACTF128 $1, y, X15; \
	VADDPD       X15, x, x;  \
	VHADDPD      x, x, x

// UNTIL goes to done once AX has reached CX rounded down to a multiple of step.
#define UNTIL(step, done) \
	MOVQ CX, BX;       \
	ANDQ $-step, BX;   \
	CMPQ AX, BX;       \
	JGE  done

// REPEAT goes back to loop until AX reaches BX.
#define REPEAT(step, loop) \
	ADDQ $step, AX; \
	CMPQ AX, BX;    \
	JLT  loop

// func dotAVX2(x, y []float64) float64
TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DI
	XORQ   AX, AX
	VXORPD Y0, Y0, Y0
	UNTIL(16, fours)
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3

by16:
	VMOVUPD     (SI)(AX*8), Y4
	VMOVUPD     32(SI)(AX*8), Y5
	VMOVUPD     64(SI)(AX*8), Y6
	VMOVUPD     96(SI)(AX*8), Y7
	VFMADD231PD (DI)(AX*8), Y4, Y0
	VFMADD231PD 32(DI)(AX*8), Y5, Y1
	VFMADD231PD 64(DI)(AX*8), Y6, Y2
	VFMADD231PD 96(DI)(AX*8), Y7, Y3
	REPEAT(16, by16)
	VADDPD      Y1, Y0, Y0
	VADDPD      Y3, Y2, Y2
	VADDPD      Y2, Y0, Y0

fours:
	UNTIL(4, ones)

by4:
	VMOVUPD     (SI)(AX*8), Y4
	VFMADD231PD (DI)(AX*8), Y4, Y0
	REPEAT(4, by4)

ones:
	FOLD(Y0, X0)
	UNTIL(1, done)

by1:
	VMOVSD      (SI)(AX*8), X4
	VFMADD231SD (DI)(AX*8), X4, X0
	REPEAT(1, by1)

done:
	VMOVSD X0, ret+48(FP)
	VZEROUPPER
	RET

#define AXPY(offset, y) \
	VMOVUPD     offset(DI)(AX*8), y;     \
	VFMADD231PD offset(SI)(AX*8), Y0, y; \
	VMOVUPD     y, offset(DI)(AX*8)

// func axpyAVX2(alpha float64, x, y []float64)
TEXT ·axpyAVX2(SB), NOSPLIT, $0-56
	VBROADCASTSD alpha+0(FP), Y0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI
	XORQ         AX, AX
	UNTIL(16, fours)

by16:
	AXPY(0, Y1)
	AXPY(32, Y2)
	AXPY(64, Y3)
	AXPY(96, Y4)
	REPEAT(16, by16)

fours:
	UNTIL(4, ones)

by4:
	AXPY(0, Y1)
	REPEAT(4, by4)

ones:
	UNTIL(1, done)

by1:
	VMOVSD      (DI)(AX*8), X1
	VFMADD231SD (SI)(AX*8), X0, X1
	VMOVSD      X1, (DI)(AX*8)
	REPEAT(1, by1)

done:
	VZEROUPPER
	RET

#define ACCUMULATE(move, sub, add, fma, max, d, t, magnitude) \
	move   (SI)(AX*8), d;      \
	sub    (DI)(AX*8), d, d;   \
	add    (R8)(AX*8), d, t;   \
	move   t, (R8)(AX*8);      \
	move   (R9)(AX*8), t;      \
	fma    d, d, t;            \
	move   t, (R9)(AX*8);      \
	VANDPD magnitude, d, d;    \
	max    (R10)(AX*8), d, d;  \
	move   d, (R10)(AX*8)

// func accumulateAVX2(x, shift, sum, squares, reach []float64)
TEXT ·accumulateAVX2(SB), NOSPLIT, $0-120
	MOVQ     x_base+0(FP), SI
	MOVQ     x_len+8(FP), CX
	MOVQ     shift_base+24(FP), DI
	MOVQ     sum_base+48(FP), R8
	MOVQ     squares_base+72(FP), R9
	MOVQ     reach_base+96(FP), R10
	VPCMPEQQ Y2, Y2, Y2
	VPSRLQ   $1, Y2, Y2             // every bit but the sign
	XORQ     AX, AX
	UNTIL(4, ones)

by4:
	PREFETCHT0 2048(SI)(AX*8)
	ACCUMULATE(VMOVUPD, VSUBPD, VADDPD, VFMADD231PD, VMAXPD, Y0, Y1, Y2)
	REPEAT(4, by4)

ones:
	UNTIL(1, done)

by1:
	ACCUMULATE(VMOVSD, VSUBSD, VADDSD, VFMADD231SD, VMAXSD, X0, X1, X2)
	REPEAT(1, by1)

done:
	VZEROUPPER
	RET

// UPDATE handles four elements of a row. Y8, Y9, Y10 and Y11 hold those of v, w, u and y.
#define UPDATE(row, a, vi, wi, ui, dot) \
	VMOVUPD      (row)(AX*8), a; \
	VFNMADD231PD Y9, vi, a;      \
	VFNMADD231PD Y8, wi, a;      \
	VMOVUPD      a, (row)(AX*8); \
	VFMADD231PD  Y10, a, dot;    \
	VFMADD231PD  ui, a, Y11

// func updateAndMultiplyAVX2(row0, row1, v, w, u, y []float64, i int) (dot0, dot1 float64)
TEXT ·updateAndMultiplyAVX2(SB), NOSPLIT, $0-168
	MOVQ         row0_base+0(FP), SI
	MOVQ         row0_len+8(FP), BX
	MOVQ         row1_base+24(FP), DI
	MOVQ         v_base+48(FP), R8
	MOVQ         w_base+72(FP), R9
	MOVQ         u_base+96(FP), R10
	MOVQ         y_base+120(FP), R11
	MOVQ         i+144(FP), AX
	VBROADCASTSD (R8)(AX*8), Y0
	VBROADCASTSD (R9)(AX*8), Y1
	VBROADCASTSD (R10)(AX*8), Y2
	VBROADCASTSD 8(R8)(AX*8), Y3
	VBROADCASTSD 8(R9)(AX*8), Y4
	VBROADCASTSD 8(R10)(AX*8), Y5
	VXORPD       Y6, Y6, Y6
	VXORPD       Y7, Y7, Y7
	XORQ         AX, AX

by4:
	VMOVUPD (R8)(AX*8), Y8
	VMOVUPD (R9)(AX*8), Y9
	VMOVUPD (R10)(AX*8), Y10
	VMOVUPD (R11)(AX*8), Y11
	UPDATE(SI, Y12, Y0, Y1, Y2, Y6)
	UPDATE(DI, Y13, Y3, Y4, Y5, Y7)
	VMOVUPD Y11, (R11)(AX*8)
	REPEAT(4, by4)

	FOLD(Y6, X6)
	FOLD(Y7, X7)
	VMOVSD X6, dot0+152(FP)
	VMOVSD X7, dot1+160(FP)
	VZEROUPPER
	RET

#define POLE(move, sub, div, fma, x, weight, term, sum, slope) \
	move (SI)(AX*8), term;   \
	sub  x, term, term;      \
	move (DI)(AX*8), weight; \
	div  term, weight, term; \
	fma  term, weight, sum;  \
	fma  term, term, slope

// func poleSumsAVX2(poles, weights []float64, x float64) (sum, slope float64)
TEXT ·poleSumsAVX2(SB), NOSPLIT, $0-72
	MOVQ         poles_base+0(FP), SI
	MOVQ         poles_len+8(FP), CX
	MOVQ         weights_base+24(FP), DI
	VBROADCASTSD x+48(FP), Y0
	VXORPD       Y3, Y3, Y3
	VXORPD       Y4, Y4, Y4
	XORQ         AX, AX
	UNTIL(4, ones)

by4:
	POLE(VMOVUPD, VSUBPD, VDIVPD, VFMADD231PD, Y0, Y1, Y2, Y3, Y4)
	REPEAT(4, by4)

ones:
	FOLD(Y3, X3)
	FOLD(Y4, X4)
	UNTIL(1, done)

by1:
	POLE(VMOVSD, VSUBSD, VDIVSD, VFMADD231SD, X0, X1, X2, X3, X4)
	REPEAT(1, by1)

done:
	VMOVSD X3, sum+56(FP)
	VMOVSD X4, slope+64(FP)
	VZEROUPPER
	RET

// func narrowAVX2(dst []float32, x, shift, scale []float64, ahead int)
TEXT ·narrowAVX2(SB), NOSPLIT, $0-104
	MOVQ dst_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	MOVQ shift_base+48(FP), R8
	MOVQ scale_base+72(FP), R9
	MOVQ ahead+96(FP), R10
	LEAQ (SI)(R10*8), R10
	XORQ AX, AX
	UNTIL(4, ones)

by4:
	PREFETCHT0 (R10)(AX*8)
	VMOVUPD    (SI)(AX*8), Y0
	VSUBPD     (R8)(AX*8), Y0, Y0
	VMULPD     (R9)(AX*8), Y0, Y0
	VCVTPD2PSY Y0, X0
	VMOVUPS    X0, (DI)(AX*4)
	REPEAT(4, by4)

ones:
	UNTIL(1, done)

by1:
	VMOVSD    (SI)(AX*8), X0
	VSUBSD    (R8)(AX*8), X0, X0
	VMULSD    (R9)(AX*8), X0, X0
	VCVTSD2SS X0, X0, X0
	VMOVSS    X0, (DI)(AX*4)
	REPEAT(1, by1)

done:
	VZEROUPPER
	RET
