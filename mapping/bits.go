package mapping

import "fmt"

// bitsRows covers math/bits, whose portable code looks up tables. The forms on uint call these.
func bitsRows() []Row {
	rows := []Row{
		standIn("Mul64", "func(uint64, uint64) (uint64, uint64)", "Mul64"),
		standIn("Reverse8", "func(uint8) uint8", "Reverse8"),
		standIn("Reverse16", "func(uint16) uint16", "Reverse16"),

		// These panic with errors that only the linker can name.
		standIn("Div32", "func(uint32, uint32, uint32) (uint32, uint32)", "Div32"),
		standIn("Div64", "func(uint64, uint64, uint64) (uint64, uint64)", "Div64"),
	}
	for width, c := range map[int64]string{8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"} {
		count := func(name, expression string) Row {
			return Row{
				Name:      fmt.Sprint(name, width),
				Signature: fmt.Sprintf("func(uint%d) int", width),
				C:         expression,
				Bounds:    [2]int64{0, width},
			}
		}
		rows = append(rows,
			count("LeadingZeros", fmt.Sprintf("(int)clz((%s)$0)", c)),
			count("Len", fmt.Sprintf("(%d - (int)clz((%s)$0))", width, c)),
			count("OnesCount", fmt.Sprintf("(int)popcount((%s)$0)", c)),
			count("TrailingZeros", fmt.Sprintf("(int)popcount((%s)(~$0 & ($0 - 1)))", c)), // OpenCL C 1.2 has no ctz
			Row{
				Name:      fmt.Sprint("RotateLeft", width),
				Signature: fmt.Sprintf("func(uint%d, int) uint%[1]d", width),
				C:         fmt.Sprintf("rotate((%s)$0, (%[1]s)($1 & %d))", c, width-1),
			},
		)
	}
	return in("math/bits", rows...)
}
