#include "textflag.h"

// kernels.go says what each function computes.

// REPEL keeps eight targets in Y0-Y2 and their sums in Y3-Y6, and broadcasts one
// body (of SI) after another from the list (DX, CX long). GAP3 and PUSH3 add the
// third axis, or nothing.
#define REPEL(GAP3, PUSH3) \
	VMOVUPS (AX), Y0; VMOVUPS 32(AX), Y1; VMOVUPS 64(AX), Y2; \
	VXORPS Y3, Y3, Y3; VXORPS Y4, Y4, Y4; VXORPS Y5, Y5, Y5; VXORPS Y6, Y6, Y6; \
	VBROADCASTSS ·singles(SB), Y7; \
	LEAQ (DX)(CX*4), DX; NEGQ CX; JEQ done; \
loop: \
	MOVL (DX)(CX*4), AX; ADDQ AX, AX; \
	VBROADCASTSS (SI)(AX*8), Y8; VSUBPS Y8, Y0, Y8; \
	VBROADCASTSS 4(SI)(AX*8), Y9; VSUBPS Y9, Y1, Y9; \
	VMOVAPS Y7, Y11; VFMADD231PS Y8, Y8, Y11; VFMADD231PS Y9, Y9, Y11; GAP3; \
	VDIVPS Y11, Y7, Y11; \
	VBROADCASTSS 12(SI)(AX*8), Y12; VMULPS Y11, Y12, Y12; VADDPS Y12, Y6, Y6; \
	VMULPS Y11, Y12, Y12; VFMADD231PS Y8, Y12, Y3; VFMADD231PS Y9, Y12, Y4; PUSH3; \
	INCQ CX; JNE loop; \
done: \
	VMOVUPS Y3, (DI); VMOVUPS Y4, 32(DI); VMOVUPS Y5, 64(DI); VMOVUPS Y6, 96(DI); \
	VZEROUPPER

#define NOTHING
#define THIRD_GAP VBROADCASTSS 8(SI)(AX*8), Y10; VSUBPS Y10, Y2, Y10; VFMADD231PS Y10, Y10, Y11
#define THIRD_PUSH VFMADD231PS Y10, Y12, Y5

// func repel2SIMD(sums, targets *bodyLanes, bodies []body, list []int32)
TEXT ·repel2SIMD(SB), NOSPLIT, $0-64
	MOVQ sums+0(FP), DI
	MOVQ targets+8(FP), AX
	MOVQ bodies_base+16(FP), SI
	MOVQ list_base+40(FP), DX
	MOVQ list_len+48(FP), CX
	REPEL(NOTHING, NOTHING)
	RET

// func repel3SIMD(sums, targets *bodyLanes, bodies []body, list []int32)
TEXT ·repel3SIMD(SB), NOSPLIT, $0-64
	MOVQ sums+0(FP), DI
	MOVQ targets+8(FP), AX
	MOVQ bodies_base+16(FP), SI
	MOVQ list_base+40(FP), DX
	MOVQ list_len+48(FP), CX
	REPEL(THIRD_GAP, THIRD_PUSH)
	RET

// PAIR loads the points of two edges into the halves of a register. Plain loads
// and a transpose beat the gather instruction.
#define PAIR(at, half, whole) \
	MOVL at(DX)(BX*4), R9; MOVL (at+16)(DX)(BX*4), R10; ADDQ R9, R9; ADDQ R10, R10; \
	VMOVUPS (SI)(R9*8), half; VINSERTF128 $1, (SI)(R10*8), whole, whole

