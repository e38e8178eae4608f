package pass

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

var oneItem = [3]int{1, 1, 1}

// fixed stands for what compile knows of the objects that nothing writes.
func fixed(o *ir.Object) bool { return o.Space == ir.Constant || o.Host != nil && o.Host.Fixed() }

// transform runs a pass on each case of a file, and tidies the result. The pass must change just the cases whose names
// do not begin with "keeps", and those must behave as they did and pass check.
func transform(t *testing.T, file string, pass func(*ir.Func) bool, check func(*testing.T, *irtest.Case)) {
	t.Helper()
	irtest.Run(t, "testdata/"+file+".txtar", func(t *testing.T, c *irtest.Case) {
		before, text := c.Clone(), c.String()
		changed := pass(c.Func)
		if keeps := strings.Contains(t.Name(), "/keeps"); changed == keeps || changed != (c.String() != text) {
			t.Fatalf("the pass reports %t, and gives\n%s", changed, c)
		}
		if changed {
			behavesAlike(t, before, c.Func, launches{count: 200, per: oneItem, overlap: true})
			if check != nil {
				check(t, c)
			}
		}
	})
}

func tidied(pass func(*ir.Func) bool) func(*ir.Func) bool {
	return func(f *ir.Func) bool {
		changed := pass(f)
		if changed {
			if err := f.Verify(); err != nil {
				panic(err)
			}
			Tidy(f)
		}
		return changed
	}
}

// launches describes the random launches on which two functions are compared.
type launches struct {
	count   uint64
	per     [3]int // items in each thread of the second
	overlap bool   // arguments that are not fixed may be views of one memory
}

// behavesAlike fails unless both functions leave the same memory and faults. A launch on which the first does
// something undefined, as a case without bounds checks may, does not count.
func behavesAlike(t *testing.T, before, after *ir.Func, on launches) {
	t.Helper()
	if err := after.Verify(); err != nil {
		t.Fatalf("%v in\n%s", err, after)
	}
	first, second, compared := interp.Load(before), interp.Load(after), uint64(0)
	for seed := range on.count {
		want, grid := randomLaunch(before, seed, on.overlap)
		wantFaults, err := runGrid(first, want, grid, oneItem)
		if err != nil {
			continue
		}
		compared++
		got, _ := randomLaunch(before, seed, on.overlap)
		faults, err := runGrid(second, got, grid, on.per)
		alike := slices.Equal(faults, wantFaults) && bytes.Equal(got.Memory.Bytes, want.Memory.Bytes)
		if on.per != oneItem && faults != nil { // a fault ends the other items of its thread
			alike = !slices.ContainsFunc(faults, func(f string) bool { return !slices.Contains(wantFaults, f) })
		}
		if err != nil || !alike {
			t.Fatalf("launch %d, with inputs %v, differs: got error %v and faults %q, want faults %q, from\n%s", seed, got.Inputs, err, faults, wantFaults, after)
		}
	}
	if compared < on.count/4 {
		t.Fatalf("only %d of %d launches are defined", compared, on.count)
	}
}

// randomLaunch gives each argument 64 small numbers, at an address that is often misaligned for wide accesses.
// A length may be less, so that checks fail.
func randomLaunch(f *ir.Func, seed uint64, overlap bool) (*interp.Launch, [2]int) {
	const elements, room = 64, 1024
	r := rand.New(rand.NewPCG(seed, 0))
	l := &interp.Launch{Memory: &interp.Memory{Bytes: make([]byte, room*len(f.Objects))}, Steps: 100_000}
	grid, misalign, share := [2]int{1 + r.IntN(9), 1 + r.IntN(6)}, r.IntN(3) == 0, overlap && r.IntN(2) == 0
	for i, o := range f.Objects {
		if o.Space != ir.Global {
			continue
		}
		base := int64(room * i)
		if share && !fixed(o) {
			base = int64(room*slices.IndexFunc(f.Objects, func(o *ir.Object) bool { return !fixed(o) }) + 16*r.IntN(2))
		}
		if misalign {
			base += o.Elem * r.Int64N(4)
		}
		a := &interp.Argument{Object: o, Base: base, Spans: []interp.Span{{Start: base, End: base + elements*o.Elem}}, Headers: map[int64]interp.Header{}}
		for at := base; at < a.Spans[0].End; at += o.Elem {
			n := r.Int64N(12) - 1
			if a.Headers[at] = (interp.Header{Value: n + 1}); o.Go != nil && o.Go.String() == "float32" {
				n = int64(math.Float32bits(float32(n) / 3))
			}
			copy(l.Memory.Bytes[at:at+o.Elem], binary.LittleEndian.AppendUint64(nil, uint64(n)))
		}
		l.Memory.Arguments = append(l.Memory.Arguments, a)
	}
	for _, in := range f.Inputs {
		n := []int64{-1, 0, 0, 1, 2, 3, 4, 4, 5, 7, 8, 8, 9, 12, math.MinInt32, math.MaxInt32}[r.IntN(16)]
		switch in.Kind {
		case format.GridSize:
			n = int64(grid[in.Dim])
		case format.Length:
			n = r.Int64N(14)
		}
		l.Inputs = append(l.Inputs, n)
	}
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op == ir.Input && v.Type == ir.Bool {
			l.Inputs[v.Int] &= 1
		}
		return v
	})
	return l, grid
}

func runGrid(p *interp.Program, l *interp.Launch, grid [2]int, per [3]int) (faults []string, err error) {
	var m interp.Machine
	m.Start(p, l)
	for y := 0; y < grid[1]; y += per[1] {
		for x := 0; x < grid[0]; x += per[0] {
			fault, err := m.Run([3]int{x, y})
			if err != nil {
				return nil, err
			} else if fault != nil {
				faults = append(faults, fmt.Sprintf("item %d, line %d: %s", fault.Item[0], fault.Pos.At, fault.Message))
			}
		}
	}
	return faults, nil
}

// inLoops counts the values of an operation that lie in loops.
func inLoops(f *ir.Func, op ir.Op) (n int) {
	flow := f.Flow()
	for v := range f.Values() {
		if v.Op == op && flow.Loop(v.Block) != nil {
			n++
		}
	}
	return n
}

// marked fails unless the test holds for just the values whose lines have that comment.
func marked(t *testing.T, c *irtest.Case, comment string, test func(*ir.Value) bool) {
	t.Helper()
	for v := range c.Values() {
		if got := test(v); got != (c.Comment(v) == comment) {
			t.Errorf("%s: %q is %t", v.Definition(), comment, got)
		}
	}
}

// removesMarked fails unless just the values whose lines say "removed" are gone.
func removesMarked(t *testing.T, c *irtest.Case) {
	t.Helper()
	left := map[ir.Pos]bool{}
	for v := range c.Values() {
		if v.Pos != nil {
			left[*v.Pos] = true
		}
	}
	marked(t, irtest.Parse(t, c.Text), "removed", func(v *ir.Value) bool { return !left[*v.Pos] })
}
