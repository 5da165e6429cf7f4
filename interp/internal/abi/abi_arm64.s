#include "textflag.h"
#include "stubs.h"

// A stub touches only the closure and scratch registers, so every argument reaches the target.
#define STUB(i) PCALIGN $32; MOVD ·stubTargets+(8*(i))(SB), R26; MOVD (R26), R26; MOVD (R26), R16; JMP (R16)

TEXT stubs<>(SB), NOSPLIT|NOFRAME, $0-0
	ALL_STUBS

TEXT ·firstStub(SB), NOSPLIT, $0-8
	MOVD $stubs<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·Current(SB), NOSPLIT, $0-8
	MOVD g, ret+0(FP)
	RET