// GAPS leaves own − other for eight edges from BX on in Y8-Y10, and 1 + d² in Y11.
#define GAPS \
	PAIR(0, X8, Y8); PAIR(4, X9, Y9); PAIR(8, X10, Y10); PAIR(12, X11, Y11); \
	VUNPCKLPS Y9, Y8, Y12; VUNPCKHPS Y9, Y8, Y13; VUNPCKLPS Y11, Y10, Y9; VUNPCKHPS Y11, Y10, Y10; \
	VUNPCKLPD Y9, Y12, Y8; VUNPCKHPD Y9, Y12, Y9; VUNPCKLPD Y10, Y13, Y10; \
	VSUBPS Y8, Y0, Y8; VSUBPS Y9, Y1, Y9; VSUBPS Y10, Y2, Y10; \
	VMOVAPS Y7, Y11; VFMADD231PS Y8, Y8, Y11; VFMADD231PS Y9, Y9, Y11; VFMADD231PS Y10, Y10, Y11

// EDGES runs BODY on the edges of the point at AX: CX ≥ 8 indices (DX) into y (SI),
// with their weights (R8) in Y6. The last vector overlaps the one before, with
// the weights that were already used set to zero. Y3-Y5 start at zero.
#define EDGES(BODY) \
	VBROADCASTSS (AX), Y0; VBROADCASTSS 4(AX), Y1; VBROADCASTSS 8(AX), Y2; \
	VXORPS Y3, Y3, Y3; VXORPS Y4, Y4, Y4; VXORPS Y5, Y5, Y5; \
	VBROADCASTSS ·singles(SB), Y7; \
	XORQ BX, BX; SUBQ $8, CX; JEQ last; \
loop: \
	PREFETCHT0 2048(DX)(BX*4); PREFETCHT0 2048(R8)(BX*4); \
	VMOVUPS (R8)(BX*4), Y6; GAPS; BODY; \
	ADDQ $8, BX; CMPQ BX, CX; JLT loop; \
last: \
	SUBQ CX, BX; VMOVD BX, X6; VPBROADCASTD X6, Y6; VPCMPGTD ·laneNumbers(SB), Y6, Y6; \
	MOVQ CX, BX; VANDNPS (R8)(BX*4), Y6, Y6; GAPS; BODY

// TOTALS leaves the sums of Y3, Y4 and Y5, and a zero, in X3.
#define TOTALS \
	VXORPS Y6, Y6, Y6; VHADDPS Y4, Y3, Y3; VHADDPS Y6, Y5, Y5; VHADDPS Y5, Y3, Y3; \
	VEXTRACTF128 $1, Y3, X4; VADDPS X4, X3, X3; VZEROUPPER

#define PULL VDIVPS Y11, Y6, Y6; VFMADD231PS Y8, Y6, Y3; VFMADD231PS Y9, Y6, Y4; VFMADD231PS Y10, Y6, Y5

// func attractSIMD(sum, own *body, y []float32, index []int32, weight []float32)
TEXT ·attractSIMD(SB), NOSPLIT, $0-88
	MOVQ   sum+0(FP), DI
	MOVQ   own+8(FP), AX
	MOVQ   y_base+16(FP), SI
	MOVQ   index_base+40(FP), DX
	MOVQ   index_len+48(FP), CX
	MOVQ   weight_base+64(FP), R8
	EDGES(PULL)
	TOTALS
	MOVUPS X3, (DI)
	RET

// TERM is a step of Horner's rule: Y9 = Y9·Y11 + term.
#define TERM(term) VBROADCASTSS term, Y10; VFMADD213PS Y10, Y11, Y9

// LOG2 sets Y8 to log₂ Y11, given ones in Y7. It overwrites Y9-Y11.
#define LOG2 \
	VPSUBD Y7, Y11, Y8; VPSRAD $23, Y8, Y8; VPSLLD $23, Y8, Y9; VPSUBD Y9, Y11, Y11; \
	VSUBPS Y7, Y11, Y11; VCVTDQ2PS Y8, Y8; \
	VBROADCASTSS ·log2Terms+16(SB), Y9; \
	TERM(·log2Terms+12(SB)); TERM(·log2Terms+8(SB)); TERM(·log2Terms+4(SB)); TERM(·log2Terms(SB)); \
	VFMADD231PS Y11, Y9, Y8

