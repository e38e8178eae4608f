package lower_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/lower"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// Each case of a dynamic call makes another closure for it.
func TestClosuresThatMakeClosuresComeToAnEnd(t *testing.T) {
	for name, text := range map[string]string{
		"in a routine": `
func each(s []int, visit func(int)) {
	if len(s) > 0 {
		visit(s[0])
		each(s[1:], visit)
	}
}

func descend(s []int) { each(s, func(i int) { descend(s[i:]) }) }

func k(it kernel.Item, s []int) { descend(s) }`,
		"in a loop": `
type state func() state

func from(s []int) state { return func() state { return from(s[s[0]:]) } }

func k(it kernel.Item, s []int) {
	for next := from(s); ; {
		next = next()
	}
}`,
	} {
		t.Run(name, func(t *testing.T) { comesToAnEnd(t, text) })
	}
}

func comesToAnEnd(t *testing.T, text string) {
	const enough = 30
	c := config(t, text, lower.NewHints())
	l := lower.Start(c)
	for range enough {
		if pass.Tidy(l.Func); l.Reconsider() {
			l = lower.Start(c)
		} else if !l.Expand() {
			return
		}
	}
	t.Errorf("code is still pending after %d rounds", enough)
}

func TestALargeKernelNamesItsLargestFunctions(t *testing.T) {
	var text, calls strings.Builder
	for _, n := range []int{3, 7, 1, 5, 2, 6, 4} {
		fmt.Fprintf(&text, "func f%d(s []int) {\n%s}\n", n, strings.Repeat("s[s[0]]++\n", 10*n))
		fmt.Fprintf(&calls, "f%d(s)\n", n)
	}
	why := whole(t, text.String()+"func k(it kernel.Item, s []int) {\n"+calls.String()+"}", lower.NewHints()).TooLarge()
	var named []string
	for _, part := range strings.Split(why, ".f")[1:] {
		named = append(named, part[:1])
	}
	if strings.Join(named, " ") != "7 6 5 4 3" {
		t.Errorf("the reason should name f7 to f3: %s", why)
	}
}

// Each dynamic call gets a case for each closure.
func TestARoundStopsSoonAfterTheLimit(t *testing.T) {
	const closures, calls = 100, 1000
	text := "func k(it kernel.Item, s []int) {\nn := 0\nall := [...]func(){\n" + strings.Repeat("func() { n++ },\n", closures) + "}\n" +
		"f := all[s[0]]\n" + strings.Repeat("f()\n", calls) + "s[0] = n\n}"
	l := start(t, text, lower.NewHints())
	pass.Tidy(l.Func)
	if l.Expand(); l.NumValues() < lower.MaxSize || l.NumValues() > 5*lower.MaxSize/2 {
		t.Errorf("one round takes the kernel to %d values", l.NumValues())
	}
}
