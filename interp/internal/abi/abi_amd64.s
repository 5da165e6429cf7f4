#include "textflag.h"
#include "stubs.h"

// A stub touches only the closure register, so every argument reaches the target.
#define STUB(i) PCALIGN $16; MOVQ ·stubTargets+(8*(i))(SB), DX; MOVQ (DX), DX; JMP (DX)

TEXT stubs<>(SB), NOSPLIT|NOFRAME, $0-0
	ALL_STUBS

TEXT ·firstStub(SB), NOSPLIT, $0-8
	LEAQ stubs<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·Current(SB), NOSPLIT, $0-8
	MOVQ TLS, AX
	MOVQ 0(AX)(TLS*1), AX
	MOVQ AX, ret+0(FP)
	RET
