package alias_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func names(set alias.Set) string {
	list := []string{"names"}
	for _, o := range set {
		list = append(list, o.Name)
	}
	return strings.Join(list, " ")
}

// A comment gives the objects that the value on its line may name.
func TestSets(t *testing.T) {
	irtest.Run(t, "testdata/sets.txtar", func(t *testing.T, c *irtest.Case) {
		sets, checked := alias.Analyze(c.Func), 0
		for v := range c.Values() {
			if want := c.Comment(v); want != "" {
				if checked++; names(sets.Of(v)) != want {
					t.Errorf("%s %s, and the comment says that it %s", v.Definition(), names(sets.Of(v)), want)
				}
			}
		}
		if checked == 0 {
			t.Error("the case has no comment")
		}
	})
}

func TestLaterValuesAreUnknown(t *testing.T) {
	c := irtest.Parse(t, "private a elem=8 count=1\nr ref = select true &a nil")
	if got := names(alias.Analyze(c.Func).Of(c.Duplicate(c.Value("r")))); got != "names unknown" {
		t.Errorf("a value made after the analysis %s", got)
	}
}

func TestOffsetsJoin(t *testing.T) {
	has := func(o ir.Offsets, n int64) bool { return o.Meets(ir.Offsets{At: n}) }
	var all []ir.Offsets
	for step := range int64(13) {
		for at := int64(-6); at <= 12; at++ {
			all = append(all, ir.Offsets{At: at, Step: step})
		}
	}
	for _, o := range all {
		for _, p := range all {
			joined := o.Join(p)
			for _, n := range []int64{o.At, o.At + o.Step, o.At - 3*o.Step, p.At, p.At + p.Step} {
				if !has(joined, n) {
					t.Fatalf("%v joined with %v is %v, which lacks %d", o, p, joined, n)
				}
			}
		}
	}
}
