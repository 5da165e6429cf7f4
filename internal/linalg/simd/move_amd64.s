#include "textflag.h"

// ARGUMENTS loads those of a Mover, with lengths in bytes. AX will count bytes
// along a row of src.
#define ARGUMENTS(log2size) \
	MOVQ dst+0(FP), DI;     \
	MOVQ dstRow+8(FP), R8;  \
	MOVQ src+16(FP), SI;    \
	MOVQ srcRow+24(FP), R9; \
	MOVQ rows+32(FP), DX;   \
	MOVQ cols+40(FP), CX;   \
	MOVQ shift+48(FP), R10; \
	MOVQ scale+56(FP), R11; \
	SHLQ $log2size, R8;     \
	SHLQ $log2size, R9;     \
	SHLQ $log2size, CX

// LOAD shifts and scales the elements at AX in a row.
#define LOAD(move, sub, mul, row, r) \
	move (row)(AX*1), r;    \
	sub  (R10)(AX*1), r, r; \
	mul  (R11)(AX*1), r, r

// COPY is the body of a Copy: whole vectors up to BX, then single elements.
#define COPY(size, subVector, mulVector, move, sub, mul) \
	MOVQ    CX, BX;                              \
	ANDQ    $-32, BX;                            \
row:                                             \
	XORQ    AX, AX;                              \
	TESTQ   BX, BX;                              \
	JZ      single;                              \
vector:                                          \
	LOAD(VMOVUPS, subVector, mulVector, SI, Y0); \
	VMOVUPS Y0, (DI)(AX*1);                      \
	ADDQ    $32, AX;                             \
	CMPQ    AX, BX;                              \
	JLT     vector;                              \
	CMPQ    AX, CX;                              \
	JGE     next;                                \
single:                                          \
	LOAD(move, sub, mul, SI, X0);                \
	move    X0, (DI)(AX*1);                      \
	ADDQ    $size, AX;                           \
	CMPQ    AX, CX;                              \
	JLT     single;                              \
next:                                            \
	ADDQ    R8, DI;                              \
	ADDQ    R9, SI;                              \
	DECQ    DX;                                  \
	JNZ     row;                                 \
	VZEROUPPER

// func copyAVX2Double(dst *float64, dstRow int, src *float64, srcRow, rows, cols int, shift, scale *float64)
TEXT ·copyAVX2Double(SB), NOSPLIT, $0-64
	ARGUMENTS(3)
	COPY(8, VSUBPD, VMULPD, VMOVSD, VSUBSD, VMULSD)
	RET

// func copyAVX2Single(dst *float32, dstRow int, src *float32, srcRow, rows, cols int, shift, scale *float32)
TEXT ·copyAVX2Single(SB), NOSPLIT, $0-64
	ARGUMENTS(2)
	COPY(4, VSUBPS, VMULPS, VMOVSS, VSUBSS, VMULSS)
	RET

// TRANSPOSE is the body of a Transpose. It loads 4×4 elements, each row of
// width bytes, into r0 to r3, which shuffle turns about their diagonal.
// SI, R12, R13 and R14 are the rows of src; BX walks down dst.
#define TRANSPOSE(width, sub, mul, shuffle, r0, r1, r2, r3) \
rows:                                 \
	LEAQ    (SI)(R9*1), R12;          \
	LEAQ    (SI)(R9*2), R13;          \
	LEAQ    (R12)(R9*2), R14;         \
	MOVQ    DI, BX;                   \
	XORQ    AX, AX;                   \
square:                               \
	LOAD(VMOVUPS, sub, mul, SI, r0);  \
	LOAD(VMOVUPS, sub, mul, R12, r1); \
	LOAD(VMOVUPS, sub, mul, R13, r2); \
	LOAD(VMOVUPS, sub, mul, R14, r3); \
	shuffle;                          \
	VMOVUPS r0, (BX);                 \
	VMOVUPS r1, (BX)(R8*1);           \
	LEAQ    (BX)(R8*2), BX;           \
	VMOVUPS r2, (BX);                 \
	VMOVUPS r3, (BX)(R8*1);           \
	LEAQ    (BX)(R8*2), BX;           \
	ADDQ    $width, AX;               \
	CMPQ    AX, CX;                   \
	JLT     square;                   \
	ADDQ    $width, DI;               \
	LEAQ    (SI)(R9*4), SI;           \
	SUBQ    $4, DX;                   \
	JNZ     rows;                     \
	VZEROUPPER

#define SHUFFLE_DOUBLE \
	VUNPCKLPD  Y1, Y0, Y4;        \
	VUNPCKHPD  Y1, Y0, Y5;        \
	VUNPCKLPD  Y3, Y2, Y6;        \
	VUNPCKHPD  Y3, Y2, Y7;        \
	VPERM2F128 $0x20, Y6, Y4, Y0; \
	VPERM2F128 $0x20, Y7, Y5, Y1; \
	VPERM2F128 $0x31, Y6, Y4, Y2; \
	VPERM2F128 $0x31, Y7, Y5, Y3

#define SHUFFLE_SINGLE \
	VUNPCKLPS X1, X0, X4; \
	VUNPCKHPS X1, X0, X5; \
	VUNPCKLPS X3, X2, X6; \
	VUNPCKHPS X3, X2, X7; \
	VUNPCKLPD X6, X4, X0; \
	VUNPCKHPD X6, X4, X1; \
	VUNPCKLPD X7, X5, X2; \
	VUNPCKHPD X7, X5, X3

// func transposeAVX2Double(dst *float64, dstRow int, src *float64, srcRow, rows, cols int, shift, scale *float64)
TEXT ·transposeAVX2Double(SB), NOSPLIT, $0-64
	ARGUMENTS(3)
	TRANSPOSE(32, VSUBPD, VMULPD, SHUFFLE_DOUBLE, Y0, Y1, Y2, Y3)
	RET

// func transposeAVX2Single(dst *float32, dstRow int, src *float32, srcRow, rows, cols int, shift, scale *float32)
TEXT ·transposeAVX2Single(SB), NOSPLIT, $0-64
	ARGUMENTS(2)
	TRANSPOSE(16, VSUBPS, VMULPS, SHUFFLE_SINGLE, X0, X1, X2, X3)
	RET
