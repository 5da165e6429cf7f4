#include "go_asm.h"
#include "textflag.h"

// kernels.go says what each function computes.

// REPEL broadcasts one body (of SI) after another from the list (DX, CX long) to
// sixteen targets (R8). Their sums are in Y0-Y7, two to a coordinate. GAP3 and
// PUSH3 add the third axis, or nothing.
#define REPEL(GAP3, PUSH3) \
	MOVQ sums+0(FP), DI; MOVQ targets+8(FP), R8; MOVQ bodies_base+16(FP), SI; \
	MOVQ list_base+40(FP), DX; MOVQ list_len+48(FP), CX; \
	VZEROALL; VBROADCASTSS ·singles(SB), Y15; \
	LEAQ (DX)(CX*4), DX; NEGQ CX; JEQ done; \
loop: \
	MOVL (DX)(CX*4), AX; ADDQ AX, AX; VBROADCASTSS (SI)(AX*8), Y13; VBROADCASTSS 4(SI)(AX*8), Y14; \
	REPEL_HALF(0, Y0, Y2, Y4, Y6, GAP3, PUSH3); REPEL_HALF(32, Y1, Y3, Y5, Y7, GAP3, PUSH3); \
	INCQ CX; JNE loop; \
done: \
	VMOVUPS Y0, (DI); VMOVUPS Y1, 32(DI); VMOVUPS Y2, 64(DI); VMOVUPS Y3, 96(DI); \
	VMOVUPS Y4, 128(DI); VMOVUPS Y5, 160(DI); VMOVUPS Y6, 192(DI); VMOVUPS Y7, 224(DI); \
	VZEROUPPER

// REPEL_HALF takes eight of the targets. Its gaps are body − target.
#define REPEL_HALF(at, fx, fy, fz, total, GAP3, PUSH3) \
	VSUBPS at(R8), Y13, Y8; VSUBPS (64+at)(R8), Y14, Y9; \
	VMOVAPS Y15, Y11; VFMADD231PS Y8, Y8, Y11; VFMADD231PS Y9, Y9, Y11; GAP3(at); \
	VDIVPS Y11, Y15, Y11; \
	VBROADCASTSS 12(SI)(AX*8), Y12; VMULPS Y11, Y12, Y12; VADDPS Y12, total, total; \
	VMULPS Y11, Y12, Y12; VFNMADD231PS Y8, Y12, fx; VFNMADD231PS Y9, Y12, fy; PUSH3(fz)

#define NOTHING(unused)
#define THIRD_GAP(at) VBROADCASTSS 8(SI)(AX*8), Y10; VSUBPS (128+at)(R8), Y10, Y10; VFMADD231PS Y10, Y10, Y11
#define THIRD_PUSH(fz) VFNMADD231PS Y10, Y12, fz

// GAPS2 and GAPS3 leave own − other for eight edges from BX on in Y8, Y9 and Y10, and
// 1 + d² in Y11. Plain loads and shuffles beat the gather instruction.
#define TWO(at, half) MOVL at(DX)(BX*4), R9; MOVL (at+4)(DX)(BX*4), R10; VMOVSD (SI)(R9*8), half; VMOVHPS (SI)(R10*8), half, half

#define GAPS2 \
	TWO(0, X8); TWO(8, X10); TWO(16, X9); TWO(24, X12); VINSERTF128 $1, X9, Y8, Y13; VINSERTF128 $1, X12, Y10, Y14; \
	VSHUFPS $0x88, Y14, Y13, Y8; VSHUFPS $0xdd, Y14, Y13, Y9; FLAT_GAPS

#define FLAT_GAPS VSUBPS Y8, Y0, Y8; VSUBPS Y9, Y1, Y9; VMOVAPS Y7, Y11; VFMADD231PS Y8, Y8, Y11; VFMADD231PS Y9, Y9, Y11

