package hostmem_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/front/source/sourcetest"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/lower"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/startup"
)

func freeze(t *testing.T, text string) (*ir.Func, *hostmem.Memory) {
	t.Helper()
	prog, spec := sourcetest.Kernel(t, text)
	l := lower.Start(lower.Config{
		Func: spec.Func, Pos: spec.Pos, Package: spec.Package, Module: prog.Module, Opaque: prog.Opaque, Hints: lower.NewHints(),
		Brought: lower.NewBrought(spec.Offer), Startup: startup.New(prog.SSA, startup.Config{}),
	})
	pass.Tidy(l.Func)
	pass.Settle(l.Func)
	pass.Tidy(l.Func)
	pass.RecordTargets(l.Func)
	m := l.Host.Freeze(l.Func)
	if err := m.Verify(l.Func); err != nil {
		t.Fatal(err)
	}
	return l.Func, m
}

// summary lists the nodes after the first, each with its flags and the nodes that it links to.
func summary(m *hostmem.Memory) string {
	var lines []string
	for _, n := range m.Nodes[1:] {
		line := n.Name
		for i, flag := range []bool{n.Direct, n.Copied, n.Read, n.Written, n.Headers} {
			if flag {
				line += " " + []string{"direct", "copied", "read", "written", "headers"}[i]
			}
		}
		for _, k := range n.Links {
			line += " ->" + m.Nodes[k.Node].Name
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestDescription(t *testing.T) {
	const types = "\ntype list struct{ next *list; n int }; type job struct{ dst, src []int }; var table [4]int"
	for _, c := range []struct{ kernel, want string }{
		{"a, b, unused []int) { a[0] = b[0] }", "a direct written; b direct read"},
		{"a, b []int) { a[0] += len(b) }", "a direct read written; b direct"},
		{"a, b []int) { a[0] = cap(b) - len(b) }", "a direct written; b direct"},
		{"a []int, rows [][]int) { a[0] = rows[it.X()][1] }", "a direct written; rows direct headers ->rows[]; rows[] read"},
		{"a []int) { a[0] = table[it.X()] }", "a direct written; table direct copied read"},
		{"a []int, l *list) { for ; l != nil; l = l.next { a[0] = l.n } }",
			"a direct written; l direct read headers ->l.next; l.next read headers ->l.next"},
		// A pointer that is chosen among elements still tells their fields apart.
		{"jobs []job) { j := &jobs[0]; if it.X() > 0 { j = &jobs[3] }; j.dst[0] = j.src[0] }",
			"jobs direct headers ->jobs[].dst ->jobs[].src; jobs[].dst written; jobs[].src read"},
	} {
		if _, m := freeze(t, "func k(it kernel.Item, "+c.kernel+types); summary(m) != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.kernel, summary(m), c.want)
		}
	}
}

func TestLiftingAfterTheFreezeChangesNoNode(t *testing.T) {
	f, m := freeze(t, `type row struct{ s []int }
		func k(it kernel.Item, out []int, a, b *row, n int) { p := a; if n > 0 { p = b }; out[0] = len(p.s) }`)
	before := summary(m)
	for _, b := range f.Blocks {
		if b.Cond != nil {
			b.Cond = f.Bool(false) // as a guard may find
		}
	}
	pass.Tidy(f)
	pass.Settle(f)
	pass.Tidy(f)
	if err := m.Verify(f); err != nil || summary(m) != before || !f.Has(ir.LoadHeader) {
		t.Errorf("got %v and %s, want %s with the length still loaded, in\n%s", err, summary(m), before, f)
	}
}

func TestVerifyFailsWhatWasNotDescribed(t *testing.T) {
	object := func(f *ir.Func, name string) *ir.Value {
		return f.Ref(f.Objects[slices.IndexFunc(f.Objects, func(o *ir.Object) bool { return o.Name == name })])
	}
	for _, c := range []struct {
		op           ir.Op
		target, want string
	}{
		{ir.Store, "in", "not marked written"},
		{ir.Load, "out", "not marked read"},
		{ir.Store, "table", "read-only"},
		{ir.Load, "dropped", "not described"},
	} {
		f, m := freeze(t, `var table, dropped [4]int
			func k(it kernel.Item, out, in []int) { _ = dropped[1]; out[0] = in[0] + table[it.X()] }`)
		for v := range f.Values() {
			if v.Op == c.op {
				v.Args[0] = object(f, c.target)
			}
		}
		if err := m.Verify(f); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("a %s of %s gave %v, want %q", c.op, c.target, err, c.want)
		}
	}
}
