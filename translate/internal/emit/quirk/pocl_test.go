package quirk

import (
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

func TestOnlyAWriteOrTheEndSparesABarrierItsGap(t *testing.T) {
	const rest = "next:\n\tx i32 = load &a 0\n\tstore &a 4 x\n"
	for after, want := range map[string]bool{
		"\tgoto next\n" + rest: true,
		"\ty bool = load &a 8\n\tif y goto next else done\n" + rest + "\tgoto done\ndone:\n": true,
		"\tstore &a 0 1:i32\n\tgoto next\n" + rest:                                           false,
		"": false,
	} {
		f, err := ir.Parse("global a elem=4\nentry:\n\tbarrier\n" + after)
		if err != nil {
			t.Fatal(err)
		}
		if got := NeedsGap(f.Blocks[0].Values[0]); got != want {
			t.Errorf("got %t before\n%s", got, after)
		}
	}
}
