package quirk

import (
	"fmt"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestAnExitIsHiddenIfMesaCouldCountItBesideAnother(t *testing.T) {
	for _, c := range []struct {
		bound, ways string
		hidden      bool
	}{
		{"90", "done else latch", true},
		{"capped", "done else latch", true},
		{"n", "done else latch", false},
		{"90", "skip else latch", false},
	} {
		skip := ""
		if c.ways != "done else latch" {
			skip = "skip:\ngoto latch\n"
		}
		f := irtest.Parse(t, fmt.Sprintf("global a elem=8\nentry:\nn i64 = load &a 0\ncapped i64 = min n 9\ngoto head\n"+
			"head:\ni i64 = phi entry:0 latch:next\nmore bool = lt i %s\nif more goto body else done\n"+
			"body:\nx i64 = load &a 8\nfound bool = eq x n\nif found goto %s\n%slatch:\nnext i64 = add i 1\ngoto head\n"+
			"done:\nstore &a 8 i", c.bound, c.ways, skip))
		if exits := CountableExits(f.Func); exits[f.Value("more")] != c.hidden || exits[f.Value("found")] {
			t.Errorf("%+v: got %v", c, exits)
		}
	}
}