// EXP2 sets Y9 to 2 to the power Y8, given ones in Y7. It overwrites Y8, Y10 and Y11.
#define EXP2 \
	VROUNDPS $1, Y8, Y9; VSUBPS Y9, Y8, Y11; VCVTPS2DQ Y9, Y8; VPSLLD $23, Y8, Y8; \
	VBROADCASTSS ·exp2Terms+12(SB), Y9; \
	TERM(·exp2Terms+8(SB)); TERM(·exp2Terms+4(SB)); TERM(·exp2Terms(SB)); \
	VFMADD213PS Y7, Y11, Y9; VPADDD Y8, Y9, Y9

#define STRAIN LOG2; VFMADD231PS Y8, Y6, Y3

// func strainSIMD(own *body, y []float32, index []int32, weight []float32) float32
TEXT ·strainSIMD(SB), NOSPLIT, $0-84
	MOVQ  own+0(FP), AX
	MOVQ  y_base+8(FP), SI
	MOVQ  index_base+32(FP), DX
	MOVQ  index_len+40(FP), CX
	MOVQ  weight_base+56(FP), R8
	EDGES(STRAIN)
	TOTALS
	MOVSS X3, ret+80(FP)
	RET

// func nudgeSIMD(own, others []float32, ownStride, otherStride, dims, count int, f *force)
TEXT ·nudgeSIMD(SB), NOSPLIT, $0-88
	MOVQ         own_base+0(FP), DI
	MOVQ         others_base+24(FP), SI
	MOVQ         ownStride+48(FP), R8
	MOVQ         otherStride+56(FP), R9
	MOVQ         dims+64(FP), R10
	MOVQ         count+72(FP), CX
	MOVQ         f+80(FP), DX
	VBROADCASTSS ·singles(SB), Y7
	VBROADCASTSS ·singles+4(SB), Y6   // leastSquare
	VBROADCASTSS ·singles+8(SB), Y5   // mostExponent
	VBROADCASTSS ·singles+12(SB), Y4
	VBROADCASTSS ·singles+16(SB), Y3  // longestNudge
	VBROADCASTSS ·singles+20(SB), Y2
	VBROADCASTSS 20(DX), Y1           // rate
	JMP          more

points:
	VMOVAPS Y6, Y0
	MOVQ    DI, AX
	MOVQ    SI, BX
	MOVQ    R10, R11

measure:
	VMOVUPS     (AX), Y8
	VSUBPS      (BX), Y8, Y8
	VFMADD231PS Y8, Y8, Y0
	LEAQ        (AX)(R8*4), AX
	LEAQ        (BX)(R9*4), BX
	DECQ        R11
	JNE         measure

	// Y9 = p
	VMOVAPS      Y0, Y11
	LOG2
	VBROADCASTSS 4(DX), Y10
	VMULPS       Y10, Y8, Y8
	VMINPS       Y5, Y8, Y8
	VMAXPS       Y4, Y8, Y8
	EXP2

	// Y0 = the strength, or zero in lanes past the count
	VBROADCASTSS (DX), Y8
	VFMADD213PS  Y7, Y9, Y8
	VBROADCASTSS 16(DX), Y10
	VADDPS       Y10, Y0, Y0
	VMULPS       Y8, Y0, Y0
	VBROADCASTSS 8(DX), Y8
	VBROADCASTSS 12(DX), Y10
	VFMADD213PS  Y10, Y9, Y8
	VDIVPS       Y0, Y8, Y0
	VMOVD        CX, X8
	VPBROADCASTD X8, Y8
	VPCMPGTD     ·laneNumbers(SB), Y8, Y8
	VANDPS       Y8, Y0, Y0

	MOVQ DI, AX
	MOVQ SI, BX
	MOVQ R10, R11

