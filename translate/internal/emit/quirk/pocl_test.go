package quirk

import (
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

func TestABarrierNeedsAGapBeforeItemsPart(t *testing.T) {
	branch := func(on string) string {
		return "\ty bool = lt " + on + " 3\n\tif y goto then else done\nthen:\n\tstore &a 4 1:i32\n\tgoto done\ndone:\n"
	}
	const later = "\tgoto next\nnext:\n"
	for after, want := range map[string]bool{
		branch("groupid0"):                                  true,
		later + branch("localid0"):                          true,
		later + branch("groupid0"):                          false,
		later + "\tstore &a 0 1:i32\n" + branch("localid0"): false,
		later + "\tbarrier\n" + branch("localid0"):          false,
		"": false,
	} {
		f, err := ir.Parse("global a elem=4\nentry:\n\tbarrier\n" + after)
		if err != nil {
			t.Fatal(err)
		}
		if got := BarriersWithGaps(f.Func)[f.Blocks[0].Values[0]]; got != want {
			t.Errorf("got %t before\n%s", got, after)
		}
	}
}
