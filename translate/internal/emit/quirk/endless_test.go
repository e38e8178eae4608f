package quirk

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestALoopBesideBarriersKeepsAnExit(t *testing.T) {
	for _, c := range []struct {
		before, test, step, body string
		hidden                   bool
	}{
		{},
		{step: "items"},
		{test: "lt n i", step: "-1"},
		{step: "n", hidden: true},
		{step: "-1", hidden: true},
		{test: "lt n 0", hidden: true},
		{test: "le i n", hidden: true},
		{step: "2", hidden: true},
		{test: "le i 9", step: "2"},
		{test: "le i 9223372036854775807", hidden: true},
		{test: "lt n wide", step: "-1", hidden: true},
		{step: "n", before: "store &a 0 n"},
		{step: "n", body: "barrier\n"},
	} {
		f := irtest.Parse(t, fmt.Sprintf("global a elem=8\ninput n i64\ninput items i64 group\nentry:\n%s\ngoto head\n"+
			"head:\ni i64 = phi entry:0 body:next\nlow u32 = convert i\nwide i64 = convert low\nmore bool = %s\nif more goto body else done\n"+
			"body:\n%snext i64 = add i %s\ngoto head\ndone:\nstore &a 8 i",
			cmp.Or(c.before, "barrier"), cmp.Or(c.test, "lt i n"), c.body, cmp.Or(c.step, "1")))
		if got := EndableBranches(f.Func)[f.Value("more").Block]; got != c.hidden {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
