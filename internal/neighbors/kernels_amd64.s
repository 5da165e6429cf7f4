#include "textflag.h"

// kernels.go says what each function computes.

// GAP64 walks a (SI) and b (DI), CX entries long, and leaves the total in X0.
// VECTOR adds four entries to a sum; SCALAR adds one to X0.
#define GAP64(VECTOR, SCALAR) \
	VXORPD Y0, Y0, Y0; VXORPD Y1, Y1, Y1; VXORPD Y2, Y2, Y2; VXORPD Y3, Y3, Y3; \
by16: \
	CMPQ CX, $16; JLT by4; \
	VECTOR(0, Y0); VECTOR(32, Y1); VECTOR(64, Y2); VECTOR(96, Y3); \
	ADDQ $128, SI; ADDQ $128, DI; SUBQ $16, CX; JMP by16; \
by4: \
	CMPQ CX, $4; JLT total; \
	VECTOR(0, Y0); \
	ADDQ $32, SI; ADDQ $32, DI; SUBQ $4, CX; JMP by4; \
total: \
	VADDPD Y1, Y0, Y0; VADDPD Y3, Y2, Y2; VADDPD Y2, Y0, Y0; \
	VEXTRACTF128 $1, Y0, X1; VADDPD X1, X0, X0; VHADDPD X0, X0, X0; \
by1: \
	TESTQ CX, CX; JEQ done; \
	SCALAR; \
	ADDQ $8, SI; ADDQ $8, DI; DECQ CX; JMP by1; \
done: \
	VZEROUPPER

#define SQUARE4(at, sum) VMULPD at(SI), Y8, Y4; VMULPD at(DI), Y9, Y5; VSUBPD Y5, Y4, Y4; VFMADD231PD Y4, Y4, sum
#define SQUARE1 VMULSD (SI), X8, X4; VMULSD (DI), X9, X5; VSUBSD X5, X4, X4; VFMADD231SD X4, X4, X0

// func squaredGapAVX2(a, b []float64, scaleA, scaleB float64) float64
TEXT ·squaredGapAVX2(SB), NOSPLIT, $0-72
	MOVQ         a_base+0(FP), SI
	MOVQ         a_len+8(FP), CX
	MOVQ         b_base+24(FP), DI
	VBROADCASTSD scaleA+48(FP), Y8
	VBROADCASTSD scaleB+56(FP), Y9
	GAP64(SQUARE4, SQUARE1)
	MOVSD        X0, ret+64(FP)
	RET

#define ABSOLUTE4(at, sum) VMOVUPD at(SI), Y4; VSUBPD at(DI), Y4, Y4; VANDPD Y8, Y4, Y4; VADDPD Y4, sum, sum
#define ABSOLUTE1 VMOVSD (SI), X4; VSUBSD (DI), X4, X4; VANDPD X8, X4, X4; VADDSD X4, X0, X0

// func absoluteGapAVX2(a, b []float64) float64
TEXT ·absoluteGapAVX2(SB), NOSPLIT, $0-56
	MOVQ     a_base+0(FP), SI
	MOVQ     a_len+8(FP), CX
	MOVQ     b_base+24(FP), DI
	VPCMPEQD Y8, Y8, Y8
	VPSRLQ   $1, Y8, Y8        // all bits but the sign
	GAP64(ABSOLUTE4, ABSOLUTE1)
	MOVSD    X0, ret+48(FP)
	RET

// ROW points row at the data row listed in place BX+ahead, or at the last one listed.
#define ROW(ahead, row) \
	LEAQ ahead(BX), row; CMPQ row, R13; CMOVQGT R13, row; \
	MOVLQSX (R12)(row*4), row; IMULQ CX, row; ADDQ DX, row

// GAPS32 measures from the query (SI, CX floats) to four rows of data (DX) at a
// time, as listed at R12 (R13 of them), and stores the sums at DI.
#define GAPS32(STEP) \
	SHLQ $2, CX; XORQ BX, BX; DECQ R13; \
rows: \
	CMPQ BX, R13; JGT done; \
	ROW(0, R8); ROW(1, R9); ROW(2, R10); ROW(3, R11); \
	VXORPS Y0, Y0, Y0; VXORPS Y1, Y1, Y1; VXORPS Y2, Y2, Y2; VXORPS Y3, Y3, Y3; \
	XORQ AX, AX; \
