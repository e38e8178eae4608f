package lower_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/front/source/sourcetest"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
	"github.com/gokernel/gokernel/translate/internal/lower"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/startup"
)

func config(t *testing.T, text string, hints *lower.Hints) lower.Config {
	t.Helper()
	prog, spec := sourcetest.Kernel(t, text)
	return lower.Config{
		Func: spec.Func, Pos: spec.Pos, Package: spec.Package, Module: prog.Module, Opaque: prog.Opaque, Linkable: prog.Linkable, Registrants: prog.Registrants,
		Version: prog.Version, Hints: hints,
		Brought: lower.NewBrought(spec.Offer),
		Startup: startup.New(prog.SSA, startup.Config{Module: prog.Module, Opaque: prog.Opaque, Users: prog.Users}),
	}
}

func start(t *testing.T, text string, hints *lower.Hints) *lower.Lowering {
	t.Helper()
	l := lower.Start(config(t, text, hints))
	verify(t, l.Func)
	return l
}

func verify(t *testing.T, f *ir.Func) {
	t.Helper()
	if err := f.Verify(); err != nil {
		t.Fatalf("%v in\n%s", err, f)
	}
}

func whole(t *testing.T, text string, hints *lower.Hints) *lower.Lowering {
	t.Helper()
	l := start(t, text, hints)
	for pass.Tidy(l.Func); l.Expand(); pass.Tidy(l.Func) {
		verify(t, l.Func)
	}
	l.Stage = ir.Whole
	verify(t, l.Func)
	return l
}

// stored returns the constants that f may store in its arguments.
func stored(f *ir.Func) []int64 {
	found := map[int64]bool{}
	var add func(*ir.Value)
	add = func(v *ir.Value) {
		switch v.Op {
		case ir.Const:
			found[v.Int] = true
		case ir.Phi:
			for _, a := range v.Args {
				add(a)
			}
		}
	}
	for v := range f.Values() {
		if v.Op == ir.Store && v.Args[0].Op == ir.Static && v.Args[0].Obj.Space == ir.Global {
			add(v.Args[2])
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func TestEachConstructHasItsChecks(t *testing.T) {
	for body, want := range map[string]string{
		"_ = s[n]":                   "index",
		"_ = s[n:m]":                 "slice bounds, slice bounds",
		"_ = s[:n:m]":                "slice bounds, slice bounds",
		"_ = n / m":                  "division",
		"_ = n << m":                 "shift",
		"_ = n << uint(m)":           "",
		"_ = *p":                     "nil pointer",
		"_ = [2]int(s)":              "conversion to an array, nil pointer",
		"_ = make([]int, n, 8)":      "make, make",
		"var a [8]int; _ = a[n&7:8]": "slice bounds",

		"var makeslice [8]int; _ = makeslice[:n]": "slice bounds",
	} {
		l := whole(t, "func k(it kernel.Item, s []int, p *int, n, m int) { "+body+" }", lower.NewHints())
		var got []string
		for v := range l.Values() {
			if v.Op == ir.Check {
				got = append(got, v.Aux.String())
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s has the checks %q, want %q", body, got, want)
		}
	}
}

func TestValuesFoldToWhatGoComputes(t *testing.T) {
	for _, c := range []struct {
		name, declarations, body string
		want                     []int64
	}{
		{"a variable is read after the statement's calls", "func bump(p *int) int { *p += 10; return 1 }",
			"x := 2; out[0] = x + bump(&x)", []int64{13}},
		{"deferred calls run last first", "func f() (r int) { defer func() { r *= 2 }(); defer func() { r += 3 }(); return 1 }",
			"out[0] = f()", []int64{8}},
		{"an array is copied", "", "a := [2]int{1, 2}; b := a; a[1] = 9; out[0] = b[1]", []int64{2}},
		{"a switch has a case for each dynamic type", `type shape interface{ n() int }; type a struct{}; type b struct{}; type unused struct{}
			func (a) n() int { return 3 }; func (b) n() int { return 4 }; func (unused) n() int { return 5 }`,
			"var s shape = a{}; if n > 0 { s = b{} }; out[0] = s.n()", []int64{3, 4}},
		{"a slice of a variable named makeslice", "", "var makeslice [8]int; out[0] = cap(makeslice[2:3:7])", []int64{5}},
	} {
		l := whole(t, "func k(it kernel.Item, out []int, n int) { "+c.body+" }\n"+c.declarations, lower.NewHints())
		if got := stored(l.Func); !slices.Equal(got, c.want) {
			t.Errorf("%s: it stores %v, want %v, in\n%s", c.name, got, c.want, l.Func)
		}
	}
}

func TestOnlyReachableCodeIsRefused(t *testing.T) {
	const helper = "func debug(on bool) { if on { go debug(false) } }"
	for call, refused := range map[string]bool{"debug(false)": false, "debug(n > 0)": true} {
		l := whole(t, "func k(it kernel.Item, n int) { "+call+" }\n"+helper, lower.NewHints())
		if l.Has(ir.Refuse) != refused {
			t.Errorf("%s: refused is %t, in\n%s", call, !refused, l.Func)
		}
	}
}

func TestCallsPastTheBudgetWait(t *testing.T) {
	text := "func mix(x int) int { return x*x + x>>3 ^ 5 }\nfunc k(it kernel.Item, out []int, x int) {" +
		strings.Repeat("x = mix(x);", 1500) + "out[0] = x }"
	if l := start(t, text, lower.NewHints()); !l.Has(ir.Pending) {
		t.Error("every call was inlined at once")
	}
	if n := irtest.Count(whole(t, text, lower.NewHints()).Func, ir.Mul); n != 1500 {
		t.Errorf("the whole kernel has %d products, want 1500", n)
	}
}

func TestRepeatedAllocationTakesNewMemory(t *testing.T) {
	const text = `type list struct{ next *list; n int }
		func k(it kernel.Item, out []int) {
			var l *list
			for i := range 4 { l = &list{l, i} }
			out[0] = l.next.n
		}`
	hints := lower.NewHints()
	if first := whole(t, text, hints); !first.PlaceByLife(pass.Lives(first.Func)) {
		t.Fatal("no allocation outlives its iteration")
	}
	if second := whole(t, text, hints); second.PlaceByLife(pass.Lives(second.Func)) || !second.Has(ir.Reserve) {
		t.Errorf("the allocation is not repeated in\n%s", second.Func)
	}
}
