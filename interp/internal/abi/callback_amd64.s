#include "textflag.h"
#include "funcdata.h"

// Both are entered as closures are: DX is the Callback, and the arguments are in registers.

TEXT forward<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ 16(DX), DX
	JMP  (DX)

// The frame has room for receive's two arguments, and then the Registers.
#define EACH_REGISTER(INT, FLOAT) \
	INT(AX, 16); INT(BX, 24); INT(CX, 32); INT(DI, 40); INT(SI, 48); INT(R8, 56); INT(R9, 64); INT(R10, 72); INT(R11, 80); \
	FLOAT(X0, 88); FLOAT(X1, 96); FLOAT(X2, 104); FLOAT(X3, 112); FLOAT(X4, 120); FLOAT(X5, 128); FLOAT(X6, 136); FLOAT(X7, 144)
#define SAVE(r, at) MOVQ r, at(SP)
#define RESTORE(r, at) MOVQ at(SP), r

TEXT spill<>(SB), NOSPLIT, $152-0
	NO_LOCAL_POINTERS
	EACH_REGISTER(SAVE, SAVE)
	MOVQ DX, AX
	LEAQ 16(SP), BX
	MOVQ ·receiveValue(SB), DX
	CALL (DX)
	EACH_REGISTER(RESTORE, RESTORE)
	RET

TEXT ·callbackCodes(SB), NOSPLIT, $0-16
	LEAQ forward<>(SB), AX
	MOVQ AX, forward+0(FP)
	LEAQ spill<>(SB), AX
	MOVQ AX, receive+8(FP)
	RET
