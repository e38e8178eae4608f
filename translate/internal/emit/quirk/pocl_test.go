package quirk

import (
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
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

func TestTheZeroOfAClampIsUnknownBesideAConversion(t *testing.T) {
	for _, c := range []struct {
		test, to string
		want     [2]bool
	}{
		{"lt x 0", "f64", [2]bool{false, true}},
		{"lt 0:f32 x", "f64", [2]bool{true, false}},
		{"lt x 1", "f64", [2]bool{}},
		{"le x 0", "f64", [2]bool{false, true}},
		{"eq x 0", "f64", [2]bool{}},
		{"lt x 0", "i64", [2]bool{}},
	} {
		f := irtest.Parse(t, "global a elem=8\nx f32 = load &a 0\nless bool = "+c.test+"\nwide "+c.to+" = convert x\n"+
			"chosen "+c.to+" = select less 0 wide\nstore &a 0 chosen")
		v, zeros := f.Value("less"), ClampZeros(f.Func)
		if got := [2]bool{zeros[Operand{v, v.Args[0]}], zeros[Operand{v, v.Args[1]}]}; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
