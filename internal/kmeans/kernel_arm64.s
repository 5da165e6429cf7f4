#include "textflag.h"

// Go's assembler lacks these instructions for vectors of float32. Their operands
// are register numbers, the destination last.
#define SINGLES(op, m, n, d) WORD $(op | (m<<16) | (n<<5) | d)
#define FADD(m, n, d) SINGLES(0x4E20D400, m, n, d)
#define FSUB(m, n, d) SINGLES(0x4EA0D400, m, n, d)
#define FMLA(m, n, d) SINGLES(0x4E20CC00, m, n, d)
#define FMAX(m, n, d) SINGLES(0x4E20F400, m, n, d)
#define FMIN(m, n, d) SINGLES(0x4EA0F400, m, n, d)
#define FADDP(m, n, d) SINGLES(0x6E20D400, m, n, d)
#define FCMGT(m, n, d) SINGLES(0x6EA0E400, m, n, d)

// SIXTEEN applies a step to each four rows of a panel, with the register of their squares.
#define SIXTEEN(step) \
	step(0, 16); step(16, 17); step(32, 18); step(48, 19); \
	step(64, 20); step(80, 21); step(96, 22); step(112, 23); \
	step(128, 24); step(144, 25); step(160, 26); step(176, 27); \
	step(192, 28); step(208, 29); step(224, 30); step(240, 31)

#define CLEAR(offset, squares) FMOVD ZR, F(squares)

// COLUMN adds the squared gaps between the column at R6 and the coordinate in V0.
#define COLUMN(offset, squares) FMOVQ offset(R6), F1; FSUB(0, 1, 1); FMLA(1, 1, squares)

// JUDGE updates the verdict at R0 for the point whose number is in V7.
#define JUDGE(offset, squares) \
	FMOVQ offset(R0), F1; FMOVQ (256+offset)(R0), F2; FMOVQ (512+offset)(R0), F3; \
	FCMGT(squares, 1, 4); FMAX(squares, 1, 5); FMIN(squares, 1, squares); FMIN(5, 2, 2); \
	VBIT V4.B16, V7.B16, V3.B16; \
	FMOVQ F(squares), offset(R0); FMOVQ F2, (256+offset)(R0); FMOVQ F3, (512+offset)(R0)

#define TOTAL(offset, squares) FADD(squares, 0, 0)

// func approachSIMD(v *verdict, panel, points []float32) float32
TEXT ·approachSIMD(SB), NOSPLIT, $0-60
	MOVD v+0(FP), R0
	MOVD panel_base+8(FP), R1
	MOVD panel_len+16(FP), R2
	ADD  R2<<2, R1, R2
	MOVD points_base+32(FP), R3
	MOVD points_len+40(FP), R4
	ADD  R4<<2, R3, R4
	MOVD ZR, R5

point:
	SIXTEEN(CLEAR)
	MOVD R1, R6

column:
	VLD1R.P 4(R3), [V0.S4]
	SIXTEEN(COLUMN)
	ADD     $256, R6
	CMP     R2, R6
	BLO     column
	VDUP    R5, V7.S4
	SIXTEEN(JUDGE)
	ADD     $1, R5
	CMP     R4, R3
	BLO     point

	CLEAR(0, 0)
	SIXTEEN(TOTAL)
	FADDP(0, 0, 0)
	FADDP(0, 0, 0)
	FMOVS F0, ret+56(FP)
	RET
