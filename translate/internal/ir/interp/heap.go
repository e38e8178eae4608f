package interp

import (
	"sort"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Each area has this many offsets, from its number times that.
const areaBytes = maxBytes / 16

// An area is a thread's stack, or its part of the heap, or the launch's results.
type area struct {
	cells
	claims []Span // in order
}

func (a *area) top() int64 { return int64(len(a.data)) }

func (a *area) unwind(top int64) {
	a.data, a.taints = a.data[:top], a.taints[:top]
	a.claims = a.claims[:sort.Search(len(a.claims), func(i int) bool { return a.claims[i].Start >= top })]
}

func (t *thread) area(which ir.Area) *area {
	if which == ir.InResults {
		return &t.results
	}
	return &t.areas[which]
}

func (t *thread) claim(in *instruction, bytes int64) int64 {
	if bytes < 0 || bytes%ir.ClaimAlignment != 0 {
		t.trap(in, "it claims %d bytes", bytes)
	}
	a := t.area(in.n)
	at := a.top()
	a.grow(at+bytes+1, undefined) // an area is never full, so that its top is one of its offsets
	a.unwind(at + bytes)
	a.claims = append(a.claims, Span{at, at + bytes})
	t.Steps += bytes / 64
	return in.n*areaBytes + at
}

func (t *thread) unwind(in *instruction, offset int64) {
	stack := &t.areas[ir.OnStack]
	if offset -= ir.OnStack * areaBytes; offset < 0 || offset > stack.top() {
		t.trap(in, "it unwinds to a place that is not on the stack")
	}
	stack.unwind(offset)
}

// claimed returns the area that has size bytes at an offset, within one claim, and where they are in it.
func (t *thread) claimed(in *instruction, o *binding, offset, size int64) (*cells, int64) {
	if offset < 0 || offset/areaBytes > ir.InResults {
		t.outside(in, o, offset, size)
	}
	a, at := t.area(offset/areaBytes), offset%areaBytes
	i := sort.Search(len(a.claims), func(i int) bool { return a.claims[i].End > at })
	if i == len(a.claims) || at+size > a.claims[i].End {
		t.outside(in, o, offset, size)
	}
	return &a.cells, at
}
