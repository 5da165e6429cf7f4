#include "textflag.h"

// func sparseGramAVX2(start []int, index []int32, value, u []float64, shift *[4]float64, x, y []float64, back *[4]float64)
//
// AX counts a row's entries up to CX, and R13 the rows that are left.
TEXT ·sparseGramAVX2(SB), NOSPLIT, $0-160
	MOVQ    start_base+0(FP), R8
	MOVQ    index_base+24(FP), R9
	MOVQ    value_base+48(FP), R10
	MOVQ    u_base+72(FP), R11
	MOVQ    u_len+80(FP), R13
	MOVQ    shift+96(FP), AX
	VMOVUPD (AX), Y8
	MOVQ    x_base+104(FP), SI
	MOVQ    y_base+128(FP), DI
	VXORPD  Y9, Y9, Y9
	TESTQ   R13, R13
	JEQ     done

row:
	MOVQ         (R8), AX
	MOVQ         8(R8), CX
	VBROADCASTSD (R11), Y7
	VXORPD       Y0, Y0, Y0
	VXORPD       Y1, Y1, Y1
	VFNMADD231PD Y7, Y8, Y1
	LEAQ         -1(CX), R12
	CMPQ         AX, R12
	JGE          last

gather:
	MOVLQSX      (R9)(AX*4), BX
	MOVLQSX      4(R9)(AX*4), DX
	SHLQ         $5, BX
	SHLQ         $5, DX
	VBROADCASTSD (R10)(AX*8), Y2
	VBROADCASTSD 8(R10)(AX*8), Y3
	VFMADD231PD  (SI)(BX*1), Y2, Y0
	VFMADD231PD  (SI)(DX*1), Y3, Y1
	ADDQ         $2, AX
	CMPQ         AX, R12
	JLT          gather

last:
	CMPQ         AX, CX
	JGE          gathered
	MOVLQSX      (R9)(AX*4), BX
	SHLQ         $5, BX
	VBROADCASTSD (R10)(AX*8), Y2
	VFMADD231PD  (SI)(BX*1), Y2, Y0

gathered:
	VADDPD      Y1, Y0, Y0
	VFMADD231PD Y7, Y0, Y9
	MOVQ        (R8), AX
	CMPQ        AX, CX
	JGE         next

scatter:
	MOVLQSX      (R9)(AX*4), BX
	SHLQ         $5, BX
	VBROADCASTSD (R10)(AX*8), Y2
	VFMADD213PD  (DI)(BX*1), Y0, Y2
	VMOVUPD      Y2, (DI)(BX*1)
	INCQ         AX
	CMPQ         AX, CX
	JLT          scatter

next:
	ADDQ $8, R8
	ADDQ $8, R11
	DECQ R13
	JNE  row

done:
	MOVQ    back+152(FP), AX
	VMOVUPD Y9, (AX)
	VZEROUPPER
	RET
