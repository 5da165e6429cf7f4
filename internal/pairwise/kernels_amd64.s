#include "textflag.h"

// TERM(n) is 1/n! in decayConstants.
#define TERM(n) (128+32*n)(BX)

// func decaySIMD(x []float64, rate float64, constants *[17][4]float64)
//
// With −rate·x = m·ln 2 + r, the result is 2ᵐ·(eʳ − 1) + (2ᵐ − 1). The series of
// eʳ − 1 is summed as its even and odd terms, which halves the wait for results.
TEXT ·decaySIMD(SB), NOSPLIT, $0-40
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD rate+24(FP), Y0
	MOVQ         constants+32(FP), BX
	VXORPD       Y15, Y15, Y15
	VSUBPD       Y0, Y15, Y15         // −rate
	VMOVUPD      (BX), Y14            // the floor
	VMOVUPD      64(BX), Y13          // the rounder
	VMOVUPD      TERM(1), Y12

loop:
	VMULPD       (DI), Y15, Y0
	VMAXPD       Y0, Y14, Y0          // keeps NaN
	VMOVAPD      Y13, Y1
	VFMADD231PD  32(BX), Y0, Y1
	VSUBPD       Y13, Y1, Y2          // m
	VPSLLQ       $52, Y1, Y1          // 2ᵐ
	VFNMADD231PD 96(BX), Y2, Y0
	VFNMADD231PD 128(BX), Y2, Y0      // r
	VMULPD       Y0, Y0, Y2
	VMOVUPD      TERM(12), Y3
	VMOVUPD      TERM(11), Y4
	VFMADD213PD  TERM(10), Y2, Y3
	VFMADD213PD  TERM(9), Y2, Y4
	VFMADD213PD  TERM(8), Y2, Y3
	VFMADD213PD  TERM(7), Y2, Y4
	VFMADD213PD  TERM(6), Y2, Y3
	VFMADD213PD  TERM(5), Y2, Y4
	VFMADD213PD  TERM(4), Y2, Y3
	VFMADD213PD  TERM(3), Y2, Y4
	VFMADD213PD  TERM(2), Y2, Y3
	VFMADD231PD  Y0, Y4, Y3
	VFMADD213PD  Y0, Y2, Y3           // eʳ − 1
	VSUBPD       Y12, Y1, Y4
	VFMADD231PD  Y1, Y3, Y4
	VMOVUPD      Y4, (DI)
	ADDQ         $32, DI
	SUBQ         $4, CX
	JNZ          loop
	VZEROUPPER
	RET

// func addNormsSIMD(row, norms []float64, norm, share float64) bool
TEXT ·addNormsSIMD(SB), NOSPLIT, $0-65
	MOVQ         row_base+0(FP), DI
	MOVQ         row_len+8(FP), CX
	MOVQ         norms_base+24(FP), SI
	VBROADCASTSD norm+48(FP), Y0
	VBROADCASTSD share+56(FP), Y1
	VXORPD       Y2, Y2, Y2
	XORQ         AX, AX

loop:
	VADDPD    (SI)(AX*8), Y0, Y3
	VADDPD    (DI)(AX*8), Y3, Y4
	VMOVUPD   Y4, (DI)(AX*8)
	VMULPD    Y1, Y3, Y3
	VCMPPD    $10, Y3, Y4, Y3     // not greater
	VORPD     Y3, Y2, Y2
	ADDQ      $4, AX
	CMPQ      AX, CX
	JLT       loop
	VMOVMSKPD Y2, AX
	TESTL     AX, AX
	SETNE     ret+64(FP)
	VZEROUPPER
	RET

// ELEMENT uses one element of a for its row and for its column, whose vectors
// are in Y8 and whose sums are in Y9.
#define ELEMENT(address, x, sum) \
	VBROADCASTSD address, Y10; \
	VFMADD231PD  Y10, Y8, sum; \
	VFMADD231PD  Y10, x, Y9

