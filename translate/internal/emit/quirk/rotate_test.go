package quirk

import (
	"fmt"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestShiftsThatCouldPairAreHidden(t *testing.T) {
	for _, c := range []struct {
		typ, left, right, join string
		hidden                 bool
	}{
		{"i64", "shl x 44", "shr x 20", "add", true},
		{"u64", "shl x 44", "shr x 20", "sub", true},
		{"u64", "mul x 4", "shr x 62", "sub", true},
		{"i64", "mul x -4", "shr x 62", "add", true},
		{"i64", "mul x -9223372036854775808", "shr x 1", "add", true},
		{"i64", "add x x", "shr x 63", "add", true},
		{"i64", "shl x n", "shr x 20", "add", true},
		{"i64", "shl x 44", "shr x n", "add", true},
		{"i64", "shl x 44", "shr part 17", "add", true},
		{"i64", "shl x 44", "shr x 21", "add", false},
		{"i64", "mul x 12", "shr x 62", "add", false},
		{"i64", "shl 1 n", "shr x 20", "add", false},
		{"u64", "shl x 44", "shr x 20", "or", false},
		{"i32", "shl x 12", "shr x 20", "add", false},
	} {
		f := irtest.Parse(t, fmt.Sprintf("global a elem=8\nx %[1]s = load &a 0\nn %[1]s = load &a 8\npart %[1]s = shr x 3\nleft %[1]s = %[2]s\n"+
			"right %[1]s = %[3]s\nboth %[1]s = %[4]s left right\nstore &a 0 both", c.typ, c.left, c.right, c.join))
		if got := NearRotations(f.Func)[f.Value("right")]; got != c.hidden {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