columns: \
	VMOVUPS (SI)(AX*1), Y4; \
	STEP(R8, Y0); STEP(R9, Y1); STEP(R10, Y2); STEP(R11, Y3); \
	ADDQ $32, AX; CMPQ AX, CX; JLT columns; \
	VHADDPS Y1, Y0, Y0; VHADDPS Y3, Y2, Y2; VHADDPS Y2, Y0, Y0; \
	VEXTRACTF128 $1, Y0, X1; VADDPS X1, X0, X0; \
	LEAQ 3(BX), AX; CMPQ AX, R13; JGT last; \
	VMOVUPS X0, (DI)(BX*4); ADDQ $4, BX; JMP rows; \
last: \
	VMOVSS X0, (DI)(BX*4); VPSRLDQ $4, X0, X0; \
	INCQ BX; CMPQ BX, R13; JLE last; \
done: \
	VZEROUPPER

#define SQUARE8(row, sum) VSUBPS (row)(AX*1), Y4, Y5; VFMADD231PS Y5, Y5, sum

// func squaredGapsAVX2(dst, query, data []float32, rows []int32)
TEXT ·squaredGapsAVX2(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ query_base+24(FP), SI
	MOVQ query_len+32(FP), CX
	MOVQ data_base+48(FP), DX
	MOVQ rows_base+72(FP), R12
	MOVQ rows_len+80(FP), R13
	GAPS32(SQUARE8)
	RET

#define ABSOLUTE8(row, sum) VSUBPS (row)(AX*1), Y4, Y5; VANDPS Y8, Y5, Y5; VADDPS Y5, sum, sum

// func absoluteGapsAVX2(dst, query, data []float32, rows []int32)
TEXT ·absoluteGapsAVX2(SB), NOSPLIT, $0-96
	MOVQ     dst_base+0(FP), DI
	MOVQ     query_base+24(FP), SI
	MOVQ     query_len+32(FP), CX
	MOVQ     data_base+48(FP), DX
	MOVQ     rows_base+72(FP), R12
	MOVQ     rows_len+80(FP), R13
	VPCMPEQD Y8, Y8, Y8
	VPSRLD   $1, Y8, Y8            // all bits but the sign
	GAPS32(ABSOLUTE8)
	RET

// func belowAVX2(dst []int32, scores, bias []float32, limit float32) int
TEXT ·belowAVX2(SB), NOSPLIT, $0-88
	MOVQ         dst_base+0(FP), DI
	MOVQ         scores_base+24(FP), SI
	MOVQ         scores_len+32(FP), CX
	MOVQ         bias_base+48(FP), DX
	VBROADCASTSS limit+72(FP), Y0
	LEAQ         ·setBits(SB), R8
	MOVL         $8, AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	VPXOR        Y2, Y2, Y2             // AX in every lane
	XORQ         AX, AX                 // position
	XORQ         BX, BX                 // count
	LEAQ         -8(CX), R10

by8:
	// Stores all eight lanes and advances past the hits, so nothing is mispredicted.
	CMPQ      AX, R10
	JGT       by1
	VMOVUPS   (SI)(AX*4), Y3
	VADDPS    (DX)(AX*4), Y3, Y3
	VCMPPS    $2, Y0, Y3, Y3
	VMOVMSKPS Y3, R9
	VPMOVZXBD (R8)(R9*8), Y4
	VPADDD    Y2, Y4, Y4
	VMOVDQU   Y4, (DI)(BX*4)
	POPCNTL   R9, R9
	ADDQ      R9, BX
	VPADDD    Y1, Y2, Y2
	ADDQ      $8, AX
	JMP       by8

by1:
	CMPQ     AX, CX
	JGE      done
	VMOVSS   (SI)(AX*4), X3
	VADDSS   (DX)(AX*4), X3, X3
	MOVL     AX, (DI)(BX*4)
	INCQ     AX
	VUCOMISS X3, X0
	JCS      by1
	INCQ     BX
	JMP      by1

done:
	VZEROUPPER
	MOVQ BX, ret+80(FP)
	RET