// func multiplyRowsSIMD(a *float64, stride, cols int, xDown, xAcross, down, across *float64)
TEXT ·multiplyRowsSIMD(SB), NOSPLIT, $0-56
	MOVQ    a+0(FP), SI
	MOVQ    stride+8(FP), DX
	MOVQ    cols+16(FP), CX
	MOVQ    xDown+24(FP), AX
	MOVQ    xAcross+32(FP), R8
	MOVQ    down+40(FP), DI
	MOVQ    across+48(FP), R9
	SHLQ    $3, DX
	LEAQ    (DX)(DX*2), BX
	LEAQ    (SI)(DX*4), R10 // the next four rows
	VMOVUPD (AX), Y0
	VMOVUPD 32(AX), Y1
	VMOVUPD 64(AX), Y2
	VMOVUPD 96(AX), Y3
	VMOVUPD (DI), Y4
	VMOVUPD 32(DI), Y5
	VMOVUPD 64(DI), Y6
	VMOVUPD 96(DI), Y7
	XORQ    AX, AX

loop:
	PREFETCHT1 (R10)(AX*1)
	VMOVUPD    (R8)(AX*1), Y8
	VMOVUPD    (R9)(AX*1), Y9
	ELEMENT((SI), Y0, Y4)
	ELEMENT((SI)(DX*1), Y1, Y5)
	ELEMENT((SI)(DX*2), Y2, Y6)
	ELEMENT((SI)(BX*1), Y3, Y7)
	VMOVUPD    Y9, (R9)(AX*1)
	ADDQ       $8, SI
	ADDQ       $32, AX
	DECQ       CX
	JNZ        loop
	VMOVUPD    Y4, (DI)
	VMOVUPD    Y5, 32(DI)
	VMOVUPD    Y6, 64(DI)
	VMOVUPD    Y7, 96(DI)
	VZEROUPPER
	RET

// func guttmanSIMD(targets, at []float64, others *float64, othersStride int, pull, push *float64, pushStride int, touching float64) float64
TEXT ·guttmanSIMD(SB), NOSPLIT, $0-104
	MOVQ         targets_base+0(FP), SI
	MOVQ         targets_len+8(FP), CX
	MOVQ         at_base+24(FP), R8
	MOVQ         at_len+32(FP), R9
	MOVQ         others+48(FP), R10
	MOVQ         othersStride+56(FP), R11
	MOVQ         push+72(FP), R12
	MOVQ         pushStride+80(FP), R13
	VBROADCASTSD touching+88(FP), Y15
	VXORPD       Y14, Y14, Y14            // stress

points:
	VXORPD Y0, Y0, Y0
	MOVQ   R10, BX
	XORQ   AX, AX

measure:
	VBROADCASTSD (R8)(AX*8), Y1
	VSUBPD       (BX), Y1, Y1
	VFMADD231PD  Y1, Y1, Y0
	LEAQ         (BX)(R11*8), BX
	INCQ         AX
	CMPQ         AX, R9
	JLT          measure

	VSQRTPD     Y0, Y0
	VMOVUPD     (SI), Y2
	VSUBPD      Y2, Y0, Y3
	VFMADD231PD Y3, Y3, Y14
	VMAXPD      Y15, Y0, Y0
	VDIVPD      Y0, Y2, Y0      // stretch
	MOVQ        R10, BX
	MOVQ        R12, DX
	MOVQ        pull+64(FP), DI
	XORQ        AX, AX

move:
	VBROADCASTSD (R8)(AX*8), Y1
	VSUBPD       (BX), Y1, Y1
	VMOVUPD      (DX), Y2
	VFNMADD231PD Y0, Y1, Y2
	VMOVUPD      Y2, (DX)
	VFMADD213PD  (DI), Y0, Y1
	VMOVUPD      Y1, (DI)
	LEAQ         (BX)(R11*8), BX
	LEAQ         (DX)(R13*8), DX
	ADDQ         $32, DI
	INCQ         AX
	CMPQ         AX, R9
	JLT          move

	ADDQ $32, SI
	ADDQ $32, R10
	ADDQ $32, R12
	SUBQ $4, CX
	JNZ  points

	VEXTRACTF128 $1, Y14, X0
	VADDPD       X0, X14, X0
	VHADDPD      X0, X0, X0
	VMOVSD       X0, ret+96(FP)
	VZEROUPPER
	RET
