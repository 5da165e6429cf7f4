#include "textflag.h"

// Go's assembler lacks these instructions for vectors of float64. Their operands
// are register numbers, the destination last.
#define DOUBLES(op, m, n, d) WORD $(op | (m<<16) | (n<<5) | d)
#define FADD(m, n, d) DOUBLES(0x4E60D400, m, n, d)
#define FMIN(m, n, d) DOUBLES(0x4EE0F400, m, n, d)
#define FCMGT(m, n, d) DOUBLES(0x6EE0E400, m, n, d)

// LOWER lowers distance to via plus the length in V8.
#define LOWER(via, distance) FADD(8, via, 9); FMIN(9, distance, distance)

// func relaxSIMD(distance, via []float64, length float64)
TEXT ·relaxSIMD(SB), NOSPLIT, $0-56
	MOVD distance_base+0(FP), R0
	MOVD distance_len+8(FP), R2
	MOVD via_base+24(FP), R1
	MOVD length+48(FP), R3
	VDUP R3, V8.D2
	CBZ  R2, done

loop:
	VLD1.P 64(R1), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1   (R0), [V4.D2, V5.D2, V6.D2, V7.D2]
	LOWER(0, 4); LOWER(1, 5); LOWER(2, 6); LOWER(3, 7)
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	SUB    $8, R2
	CBNZ   R2, loop

done:
	RET

// PAIR is LOWER that also sets in V11 the lanes that improved.
#define PAIR(via, distance) \
	FADD(8, via, 9); FCMGT(9, distance, 10); FMIN(9, distance, distance); VORR V10.B16, V11.B16, V11.B16

// HALF relaxes the next eight lanes of the vertex at R6.
#define HALF(a, b, c, d) \
	VLD1 (R6), [V16.D2, V17.D2, V18.D2, V19.D2]; \
	PAIR(a, 16); PAIR(b, 17); PAIR(c, 18); PAIR(d, 19); \
	VST1.P [V16.D2, V17.D2, V18.D2, V19.D2], 64(R6)

// func relaxEdgesSIMD(distance []float64, v int32, to []int32, length []float64, improved []int32) int
TEXT ·relaxEdgesSIMD(SB), NOSPLIT, $0-112
	MOVD   distance_base+0(FP), R0
	MOVW   v+24(FP), R6
	MOVD   to_base+32(FP), R1
	MOVD   to_len+40(FP), R2
	MOVD   length_base+56(FP), R3
	MOVD   improved_base+80(FP), R4
	ADD    R6<<7, R0, R6                        // 16 lanes of 8 bytes
	VLD1.P 64(R6), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1   (R6), [V4.D2, V5.D2, V6.D2, V7.D2]
	MOVD   ZR, R5                               // count
	CBZ    R2, done

loop:
	MOVW.P  4(R1), R6
	MOVW    R6, (R4)(R5<<2)
	ADD     R6<<7, R0, R6
	VLD1R.P 8(R3), [V8.D2]
	VEOR    V11.B16, V11.B16, V11.B16
	HALF(0, 1, 2, 3)
	HALF(4, 5, 6, 7)
	VMOV    V11.D[0], R6
	VMOV    V11.D[1], R7
	ORR     R7, R6
	SUB     R6, R5                    // all ones is −1
	SUB     $1, R2
	CBNZ    R2, loop

done:
	MOVD R5, ret+104(FP)
	RET
