package main

import "fmt"

// x86 describes a family of vector registers. A tile keeps rows×3 sums in
// them, then a row of b, then the element of a that multiplies it.
type x86 struct {
	prefix, clear string
	bytes, rows   int
	unroll        int // steps of depth in one turn of the main loop
}

var (
	avx512 = x86{prefix: "Z", clear: "VPXORQ", bytes: 64, rows: 8, unroll: 2}
	avx2   = x86{prefix: "Y", clear: "VXORPS", bytes: 32, rows: 4, unroll: 4}
)

func (x x86) sum(i, j int) string { return fmt.Sprint(x.prefix, i*widths+j) }
func (x x86) spare(j int) string  { return x.sum(x.rows, j) }

// The general registers of a tile:
//
//	CX depth left    SI, R10 rows 0 and 4 of a    R8, R9 one and three rows of a
//	DI b             R11 one step along a         DX, R13 c and one row of it
//	AX ahead         BX, R14, R12 its At, RowEnd and Step
func (x x86) tile(out *listing, e element, width int) {
	for _, load := range [][2]string{
		{"depth", "CX"}, {"a", "SI"}, {"aRow", "R8"}, {"aDepth", "R11"}, {"b", "DI"},
		{"c", "DX"}, {"cRow", "R13"},
	} {
		out.op("MOVQ %s, %s", e.argument(load[0]), load[1])
	}
	for _, r := range []string{"R8", "R11", "R13"} {
		out.op("SHLQ $%d, %s", e.log2, r)
	}
	out.op("LEAQ (R8)(R8*2), R9")
	out.op("LEAQ (SI)(R8*4), R10")
	out.op("MOVQ DX, AX")
	for i := range x.rows {
		for j := range width {
			out.op("%s %[2]s, %[2]s, %[2]s", x.clear, x.sum(i, j))
		}
		for offset := 0; offset < width*x.bytes; offset += 64 {
			out.op("PREFETCHT0 %d(AX)", offset)
		}
		out.op("PREFETCHT0 %d(AX)", width*x.bytes-1)
		out.op("ADDQ R13, AX")
	}

	out.op("MOVQ %s, AX", e.argument("ahead"))
	out.op("MOVQ Prefetch_At(AX), BX")
	out.op("MOVQ Prefetch_RowEnd(AX), R14")
	out.op("MOVQ Prefetch_Step(AX), R12")

	out.op("SUBQ $%d, CX", x.unroll)
	out.op("JLT rest")
	out.op("PCALIGN $32")
	out.label("turn")
	x.steps(out, e, width, x.unroll)
	out.op("CMPQ BX, R14")
	out.op("JCC nextRow")
	out.label("fetching")
	out.op("SUBQ $%d, CX", x.unroll)
	out.op("JGE turn")
	out.label("rest")
	out.op("ADDQ $%d, CX", x.unroll)
	out.op("JZ finish")
	out.label("step")
	x.steps(out, e, width, 1)
	out.op("DECQ CX")
	out.op("JNZ step")
	out.label("finish")
	out.op("MOVQ BX, Prefetch_At(AX)")
	out.op("MOVQ R14, Prefetch_RowEnd(AX)")
	x.store(out, e, width)

	out.label("nextRow")
	out.op("ADDQ Prefetch_Stride(AX), R14")
	out.op("MOVQ R14, BX")
	out.op("SUBQ Prefetch_Row(AX), BX")
	out.op("JMP fetching")
}

// steps adds n steps of depth to the sums.
func (x x86) steps(out *listing, e element, width, n int) {
	const fetchAhead = 512 // bytes of b
	panel := widths * x.bytes
	for offset := 0; offset < n*panel; offset += 64 {
		if n > 1 && width == widths {
			out.op("PREFETCHT0 %d(DI)", fetchAhead+offset)
		}
	}
	for step := range n {
		if step*x.rows%8 == 0 { // once for each cache line of a
			out.op("PREFETCHT1 (BX)")
			out.op("LEAQ (BX)(R12*%d), BX", min(n, 8/x.rows))
		}
		for j := range width {
			out.op("VMOVUPS %d(DI), %s", step*panel+j*x.bytes, x.spare(j))
		}
		for i := range x.rows {
			row := []string{"(SI)", "(R10)"}[i/4] + []string{"", "(R8*1)", "(R8*2)", "(R9*1)"}[i%4]
			out.op("VBROADCASTS%c %s, %s", e.name[0], row, x.spare(widths))
			for j := range width {
				out.op("VFMADD231P%c %s, %s, %s", e.name[0], x.spare(j), x.spare(widths), x.sum(i, j))
			}
		}
		out.op("ADDQ R11, SI")
		if x.rows > 4 {
			out.op("ADDQ R11, R10")
		}
	}
	out.op("ADDQ $%d, DI", n*panel)
}

// store writes alpha·sums + beta·c to c, and returns.
func (x x86) store(out *listing, e element, width int) {
	alpha, beta := x.spare(0), x.spare(1)
	out.op("VBROADCASTS%c %s, %s", e.name[0], e.argument("alpha"), alpha)
	out.op("VBROADCASTS%c %s, %s", e.name[0], e.argument("beta"), beta)
	word := map[int]string{8: "Q", 4: "L"}[e.size]
	out.op("MOV%s %s, AX", word, e.argument("beta"))
	out.op("ADD%s AX, AX // drops the sign", word)
	out.op("JZ overwrite")
	for _, accumulate := range []bool{true, false} {
		if !accumulate {
			out.label("overwrite")
		}
		for i := range x.rows {
			for j := range width {
				out.op("VMULP%c %s, %[3]s, %[3]s", e.name[0], alpha, x.sum(i, j))
				if accumulate {
					out.op("VFMADD231P%c %d(DX), %s, %s", e.name[0], j*x.bytes, beta, x.sum(i, j))
				}
				out.op("VMOVUPS %s, %d(DX)", x.sum(i, j), j*x.bytes)
			}
			out.op("ADDQ R13, DX")
		}
		out.op("VZEROUPPER")
		out.op("RET")
	}
}