#define PAIR(at, half, whole) \
	MOVL at(DX)(BX*4), R9; MOVL (at+16)(DX)(BX*4), R10; ADDQ R9, R9; ADDQ R10, R10; \
	VMOVUPS (SI)(R9*8), half; VINSERTF128 $1, (SI)(R10*8), whole, whole

#define GAPS3 \
	PAIR(0, X8, Y8); PAIR(4, X9, Y9); PAIR(8, X10, Y10); PAIR(12, X11, Y11); \
	VUNPCKLPS Y9, Y8, Y12; VUNPCKHPS Y9, Y8, Y13; VUNPCKLPS Y11, Y10, Y9; VUNPCKHPS Y11, Y10, Y10; \
	VUNPCKLPD Y9, Y12, Y8; VUNPCKHPD Y9, Y12, Y9; VUNPCKLPD Y10, Y13, Y10; \
	FLAT_GAPS; VSUBPS Y10, Y2, Y10; VFMADD231PS Y10, Y10, Y11

// EDGES runs BODY on each vector of edges (DX, from BX to CX) into y (SI), with their
// weights (R8) in Y6, for one point (AX, size bytes long) after another. The lanes of Y3-Y5 and Y15,
// which start at zero, add up to the point's sum (DI, up to R12).
#define EDGES(size, GAPS, BODY) \
	MOVQ sums_base+0(FP), DI; MOVQ sums_len+8(FP), R12; SHLQ $4, R12; ADDQ DI, R12; \
	MOVQ y_base+24(FP), SI; MOVQ first+120(FP), AX; IMULQ $size, AX; ADDQ SI, AX; \
	MOVQ start_base+48(FP), R11; MOVQ index_base+72(FP), DX; MOVQ weight_base+96(FP), R8; \
	VBROADCASTSS ·singles(SB), Y7; MOVQ (R11), BX; JMP morePoints; \
point: \
	VBROADCASTSS (AX), Y0; VBROADCASTSS 4(AX), Y1; VBROADCASTSS (size/2)(AX), Y2; \
	VXORPS Y3, Y3, Y3; VXORPS Y4, Y4, Y4; VXORPS Y5, Y5, Y5; VXORPS Y15, Y15, Y15; \
	MOVQ 8(R11), CX; CMPQ BX, CX; JGE total; \
edges: \
	PREFETCHNTA 1024(DX)(BX*4); PREFETCHNTA 1024(R8)(BX*4); \
	VMOVUPS (R8)(BX*4), Y6; GAPS; BODY; \
	ADDQ $8, BX; CMPQ BX, CX; JLT edges; \
total: \
	VHADDPS Y4, Y3, Y3; VHADDPS Y15, Y5, Y5; VHADDPS Y5, Y3, Y3; \
	VEXTRACTF128 $1, Y3, X4; VADDPS X4, X3, X3; VMOVUPS X3, (DI); \
	ADDQ $16, DI; ADDQ $size, AX; ADDQ $8, R11; \
morePoints: \
	CMPQ DI, R12; JCS point; VZEROUPPER

#define PULL2 VDIVPS Y11, Y6, Y6; VADDPS Y6, Y15, Y15; VFMADD231PS Y8, Y6, Y3; VFMADD231PS Y9, Y6, Y4
#define PULL3 PULL2; VFMADD231PS Y10, Y6, Y5

// func repel2SIMD(sums, targets *bodyLanes, bodies []body, list []int32)
TEXT ·repel2SIMD(SB), NOSPLIT, $0-64
	REPEL(NOTHING, NOTHING)
	RET

// func repel3SIMD(sums, targets *bodyLanes, bodies []body, list []int32)
TEXT ·repel3SIMD(SB), NOSPLIT, $0-64
	REPEL(THIRD_GAP, THIRD_PUSH)
	RET

// func attract2SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·attract2SIMD(SB), NOSPLIT, $0-128
	EDGES(8, GAPS2, PULL2)
	RET

// func attract3SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·attract3SIMD(SB), NOSPLIT, $0-128
	EDGES(16, GAPS3, PULL3)
	RET

