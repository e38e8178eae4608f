package quirk

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestLongSums(t *testing.T) {
	const loop = "goto head\nhead:\ni i64 = phi entry:sum head:next\nnext i64 = add i 1\ngoto head"
	for _, c := range []struct {
		name       string
		terms      int
		from, rest string // where the terms are loaded from, and what follows their sum
		hidden     []int  // the sums of so many terms
	}{
		{"short, before a loop", maxVisibleTerms, "0", loop, nil},
		{"long, before a loop", 3 * maxVisibleTerms, "globalid0", loop, []int{3 * maxVisibleTerms}},
		{"long, of what a loop computes", 3 * maxVisibleTerms, "i", "next i64 = add i sum\ngoto head", nil},
		{"long, and each item's own", 3 * maxVisibleTerms, "globalid0", "store &a 0 sum", nil},
		{"long, and the same for all items", 3 * maxVisibleTerms, "0", "store &a sum 0", []int{maxVisibleTerms + 1, 2*maxVisibleTerms + 1}},
	} {
		label := func(n int) string {
			if n == c.terms {
				return "sum"
			}
			return fmt.Sprint("sum", n)
		}
		var text strings.Builder
		if text.WriteString("global a elem=8\nentry:\n"); c.from == "i" {
			text.WriteString("goto head\nhead:\ni i64 = phi entry:0 head:next\n")
		}
		fmt.Fprintf(&text, "sum1 i64 = load &a %s\n", c.from)
		for n := 2; n <= c.terms; n++ {
			fmt.Fprintf(&text, "x%d i64 = load &a %s\n%s i64 = add %s x%[1]d\n", n, c.from, label(n), label(n-1))
		}
		f := irtest.Parse(t, text.String()+c.rest)
		long := LongSums(f.Func)
		var hidden []int
		for n := 1; n <= c.terms; n++ {
			if long[f.Value(label(n))] {
				hidden = append(hidden, n)
			}
		}
		if !slices.Equal(hidden, c.hidden) {
			t.Errorf("%s: the sums of %v terms are hidden, want %v", c.name, hidden, c.hidden)
		}
	}
}
