package survey_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// A case's first line lists the surveys that say yes, and the shape of its group.
func TestSurveys(t *testing.T) {
	irtest.Run(t, "testdata/survey.txtar", func(t *testing.T, c *irtest.Case) {
		got := []string{"//"}
		for _, s := range []struct {
			name string
			test func(*ir.Func) bool
		}{
			{"grouped", survey.SeesGroup}, {"loops", survey.LoopsOverArguments}, {"seeks", survey.Seeks},
			{"columns", func(f *ir.Func) bool { return survey.ByColumns(f, ir.Store) }},
		} {
			if s.test(c.Func) {
				got = append(got, s.name)
			}
		}
		got = append(got, fmt.Sprint(survey.GroupShape(c.Func)))
		if want, _, _ := strings.Cut(c.Text, "\n"); strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s", strings.Join(got, " "), want)
		}
	})
}

func TestNamedAndAccessed(t *testing.T) {
	c := irtest.Parse(t, `
global a elem=8
global b elem=8
global compared elem=8
global unused elem=8
constant table elem=8 data="\x00\x00\x00\x00\x00\x00\x00\x00" ref=0:text
constant text elem=1 data="x"
input c bool
	either ref = select c &a &b
	same bool = eq either &compared
	store either 0 same
	p ptr = load &table 0`)
	named, accessed := survey.Named(c.Func), survey.Accessed(c.Func)
	for _, o := range c.Objects {
		if named[o] != (o.Name != "unused") || accessed[o] != slices.Contains([]string{"a", "b", "table"}, o.Name) {
			t.Errorf("%s: named is %t, and accessed is %t", o.Name, named[o], accessed[o])
		}
	}
}

func TestCertainStores(t *testing.T) {
	c := irtest.Parse(t, `
global a elem=8
input c bool
	store &a 0 0 // certain
	if c goto then else loop
then:
	store &a 8 0
	goto loop
loop:
	check c
	store &a 16 0 // certain
	if c goto body else after
body:
	store &a 24 0
	goto loop
after:
	store &a 32 0 // certain
	if c goto early else last
early:
	return
last:
	store &a 40 0`)
	certain := survey.CertainStores(c.Func)
	for v := range c.Values() {
		if got := slices.Contains(certain, v); got != (c.Comment(v) == "certain") {
			t.Errorf("%s: certain is %t", v.Definition(), got)
		}
	}
}

func TestSteers(t *testing.T) {
	irtest.Run(t, "testdata/steers.txtar", func(t *testing.T, c *irtest.Case) {
		got, read := "//", c.Objects[:2]
		for _, o := range read {
			if survey.Steers(c.Func, o, func(o *ir.Object) bool { return !slices.Contains(read, o) }) {
				got += " " + o.Name
			}
		}
		if want, _, _ := strings.Cut(c.Text, "\n"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}