// func advanceSIMD(y, velocity, gain, attraction, repulsion []float32, s *stride[float32])
TEXT ·advanceSIMD(SB), NOSPLIT, $0-128
	MOVQ         y_base+0(FP), DI
	MOVQ         y_len+8(FP), CX
	MOVQ         velocity_base+24(FP), SI
	MOVQ         gain_base+48(FP), DX
	MOVQ         attraction_base+72(FP), R8
	MOVQ         repulsion_base+96(FP), R9
	MOVQ         s+120(FP), AX
	VBROADCASTSS (AX), Y4            // pull
	VBROADCASTSS 4(AX), Y5           // push
	VBROADCASTSS 8(AX), Y6           // mostGain
	VBROADCASTSS ·descent(SB), Y7    // momentum
	VBROADCASTSS ·descent+4(SB), Y8  // leastGain
	VBROADCASTSS ·descent+8(SB), Y9  // gainDecay
	VBROADCASTSS ·descent+12(SB), Y10
	VBROADCASTSS ·descent+16(SB), Y11 // longestStep
	VBROADCASTSS ·descent+20(SB), Y12
	XORQ         AX, AX

loop:
	VMULPS       (R8)(AX*4), Y4, Y0
	VFNMADD231PS (R9)(AX*4), Y5, Y0 // the gradient
	VMOVUPS      (SI)(AX*4), Y1
	VMULPS       Y0, Y1, Y13
	VMULPS       (DX)(AX*4), Y9, Y2
	VADDPS       (DX)(AX*4), Y10, Y3
	VBLENDVPS    Y13, Y3, Y2, Y2
	VMAXPS       Y2, Y8, Y2
	VMINPS       Y2, Y6, Y2
	VMOVUPS      Y2, (DX)(AX*4)
	VMULPS       Y7, Y1, Y1
	VFNMADD231PS Y0, Y2, Y1
	VMINPS       Y1, Y11, Y1        // in this order NaN stays, and is noticed
	VMAXPS       Y1, Y12, Y1
	VMOVUPS      Y1, (SI)(AX*4)
	VADDPS       (DI)(AX*4), Y1, Y1
	VMOVUPS      Y1, (DI)(AX*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VZEROUPPER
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

// func strain2SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·strain2SIMD(SB), NOSPLIT, $0-128
	EDGES(8, GAPS2, STRAIN)
	RET

// func strain3SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)
TEXT ·strain3SIMD(SB), NOSPLIT, $0-128
	EDGES(16, GAPS3, STRAIN)
	RET

// EACH_VECTOR starts a pass over the points, with AX counting up to CX. NEXT ends it.
#define EACH_VECTOR(label) XORQ AX, AX; label:
#define NEXT(label) ADDQ $8, AX; CMPQ AX, CX; JLT label

// func nudgeSIMD(own, others []float32, ownStride, otherStride, dims, count int, f *force)
//
// One long chain for each vector would leave the processor waiting, so short passes
// hand on their results: s at (SP), and the rest at WORK.
#define WORK (4*const_blockSize)(SP)(AX*4)
TEXT ·nudgeSIMD(SB), 0, $4096-88
	MOVQ         ownStride+48(FP), R8
	MOVQ         otherStride+56(FP), R9
	MOVQ         count+72(FP), CX
	MOVQ         f+80(FP), DX
	VBROADCASTSS ·singles(SB), Y7
	VBROADCASTSS ·singles+4(SB), Y6 // leastSquare
	EACH_VECTOR(start)
	VMOVUPS      Y6, (SP)(AX*4)
	NEXT(start)
	MOVQ         own_base+0(FP), DI
	MOVQ         others_base+24(FP), SI
	MOVQ         dims+64(FP), R10

measureAxis:
	EACH_VECTOR(measure)
	VMOVUPS     (DI)(AX*4), Y8
	VSUBPS      (SI)(AX*4), Y8, Y8
	VFMADD213PS (SP)(AX*4), Y8, Y8
	VMOVUPS     Y8, (SP)(AX*4)
	NEXT(measure)
	LEAQ        (DI)(R8*4), DI
	LEAQ        (SI)(R9*4), SI
	DECQ        R10
	JNE         measureAxis

	VBROADCASTSS 4(DX), Y3           // b
	VBROADCASTSS ·singles+8(SB), Y5  // mostExponent
	VBROADCASTSS ·singles+12(SB), Y4
	EACH_VECTOR(exponent)
	VMOVUPS      (SP)(AX*4), Y11
	LOG2
	VMULPS       Y3, Y8, Y8
	VMINPS       Y5, Y8, Y8
	VMAXPS       Y4, Y8, Y8
	VMOVUPS      Y8, WORK
	NEXT(exponent)

	EACH_VECTOR(power)
	VMOVUPS WORK, Y8
	EXP2
	VMOVUPS Y9, WORK
	NEXT(power)

	VBROADCASTSS (DX), Y2   // a
	VBROADCASTSS 8(DX), Y3  // pull
	VBROADCASTSS 12(DX), Y4 // push
	VBROADCASTSS 16(DX), Y5 // soft
	EACH_VECTOR(strength)
	VMOVUPS      WORK, Y8
	VMOVAPS      Y8, Y9
	VFMADD213PS  Y7, Y2, Y8
	VFMADD213PS  Y4, Y3, Y9
	VADDPS       (SP)(AX*4), Y5, Y0
	VMULPS       Y8, Y0, Y0
	VDIVPS       Y0, Y9, Y0
	VMOVUPS      Y0, WORK
	NEXT(strength)
	MOVQ         CX, AX
	ANDQ         $7, AX
	JEQ          whole
	VMOVD        AX, X8     // lanes past the count get no strength
	VPBROADCASTD X8, Y8
	VPCMPGTD     ·laneNumbers(SB), Y8, Y8
	VANDPS       Y8, Y0, Y0
	XORQ         CX, AX
	VMOVUPS      Y0, WORK

whole:
	VBROADCASTSS ·singles+16(SB), Y3 // longestNudge
	VBROADCASTSS ·singles+20(SB), Y2
	VBROADCASTSS 20(DX), Y1          // rate
	MOVQ         own_base+0(FP), DI
	MOVQ         others_base+24(FP), SI
	MOVQ         dims+64(FP), R10

moveAxis:
	EACH_VECTOR(move)
	VMOVUPS     (DI)(AX*4), Y8
	VSUBPS      (SI)(AX*4), Y8, Y9
	VMULPS      WORK, Y9, Y9
	VMINPS      Y3, Y9, Y9
	VMAXPS      Y2, Y9, Y9
	VFMADD231PS Y1, Y9, Y8
	VMOVUPS     Y8, (DI)(AX*4)
	NEXT(move)
	LEAQ        (DI)(R8*4), DI
	LEAQ        (SI)(R9*4), SI
	DECQ        R10
	JNE         moveAxis
	VZEROUPPER
	RET

// func weightedSumSIMD(rows []float32, stride int, index []int32, weight []float32) [4]float32
TEXT ·weightedSumSIMD(SB), NOSPLIT, $0-96
	MOVQ   rows_base+0(FP), SI
	MOVQ   stride+24(FP), BX
	MOVQ   index_base+32(FP), DX
	MOVQ   index_len+40(FP), R9
	MOVQ   weight_base+56(FP), R8
	VXORPS X0, X0, X0
	XORQ   CX, CX
	JMP    more

edge:
	MOVL         (DX)(CX*4), AX
	IMULQ        BX, AX
	VBROADCASTSS (R8)(CX*4), X1
	VFMADD231PS  (SI)(AX*4), X1, X0
	INCQ         CX

more:
	CMPQ    CX, R9
	JLT     edge
	LEAQ    ret+80(FP), AX
	VMOVUPS X0, (AX)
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
