package main

import "fmt"

// neonTile keeps 4×6 sums in V0 to V23, a row of b in V24 to V29, and elements
// of a in V30 and V31. Each lane of the width is two registers.
//
//	R0 depth left    R1 to R4 the rows of a    R5 one step along a
//	R6 b             R7, R8 c and one row of it
func neonTile(out *listing, e element, width int) {
	const rows, panel = 4, widths * 32
	shape := map[int]string{8: "D2", 4: "S4"}[e.size]
	v := func(n int) string { return fmt.Sprintf("V%d.%s", n, shape) }
	sum := func(i, j int) string { return v(i*2*widths + j) }
	zero := func(n int) { out.op("VEOR V%[1]d.B16, V%[1]d.B16, V%[1]d.B16", n) }

	for _, load := range [][2]string{{"depth", "R0"}, {"a", "R1"}, {"aRow", "R9"}, {"aDepth", "R5"}, {"b", "R6"}, {"c", "R7"}, {"cRow", "R8"}} {
		out.op("MOVD %s, %s", e.argument(load[0]), load[1])
	}
	for _, r := range []string{"R5", "R8", "R9"} {
		out.op("LSL $%d, %s", e.log2, r)
	}
	for i := range rows {
		if i > 0 {
			out.op("ADD R9, R%d, R%d", i, i+1)
		}
		for j := range 2 * width {
			zero(i*2*widths + j)
		}
	}

	out.label("step")
	for j := range width {
		out.op("FLDPQ %d(R6), (F%d, F%d)", 32*j, 24+2*j, 25+2*j)
	}
	for i := range rows {
		out.op("VLD1R.P (R%d)(R5), [%s]", i+1, v(30+i%2))
		for j := range 2 * width {
			out.op("VFMLA %s, %s, %s", v(24+j), v(30+i%2), sum(i, j))
		}
	}
	out.op("ADD $%d, R6", panel)
	out.op("SUBS $1, R0")
	out.op("BNE step")

	move := map[int]string{8: "MOVD", 4: "MOVWU"}[e.size]
	out.op("%s %s, R9", move, e.argument("alpha"))
	out.op("%s %s, R10", move, e.argument("beta"))
	out.op("VDUP R9, %s", v(30))
	out.op("VDUP R10, %s", v(31))
	out.op("LSL $%d, R10 // drops the sign", 65-8*e.size)
	out.op("CBZ R10, overwrite")
	for _, accumulate := range []bool{true, false} {
		if !accumulate {
			out.label("overwrite")
		}
		for i := range rows {
			for j := range width {
				if accumulate {
					out.op("FLDPQ %d(R7), (F26, F27)", 32*j)
				}
				for half := range 2 {
					zero(24 + half) // the assembler has no vector product without a sum
					out.op("VFMLA %s, %s, %s", v(30), sum(i, 2*j+half), v(24+half))
					if accumulate {
						out.op("VFMLA %s, %s, %s", v(31), v(26+half), v(24+half))
					}
				}
				out.op("FSTPQ (F24, F25), %d(R7)", 32*j)
			}
			out.op("ADD R8, R7")
		}
		out.op("RET")
	}
}
