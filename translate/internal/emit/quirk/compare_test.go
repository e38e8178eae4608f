package quirk

import (
	"fmt"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestACounterIsOpaqueUnlessItApproachesItsBound(t *testing.T) {
	const stay, leave = "body else done", "done else body"
	for _, c := range []struct {
		typ, step, test, ways string
		opaque                bool
	}{
		{"i64", "add i 1", "lt i n", stay, false},
		{"i64", "add i 4", "le i n", stay, false},
		{"i64", "add i -1", "lt n i", stay, false},
		{"i64", "add i 1", "le n i", leave, false},
		{"i64", "add i -1", "lt i 0", leave, false},
		{"i64", "add i -1", "lt i n", stay, true},
		{"i64", "add i -1", "lt i 5", stay, true},
		{"i64", "add i 1", "le n i", stay, true},
		{"i64", "add i -1", "le n i", leave, true},
		{"i64", "add i n", "lt i n", stay, true},
		{"u8", "add i 255", "lt i n", stay, true},
	} {
		f := irtest.Parse(t, fmt.Sprintf("global a elem=8\nentry:\nn %[1]s = load &a 0\ngoto head\nhead:\ni %[1]s = phi entry:n body:next\n"+
			"more bool = %[3]s\nif more goto %[4]s\nbody:\nnext %[1]s = %[2]s\ngoto head\ndone:\nstore &a 8 i", c.typ, c.step, c.test, c.ways))
		opaque := OpaqueOperands(f.Func)
		if opaque[Operand{f.Value("more"), f.Value("i")}] != c.opaque || opaque[Operand{f.Value("more"), f.Value("n")}] {
			t.Errorf("%+v: got %v", c, opaque)
		}
	}
}

func TestAZeroThatAFloatIsComparedWithIsOpaque(t *testing.T) {
	for test, want := range map[string][2]bool{
		"lt x 0": {false, true}, "le 0:f32 x": {true, false}, "lt x least": {false, true}, "lt x 1": {}, "lt x other": {}, "eq x 0": {},
	} {
		f := irtest.Parse(t, "global a elem=4\nx f32 = load &a 0\nsome bool = lt x 7\nleast f32 = select some x 0\nother f32 = select some x 1\n"+
			"less bool = "+test+"\nchosen f32 = select less x least\nstore &a 0 chosen")
		v, opaque := f.Value("less"), OpaqueOperands(f.Func)
		if got := [2]bool{opaque[Operand{v, v.Args[0]}], opaque[Operand{v, v.Args[1]}]}; got != want {
			t.Errorf("%s: got %v, want %v", test, got, want)
		}
	}
}
