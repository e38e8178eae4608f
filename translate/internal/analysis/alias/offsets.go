package alias

import (
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// anywhere is every offset.
var anywhere = ir.Offsets{Step: 1}

// A constant offset above this can be in bounds only in a sum that wraps, which changes remainders. It counts as unknown.
const maxOffset = 1 << 56

// relevant returns, in order, the values that make, store or hand on pointers, and those that compute their offsets.
func (s *Sets) relevant(f *ir.Func) (values []*ir.Value) {
	offsets := make([]bool, f.NumValues())
	var work []*ir.Value
	for v := range f.Values() {
		if v.Op == ir.Pack || v.Op == ir.LoadHeader || v.Op == ir.Load && v.Type == ir.Ptr || storesPointer(v) {
			work = append(work, v.Args[1])
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; offsets[v.ID] || !computesOffset(v) {
			continue
		}
		switch offsets[v.ID] = true; v.Op {
		case ir.Elem:
			work = append(work, v.Args[0])
		case ir.Phi, ir.Select, ir.Param, ir.Result:
			s.alternatives(v, func(a *ir.Value) { work = append(work, a) })
		default:
		}
	}
	for v := range f.Values() {
		if offsets[v.ID] || isPointer(v) || storesPointer(v) || v.Op == ir.Pending || v.Op == ir.Exit && s.pending {
			values = append(values, v)
		}
	}
	return values
}

func storesPointer(v *ir.Value) bool { return v.Op == ir.Store && v.Args[2].Type == ir.Ptr }

func computesOffset(v *ir.Value) bool {
	switch v.Op {
	case ir.Elem, ir.Phi, ir.Select, ir.OffsetOf, ir.Start, ir.Claim, ir.Param, ir.Result:
		return true
	default:
		return false
	}
}

// pointer returns what is known so far of a pointer or an offset.
func (s *Sets) pointer(v *ir.Value) pointer {
	switch {
	case isPointer(v) && v.Op.IsLeaf():
		return pointer{objects: v.Targets}
	case v.Op == ir.Const:
		return pointer{offsets: exactly(v.Int, 1), placed: true}
	case (isPointer(v) || computesOffset(v)) && v.ID < len(s.of):
		return s.of[v.ID]
	}
	return pointer{offsets: anywhere, placed: true}
}

// exactly returns n × size.
func exactly(n, size int64) ir.Offsets {
	if limit := maxOffset / max(size, 1); n < -limit || n > limit {
		return anywhere
	}
	return ir.Offsets{At: n * size}
}

// offset returns the offsets of an OffsetOf, an Elem, a Start or a Claim. In a Heap object, they count from the Claim.
func (s *Sets) offset(v *ir.Value) pointer {
	if v.Op == ir.Start || v.Op == ir.Claim {
		return pointer{placed: true}
	}
	base := s.pointer(v.Args[0])
	at := base.offsets
	if v.Op == ir.Elem && v.Args[1].Op == ir.Const {
		more := exactly(v.Args[1].Int, v.Int)
		at = ir.Offsets{At: at.At + more.At, Step: at.Step}.Plus(more.Step)
	} else if v.Op == ir.Elem {
		at = at.Plus(v.Int)
	}
	return pointer{offsets: at, placed: base.placed}
}

// Offsets returns the values that the offset of a pointer's load or store may have. In the host's memory, they count
// from the start of an element.
func (s *Sets) Offsets(v *ir.Value) ir.Offsets {
	if p := s.pointer(v); p.placed {
		return p.offsets
	}
	return anywhere
}
