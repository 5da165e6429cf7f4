#include "textflag.h"

// func relaxSIMD(distance, via []float64, length float64)
TEXT ·relaxSIMD(SB), NOSPLIT, $0-56
	MOVQ         distance_base+0(FP), DI
	MOVQ         distance_len+8(FP), CX
	MOVQ         via_base+24(FP), SI
	VBROADCASTSD length+48(FP), Y0
	XORQ         AX, AX
	JMP          test

loop:
	VADDPD  (SI)(AX*8), Y0, Y1
	VADDPD  32(SI)(AX*8), Y0, Y2
	VMINPD  (DI)(AX*8), Y1, Y1
	VMINPD  32(DI)(AX*8), Y2, Y2
	VMOVUPD Y1, (DI)(AX*8)
	VMOVUPD Y2, 32(DI)(AX*8)
	ADDQ    $8, AX

test:
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET

// QUARTER relaxes four lanes of the vertex at DX by the length in Y4, and sets
// closer in the lanes that improved.
#define QUARTER(offset, from, closer) \
	VADDPD  from, Y4, Y5;       \
	VMOVUPD offset(DX), Y6;     \
	VCMPPD  $1, Y6, Y5, closer; \
	VMINPD  Y6, Y5, Y5;         \
	VMOVUPD Y5, offset(DX)

// func relaxEdgesSIMD(distance []float64, v int32, to []int32, length []float64, improved []int32) int
TEXT ·relaxEdgesSIMD(SB), NOSPLIT, $0-112
	MOVQ    distance_base+0(FP), DI
	MOVLQSX v+24(FP), DX
	MOVQ    to_base+32(FP), SI
	MOVQ    to_len+40(FP), CX
	MOVQ    length_base+56(FP), R8
	MOVQ    improved_base+80(FP), R9
	SHLQ    $7, DX                   // 16 lanes of 8 bytes
	VMOVUPD (DI)(DX*1), Y0
	VMOVUPD 32(DI)(DX*1), Y1
	VMOVUPD 64(DI)(DX*1), Y2
	VMOVUPD 96(DI)(DX*1), Y3
	XORQ    AX, AX                   // edge
	XORQ    BX, BX                   // count
	JMP     test

loop:
	MOVLQSX      (SI)(AX*4), DX
	MOVL         DX, (R9)(BX*4)
	SHLQ         $7, DX
	ADDQ         DI, DX
	VBROADCASTSD (R8)(AX*8), Y4
	QUARTER(0, Y0, Y7)
	QUARTER(32, Y1, Y8)
	QUARTER(64, Y2, Y9)
	QUARTER(96, Y3, Y10)
	VORPD        Y8, Y7, Y7
	VORPD        Y10, Y9, Y9
	VORPD        Y9, Y7, Y7
	VMOVMSKPD    Y7, DX
	NEGL         DX                  // sets the carry if any lane improved
	ADCQ         $0, BX
	INCQ         AX

test:
	CMPQ AX, CX
	JLT  loop
	MOVQ BX, ret+104(FP)
	VZEROUPPER
	RET
