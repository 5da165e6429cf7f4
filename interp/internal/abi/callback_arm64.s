#include "textflag.h"
#include "funcdata.h"

// Both are entered as closures are: R26 is the Callback, and the arguments are in registers.

TEXT forward<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD 16(R26), R26
	MOVD (R26), R16
	JMP  (R16)

// After the link register, the frame has room for receive's two arguments, and then the Registers.
#define EACH_REGISTER(INT, FLOAT) \
	INT(R0, 24); INT(R1, 32); INT(R2, 40); INT(R3, 48); INT(R4, 56); INT(R5, 64); INT(R6, 72); INT(R7, 80); INT(R8, 88); \
	FLOAT(F0, 96); FLOAT(F1, 104); FLOAT(F2, 112); FLOAT(F3, 120); FLOAT(F4, 128); FLOAT(F5, 136); FLOAT(F6, 144); FLOAT(F7, 152)
#define SAVE(r, at) MOVD r, at(RSP)
#define SAVE_FLOAT(r, at) FMOVD r, at(RSP)
#define RESTORE(r, at) MOVD at(RSP), r
#define RESTORE_FLOAT(r, at) FMOVD at(RSP), r

TEXT spill<>(SB), NOSPLIT, $152-0
	NO_LOCAL_POINTERS
	EACH_REGISTER(SAVE, SAVE_FLOAT)
	MOVD R26, R0
	ADD  $24, RSP, R1
	MOVD ·receiveValue(SB), R26
	MOVD (R26), R16
	CALL (R16)
	EACH_REGISTER(RESTORE, RESTORE_FLOAT)
	RET

TEXT ·callbackCodes(SB), NOSPLIT, $0-16
	MOVD $forward<>(SB), R0
	MOVD R0, forward+0(FP)
	MOVD $spill<>(SB), R0
	MOVD R0, receive+8(FP)
	RET
