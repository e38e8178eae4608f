package quirk

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestWideZerosAreHiddenBesideArithmetic(t *testing.T) {
	for typ, want := range map[string][]string{"i64": {"chosen", "sum"}, "u64": {"chosen", "sum"}, "f64": {"chosen", "sum"}, "i32": nil} {
		f := irtest.Parse(t, fmt.Sprintf(`global a elem=8
input n i64
entry:
	x %[1]s = load &a 0
	some bool = lt 0 n
	twice %[1]s = add x x
	chosen %[1]s = select some twice 0
	loaded %[1]s = select some x 0
	other %[1]s = select some loaded 1
	goto head
head:
	i i64 = phi entry:0 body:next
	sum %[1]s = phi entry:0 body:total
	more bool = lt i n
	if more goto body else done
body:
	total %[1]s = add sum chosen
	next i64 = add i 1
	goto head
done:
	store &a 8 sum
	store &a 16 other`, typ))
		hidden := HiddenZeros(f.Func)
		got := slices.DeleteFunc([]string{"chosen", "loaded", "other", "i", "sum"}, func(name string) bool {
			for o := range hidden {
				if o.Of == f.Value(name) {
					return false
				}
			}
			return true
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s: the zeros of %v are hidden, want those of %v", typ, got, want)
		}
	}
}
