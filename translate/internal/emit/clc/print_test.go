package clc_test

import (
	"go/token"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/test/tool"
	"github.com/gokernel/gokernel/translate/internal/emit/clc"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// printed returns the C of a function, with its helpers. Its arguments are written if it writes them.
func printed(c *irtest.Case, disjoint bool) string {
	k := &clc.Kernel{
		Kernel: &format.Kernel{Name: "test"}, Symbol: "k",
		Place: func(pos token.Pos) (string, int) { return "test.go", int(pos) },
	}
	k.Nodes = []format.Node{{Direct: true, Copied: true}}
	arguments, used := []*ir.Object{{Space: ir.Global}}, map[*ir.Object]bool{}
	for _, o := range c.Objects {
		if used[o] = true; o.Space == ir.Global {
			k.Nodes, arguments = append(k.Nodes, format.Node{Name: o.Name, Direct: true}), append(arguments, o)
		}
	}
	k.Number(c.Func, arguments, used)
	for v := range c.Values() {
		if !v.Writes() {
			continue
		}
		for _, o := range v.Args[0].Targets {
			if o.Space == ir.Global {
				k.Nodes[k.Numbers[o]-1].Written = true
			}
		}
	}
	k.Print(&clc.Variant{Variant: format.Variant{Name: "only"}, Func: c.Func, Restrict: disjoint})
	var text strings.Builder
	for _, s := range k.Sections {
		text.WriteString(s.Code)
	}
	return text.String()
}

var expectation = regexp.MustCompile(`(?m)^// (disjoint )?(has|lacks): (.*)$`)

// A function's comments are patterns that its C has or lacks. With "disjoint", the arguments are known not to overlap.
// All of the C must pass clang, with its warnings about types as errors.
func TestPrint(t *testing.T) {
	irtest.Run(t, "testdata/print.txtar", func(t *testing.T, c *irtest.Case) {
		texts := map[string]string{"": printed(irtest.Parse(t, c.Text), false), "disjoint ": printed(irtest.Parse(t, c.Text), true)}
		wants := expectation.FindAllStringSubmatch(c.Text, -1)
		if wants == nil {
			t.Fatal("the case expects nothing")
		}
		for _, w := range wants {
			if regexp.MustCompile(w[3]).MatchString(texts[w[1]]) != (w[2] == "has") {
				t.Errorf("want %s in\n%s", w[0], texts[w[1]])
			}
		}
		tool.Need(t, "clang")
		clang := exec.CommandContext(t.Context(), tool.Clang(), "-fsyntax-only", "-x", "cl", "-cl-std=CL1.2", "-Werror", "-")
		clang.Stdin = strings.NewReader(texts[""])
		if out, err := clang.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s\n%s", err, out, texts[""])
		}
	})
}
