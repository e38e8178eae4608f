package pass

import (
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A run is the accesses that one wide access could replace.
type run struct {
	op   ir.Op
	obj  *ir.Object
	typ  ir.Type
	base *ir.Value // the offset without its constant part
	at   int64
}

// Widen joins loads, and stores, of adjacent elements of an argument into accesses of 16 bytes, or of four elements
// if those are smaller.
func Widen(f *ir.Func, unwritten func(*ir.Object) bool) {
	b := &ir.Builder{Func: f}
	for _, block := range f.Blocks {
		runs := findRuns(block, unwritten)
		if len(runs) == 0 {
			continue
		}
		values := block.Values
		block.Values, b.Block = nil, block
		for _, v := range values {
			lanes, joined := runs[v]
			if !joined {
				block.Append(v)
			} else if b.Pos = v.Pos; lanes != nil {
				join(b, lanes)
			}
		}
	}
	f.Resolve()
}

func join(b *ir.Builder, lanes []*ir.Value) {
	r, _ := runOf(lanes[0])
	args := []*ir.Value{lanes[0].Args[0], b.Field(r.base, r.at)}
	if r.op == ir.Store {
		for _, v := range lanes {
			args = append(args, v.Args[2])
		}
		b.Op(ir.WideStore, ir.Void, args...)
		return
	}
	wide := b.Emit(ir.Value{Op: ir.WideLoad, Type: r.typ, Args: args, Int: int64(len(lanes))})
	for i, v := range lanes {
		v.Replace(b.Emit(ir.Value{Op: ir.Lane, Type: r.typ, Args: []*ir.Value{wide}, Int: int64(i)}))
	}
}

func lanesOf(t ir.Type) int64 { return min(4, 16/t.Size()) }

// runOf returns the run to which an access would belong, and its lane, or -1.
func runOf(v *ir.Value) (run, int64) {
	o, t := accessed(v), accessType(v)
	if o == nil || o.Space != ir.Global || v.Aux != nil || !t.IsInt() && !t.IsFloat() || !o.Host.Direct() {
		return run{}, -1
	}
	base, at, width := v.Args[1], int64(0), lanesOf(t)*t.Size()
	if base.Op == ir.Elem && base.Args[1].Op == ir.Const {
		base, at = base.Args[0], base.Args[1].Int*base.Int
	}
	if base.Op != ir.Elem || lowZeros(base, 8) < bits.TrailingZeros64(uint64(width)) {
		return run{}, -1
	}
	return run{v.Op, o, t, base, at &^ (width - 1)}, at & (width - 1) / t.Size()
}

// lowZeros returns how many of v's lowest bits are known to be zero.
func lowZeros(v *ir.Value, depth int) int {
	arg := func(i int) int { return lowZeros(v.Args[i], depth-1) }
	switch {
	case v.Op == ir.Const:
		return bits.TrailingZeros64(uint64(v.Int))
	case depth == 0:
	case v.Op == ir.Elem:
		return min(arg(0), arg(1)+bits.TrailingZeros64(uint64(v.Int)))
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Min || v.Op == ir.Max:
		return min(arg(0), arg(1))
	case v.Op == ir.Mul:
		return arg(0) + arg(1)
	case v.Op == ir.And:
		return max(arg(0), arg(1))
	case v.Op == ir.Shl && v.Args[1].Op == ir.Const:
		return arg(0) + int(v.Args[1].Int)
	case v.Op == ir.Convert && v.Args[0].Type.IsInt():
		return arg(0)
	case v.Op == ir.Phi:
		least := 64
		for _, a := range v.Args {
			if a.Op == ir.Add && slices.Contains(a.Args, v) {
				a = a.Args[1-slices.Index(a.Args, v)] // a counter keeps what its start and its step share
			}
			least = min(least, lowZeros(a, depth/2))
		}
		return least
	}
	return 0
}

// findRuns maps each joined access to nil, but the one in whose place the wide access goes to all the lanes. A wide
// load goes where the first was, and a wide store where the last was.
func findRuns(b *ir.Block, unwritten func(*ir.Object) bool) map[*ir.Value][]*ir.Value {
	found, open, first := map[*ir.Value][]*ir.Value{}, map[run][]*ir.Value{}, map[run]*ir.Value{}
	for _, v := range b.Values {
		r, lane := runOf(v)
		if v.Op.Accesses() || v.Op.HasEffect() {
			for other := range open {
				if (lane < 0 || other != r) && separates(v, other, r, unwritten) {
					delete(open, other)
				}
			}
		}
		if lane < 0 {
			continue
		}
		if open[r] == nil || open[r][lane] != nil {
			open[r], first[r] = make([]*ir.Value, lanesOf(r.typ)), v
		}
		if open[r][lane] = v; !slices.Contains(open[r], nil) {
			for _, w := range open[r] {
				found[w] = nil
			}
			if v.Op == ir.Load {
				v = first[r]
			}
			found[v] = open[r]
			delete(open, r)
		}
	}
	return found
}

// separates reports whether the accesses of a run may not move across v, whose own run is own.
func separates(v *ir.Value, r, own run, unwritten func(*ir.Object) bool) bool {
	switch o := accessed(v); {
	case !v.Op.Accesses() || v.Op == ir.Atomic:
		return true
	case o != nil && o.Space != ir.Global, own.obj == r.obj && own.base == r.base && own.at != r.at && own.typ == r.typ:
		return false
	case r.op == ir.Load:
		return v.Writes() && !unwritten(r.obj)
	default:
		return o == nil || !unwritten(o)
	}
}
