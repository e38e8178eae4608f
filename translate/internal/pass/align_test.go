package pass

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// The interpreter traps a wide access that is not aligned, as a GPU does. Each slice, and the index, takes every place
// within the width.
func TestWideningTestsEveryOffset(t *testing.T) {
	for _, typ := range []ir.Type{ir.U8, ir.I16, ir.F32, ir.I64} {
		size, lanes := typ.Size(), lanesOf(typ)
		text := fmt.Sprintf("global dst elem=%d\nglobal src elem=%[1]d fixed\ninput i i32\n\tat0 i64 = elem 0 i [%[1]d]\n", size)
		for n := range lanes {
			text += fmt.Sprintf("\tx%d %s = load &src at%[1]d\n\tstore &dst at%[1]d x%[1]d\n\tat%[3]d i64 = elem at0 %d [1]\n", n, typ, n+1, (n+1)*size)
		}
		f := irtest.Parse(t, text).Func
		if !Widen(f, fixed, oneItem) || !f.Has(ir.WideLoad) || !f.Has(ir.WideStore) {
			t.Fatalf("%s was not widened:\n%s", typ, f)
		}
		untested := f.Clone()
		untested.Blocks[slices.IndexFunc(untested.Blocks, func(b *ir.Block) bool { return b.Cond != nil })].Cond = untested.Bool(true)
		for n := range lanes * lanes * lanes {
			dst, src, i := n%lanes*size, 64+n/lanes%lanes*size, n/lanes/lanes
			got, err := copyAt(f, dst, src, i)
			if want := []byte("0123456789abcdefghijklmnopqrstuvwxyz")[i*size:][:lanes*size]; err != nil || !bytes.Equal(got[dst+i*size:][:len(want)], want) {
				t.Errorf("%s, to %d from %d at %d: got %q and %v", typ, dst, src, i, got, err)
			}
			if _, err := copyAt(untested, dst, src, i); err == nil && ((dst+i*size)|(src+i*size))%widthOf(typ) != 0 {
				t.Errorf("%s, to %d from %d at %d: no trap without the test", typ, dst, src, i)
			}
		}
	}
}

// copyAt runs f with its two slices at those positions, and returns all of memory.
func copyAt(f *ir.Func, dst, src, i int64) ([]byte, error) {
	l := &interp.Launch{Memory: &interp.Memory{Bytes: make([]byte, 128)}, Inputs: []int64{i}, Steps: 1000}
	copy(l.Memory.Bytes[src:], "0123456789abcdefghijklmnopqrstuvwxyz")
	for n, base := range []int64{dst, src} {
		l.Memory.Arguments = append(l.Memory.Arguments, &interp.Argument{Object: f.Objects[n], Base: base, Spans: []interp.Span{{Start: base, End: base + 36}}})
	}
	_, err := runGrid(interp.Load(f), l, [2]int{1, 1}, oneItem)
	return l.Memory.Bytes, err
}