move:
	VMOVUPS     (AX), Y8
	VSUBPS      (BX), Y8, Y9
	VMULPS      Y0, Y9, Y9
	VMINPS      Y3, Y9, Y9
	VMAXPS      Y2, Y9, Y9
	VFMADD231PS Y1, Y9, Y8
	VMOVUPS     Y8, (AX)
	LEAQ        (AX)(R8*4), AX
	LEAQ        (BX)(R9*4), BX
	DECQ        R11
	JNE         move

	ADDQ $32, DI
	ADDQ $32, SI
	SUBQ $8, CX

more:
	TESTQ CX, CX
	JGT   points
	VZEROUPPER
	RET

// The float64 kernels take a length that is a positive multiple of four.

// func addSquaredGapsSIMD(w, axis []float64, own float64)
TEXT ·addSquaredGapsSIMD(SB), NOSPLIT, $0-56
	MOVQ         w_base+0(FP), DI
	MOVQ         w_len+8(FP), CX
	MOVQ         axis_base+24(FP), SI
	VBROADCASTSD own+48(FP), Y0

loop:
	VSUBPD      -32(SI)(CX*8), Y0, Y1
	VFMADD213PD -32(DI)(CX*8), Y1, Y1
	VMOVUPD     Y1, -32(DI)(CX*8)
	SUBQ        $4, CX
	JNE         loop
	VZEROUPPER
	RET

#define TOTAL64 VEXTRACTF128 $1, Y0, X1; VADDPD X1, X0, X0; VHADDPD X0, X0, X0; VZEROUPPER

// func studentSquaredSIMD(w []float64) float64
TEXT ·studentSquaredSIMD(SB), NOSPLIT, $0-32
	MOVQ         w_base+0(FP), DI
	MOVQ         w_len+8(FP), CX
	VBROADCASTSD ·doubles(SB), Y2
	VXORPD       Y0, Y0, Y0

loop:
	VADDPD  -32(DI)(CX*8), Y2, Y1
	VDIVPD  Y1, Y2, Y1
	VADDPD  Y1, Y0, Y0
	VMULPD  Y1, Y1, Y1
	VMOVUPD Y1, -32(DI)(CX*8)
	SUBQ    $4, CX
	JNE     loop
	TOTAL64
	MOVSD   X0, ret+24(FP)
	RET

#define TERM64(at) VBROADCASTSD ·doubles+at(SB), Y4; VFMADD213PD Y4, Y1, Y3

// func gaussianSIMD(w []float64, shift float64) float64
TEXT ·gaussianSIMD(SB), NOSPLIT, $0-40
	MOVQ         w_base+0(FP), DI
	MOVQ         w_len+8(FP), CX
	VBROADCASTSD shift+24(FP), Y5
	VBROADCASTSD ·doubles+8(SB), Y6
	VBROADCASTSD ·doubles+16(SB), Y7
	VBROADCASTSD ·doubles+24(SB), Y8
	VBROADCASTSD ·doubles+32(SB), Y9
	VXORPD       Y0, Y0, Y0

loop:
	// exp x = 2ᵏ·exp r, with r = x − k·ln 2 small enough for ten Taylor terms.
	VSUBPD       -32(DI)(CX*8), Y5, Y1
	VMAXPD       Y6, Y1, Y1
	VMOVAPD      Y9, Y2
	VFMADD231PD  Y7, Y1, Y2
	VSUBPD       Y9, Y2, Y3
	VFNMADD231PD Y8, Y3, Y1
	VPSLLQ       $52, Y2, Y2
	VBROADCASTSD ·doubles+96(SB), Y3
	TERM64(88); TERM64(80); TERM64(72); TERM64(64); TERM64(56); TERM64(48); TERM64(40); TERM64(0); TERM64(0)
	VMULPD       Y2, Y3, Y3
	VADDPD       Y3, Y0, Y0
	VMOVUPD      Y3, -32(DI)(CX*8)
	SUBQ         $4, CX
	JNE          loop
	TOTAL64
	MOVSD        X0, ret+32(FP)
	RET
