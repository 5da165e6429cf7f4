#include "go_asm.h"
#include "textflag.h"

// kernels.go says what each function computes.

// ACROSS leaves in the first lane of v the operation over all its lanes. It overwrites X4.
#define ACROSS(op, v, half) \
	VEXTRACTF128 $1, v, X4; op X4, half, half; \
	VMOVHLPS half, half, X4; op X4, half, half; VMOVSHDUP half, X4; op X4, half, half

#define SIZES(at, squares, largest) \
	VMOVUPS at(SI)(CX*4), Y4; VSUBPS at(DI)(CX*4), Y4, Y4; \
	VFMADD231PS Y4, Y4, squares; VANDPS Y8, Y4, Y4; VMAXPS Y4, largest, largest

// func gapSizesAVX2(a, b []float32) (squares, largest float32)
TEXT ·gapSizesAVX2(SB), NOSPLIT, $0-56
	MOVQ     a_base+0(FP), SI
	MOVQ     a_len+8(FP), CX
	MOVQ     b_base+24(FP), DI
	VXORPS   Y0, Y0, Y0
	VXORPS   Y1, Y1, Y1
	VXORPS   Y2, Y2, Y2
	VPCMPEQD Y8, Y8, Y8
	VPSRLD   $1, Y8, Y8        // all bits but the sign
	LEAQ     (SI)(CX*4), SI
	LEAQ     (DI)(CX*4), DI
	NEGQ     CX
	TESTQ    $8, CX
	JEQ      by16
	SIZES(0, Y0, Y2)
	ADDQ     $8, CX
	JEQ      total

by16:
	SIZES(0, Y0, Y2)
	SIZES(32, Y1, Y2)
	ADDQ $16, CX
	JNE  by16

total:
	VADDPS Y1, Y0, Y0
	ACROSS(VADDPS, Y0, X0)
	ACROSS(VMAXPS, Y2, X2)
	VZEROUPPER
	MOVSS  X0, squares+48(FP)
	MOVSS  X2, largest+52(FP)
	RET

// func encodeAVX2(dst []uint8, a, b []float32, scale float32)
TEXT ·encodeAVX2(SB), NOSPLIT, $0-76
	MOVQ         dst_base+0(FP), DX
	MOVQ         a_base+24(FP), SI
	MOVQ         a_len+32(FP), CX
	MOVQ         b_base+48(FP), DI
	VBROADCASTSS scale+72(FP), Y1
	MOVL         $const_codeZero, AX
	VMOVD        AX, X2
	VPBROADCASTB X2, X2
	XORQ         AX, AX

by8:
	VMOVUPS      (SI)(AX*4), Y0
	VSUBPS       (DI)(AX*4), Y0, Y0
	VMULPS       Y1, Y0, Y0
	VCVTPS2DQ    Y0, Y0
	VEXTRACTI128 $1, Y0, X3
	VPACKSSDW    X3, X0, X0
	VPACKSSWB    X0, X0, X0
	VPADDB       X2, X0, X0
	VMOVQ        X0, (DX)(AX*1)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          by8
	VZEROUPPER
	RET

// MULTIPLY adds a word of a query times the panel's, in Y8 and Y9, to two vectors
// of 16-bit sums. Each row of the panel has two sums, which may wrap around.
#define MULTIPLY(query, left, right) \
	VPBROADCASTD (query)(AX*1), Y10; \
	VPMADDUBSW Y8, Y10, Y11; VPADDW Y11, left, left; VPMADDUBSW Y9, Y10, Y12; VPADDW Y12, right, right

// FINISH joins each row's two sums, given ones in Y15, and keeps 16 bits of the result.
#define FINISH(i, at, sums) \
	VPMADDWD Y15, sums, sums; VPSUBD (panelEnd_excess+at)(R12), sums, sums; \
	VPSLLD $16, sums, sums; VPSRAD $16, sums, sums; VCVTDQ2PS sums, sums; \
	VMULPS (panelEnd_step+at)(R12), sums, sums; VMULPS Y10, sums, sums; VMOVUPS sums, (4*i*const_tileCols+at)(DI)

#define FINISH_QUERY(i, left, right) VBROADCASTSS (4*i)(DX), Y10; FINISH(i, 0, left); FINISH(i, 32, right)

// func byteProductsAVX2(dst []float32, queries []uint8, panels []int8, ends []panelEnd, factors *[codeRows]float32, depth int)
TEXT ·byteProductsAVX2(SB), NOSPLIT, $0-112
	MOVQ     dst_base+0(FP), DI
	MOVQ     queries_base+24(FP), R8
	MOVQ     queries_len+32(FP), AX
	MOVQ     panels_base+48(FP), SI
	MOVQ     ends_base+72(FP), R12
	MOVQ     ends_len+80(FP), CX
	MOVQ     factors+96(FP), DX
	MOVQ     depth+104(FP), BX
	SHRQ     $2, AX
	ADDQ     BX, R8                  // AX will count up to zero
	LEAQ     (R8)(AX*1), R9
	LEAQ     (R9)(AX*1), R10
	LEAQ     (R10)(AX*1), R11
	NEGQ     BX
	VPCMPEQW Y15, Y15, Y15
	VPSRLW   $15, Y15, Y15

panel:
	VPXOR Y0, Y0, Y0; VPXOR Y1, Y1, Y1; VPXOR Y2, Y2, Y2; VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4; VPXOR Y5, Y5, Y5; VPXOR Y6, Y6, Y6; VPXOR Y7, Y7, Y7
	MOVQ  BX, AX
	PCALIGN $32

words:
	VMOVDQU (SI), Y8
	VMOVDQU 32(SI), Y9
	MULTIPLY(R8, Y0, Y1)
	MULTIPLY(R9, Y2, Y3)
	MULTIPLY(R10, Y4, Y5)
	MULTIPLY(R11, Y6, Y7)
	ADDQ    $64, SI
	ADDQ    $4, AX
	JNE     words
	FINISH_QUERY(0, Y0, Y1)
	FINISH_QUERY(1, Y2, Y3)
	FINISH_QUERY(2, Y4, Y5)
	FINISH_QUERY(3, Y6, Y7)
	ADDQ    $64, DI
	ADDQ    $panelEnd__size, R12
	DECQ    CX
	JNE     panel
	VZEROUPPER
	RET
