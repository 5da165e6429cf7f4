#include "textflag.h"

// EIGHT applies a step to each eight rows of a panel, with the register of their squares.
#define EIGHT(step) \
	step(0, Y0);   \
	step(32, Y1);  \
	step(64, Y2);  \
	step(96, Y3);  \
	step(128, Y4); \
	step(160, Y5); \
	step(192, Y6); \
	step(224, Y7)

#define CLEAR(offset, squares) VXORPS squares, squares, squares

// COLUMN adds the squared gaps between the column at AX and the coordinate in Y8.
#define COLUMN(offset, squares) \
	VSUBPS      offset(AX), Y8, Y9; \
	VFMADD231PS Y9, Y9, squares

// JUDGE updates the verdict at DI for the point whose number is in Y12. Numbers
// only rise, so the later label is the greater.
#define JUDGE(offset, squares) \
	VMOVUPS offset(DI), Y9;             \
	VCMPPS  $1, Y9, squares, Y10;       \
	VMAXPS  Y9, squares, Y11;           \
	VMINPS  Y9, squares, squares;       \
	VMOVUPS squares, offset(DI);        \
	VMINPS  (256+offset)(DI), Y11, Y11; \
	VMOVUPS Y11, (256+offset)(DI);      \
	VPAND   Y12, Y10, Y10;              \
	VPMAXSD (512+offset)(DI), Y10, Y10; \
	VMOVDQU Y10, (512+offset)(DI)

#define TOTAL(offset, squares) VADDPS squares, Y8, Y8

// func approachSIMD(v *verdict, panel, points []float32) float32
TEXT ·approachSIMD(SB), NOSPLIT, $0-60
	MOVQ     v+0(FP), DI
	MOVQ     panel_base+8(FP), SI
	MOVQ     panel_len+16(FP), CX
	LEAQ     (SI)(CX*4), CX
	MOVQ     points_base+32(FP), BX
	MOVQ     points_len+40(FP), DX
	LEAQ     (BX)(DX*4), DX
	VPXOR    Y12, Y12, Y12
	VPCMPEQD Y13, Y13, Y13          // -1

point:
	EIGHT(CLEAR)
	MOVQ SI, AX

column:
	VBROADCASTSS (BX), Y8
	EIGHT(COLUMN)
	ADDQ         $4, BX
	ADDQ         $256, AX
	CMPQ         AX, CX
	JB           column
	EIGHT(JUDGE)
	VPSUBD       Y13, Y12, Y12
	CMPQ         BX, DX
	JB           point

	VXORPS       Y8, Y8, Y8
	EIGHT(TOTAL)
	VEXTRACTF128 $1, Y8, X9
	VADDPS       X9, X8, X8
	VHADDPS      X8, X8, X8
	VHADDPS      X8, X8, X8
	VMOVSS       X8, ret+56(FP)
	VZEROUPPER
	RET
