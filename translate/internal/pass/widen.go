package pass

import (
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A run is the accesses that one wide access could replace.
type run struct {
	op   ir.Op
	obj  *ir.Object
	typ  ir.Type
	base *ir.Value // the offset without its constant part
	at   int64
}

// Widen joins loads, stores, and atomic float32 additions, of adjacent elements of an argument into accesses of 16
// bytes, or of four elements if those are smaller. A wide access must be aligned, and a slice may start anywhere, so
// the kernel becomes two copies behind one test.
func Widen(f *ir.Func, unwritten func(*ir.Object) bool) {
	heeded := usedAtomics(f)
	if !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return len(findRuns(b, unwritten, heeded)) > 0 }) {
		return
	}
	original := slices.Clone(f.Blocks)
	plain, entry := f.CloneBlocks(original).Blocks[original[0]], f.NewBlock()
	b, test := &ir.Builder{Func: f}, &ir.Builder{Func: f, Block: entry}
	var needed []multiple
	for _, block := range original {
		runs := findRuns(block, unwritten, heeded)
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
				r := join(b, lanes)
				inputs, _ := aligned(r.base, widthOf(r.typ), tuning.AlignmentDepth)
				for _, m := range append(inputs, multiple{f.Ref(r.obj), widthOf(r.typ)}) {
					if !slices.Contains(needed, m) {
						needed = append(needed, m)
					}
				}
			}
		}
	}
	stray := f.Const(ir.U64, 0) // low bits that must be zero
	for _, m := range needed {
		if m.v.Type == ir.Ref {
			m.v = test.Op(ir.Address, ir.U64, m.v, f.Int(0))
		}
		stray = test.Binary(ir.Or, stray, test.Binary(ir.And, test.Convert(ir.U64, m.v), f.Const(ir.U64, m.of-1)))
	}
	entry.Cond = test.Binary(ir.Eq, stray, f.Const(ir.U64, 0))
	entry.Link(original[0])
	entry.Link(plain)
	f.Blocks = append([]*ir.Block{entry}, slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return b == entry })...)
	f.Resolve()
}

// usedAtomics returns the atomic operations whose results are used. A wide addition has none.
func usedAtomics(f *ir.Func) map[*ir.Value]bool {
	used := map[*ir.Value]bool{}
	for v := range f.Values() {
		for _, a := range v.Args {
			if a.Op == ir.Atomic {
				used[a] = true
			}
		}
	}
	return used
}

func join(b *ir.Builder, lanes []*ir.Value) run {
	r, _ := runOf(lanes[0])
	args := []*ir.Value{lanes[0].Args[0], b.Field(r.base, r.at)}
	if r.op != ir.Load {
		for _, v := range lanes {
			args = append(args, v.Args[2])
		}
		op := ir.WideStore
		if r.op == ir.Atomic {
			op = ir.WideAdd
		}
		b.Op(op, ir.Void, args...)
		return r
	}
	wide := b.Emit(ir.Value{Op: ir.WideLoad, Type: r.typ, Args: args, Int: int64(len(lanes))})
	for i, v := range lanes {
		v.Replace(b.Emit(ir.Value{Op: ir.Lane, Type: r.typ, Args: []*ir.Value{wide}, Int: int64(i)}))
	}
	return r
}

func lanesOf(t ir.Type) int64 { return min(4, 16/t.Size()) }

func widthOf(t ir.Type) int64 { return lanesOf(t) * t.Size() }

// runOf returns the run to which an access would belong, and its lane, or -1.
func runOf(v *ir.Value) (run, int64) {
	o, t := v.Accessed(), accessType(v)
	if v.Op == ir.Atomic && v.Int == ir.AtomicAdd && v.Type == ir.F32 {
		t = v.Type
	}
	if o == nil || o.Space != ir.Global || v.Op == ir.LoadHeader || !t.IsInt() && !t.IsFloat() || !o.Host.Direct() {
		return run{}, -1
	}
	base, at, width := v.Args[1], int64(0), widthOf(t)
	if base.Op == ir.Elem && base.Args[1].Op == ir.Const {
		base, at = base.Args[0], base.Args[1].Int*base.Int
	}
	if _, ok := aligned(base, width, tuning.AlignmentDepth); !ok || base.Op != ir.Elem {
		return run{}, -1
	}
	return run{v.Op, o, t, base, at &^ (width - 1)}, at & (width - 1) / t.Size()
}

// A multiple asks that a value be a multiple of a power of two.
type multiple struct {
	v  *ir.Value
	of int64
}

// aligned reports whether v is a multiple of width, a power of two, given what it asks of the launch's inputs,
// such as an image's stride.
func aligned(v *ir.Value, width int64, depth int) (inputs []multiple, ok bool) {
	all := func(values []*ir.Value, width int64) (inputs []multiple, ok bool) {
		for _, a := range values {
			more, ok := aligned(a, width, depth-1)
			if !ok {
				return nil, false
			}
			inputs = append(inputs, more...)
		}
		return inputs, true
	}
	times := func(x *ir.Value, k int64) ([]multiple, bool) {
		return all([]*ir.Value{x}, width>>min(bits.TrailingZeros64(uint64(k)), bits.TrailingZeros64(uint64(width))))
	}
	switch {
	case width == 1 || v.Op == ir.Const:
		return nil, v.Int%width == 0
	case v.Op == ir.Input:
		return []multiple{{v, width}}, true
	case depth <= 0:
	case v.Op == ir.Elem:
		first, ok := all(v.Args[:1], width)
		second, both := times(v.Args[1], v.Int)
		return append(first, second...), ok && both
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Min || v.Op == ir.Max, v.Op == ir.Convert && v.Args[0].Type.IsInt():
		return all(v.Args, width)
	case v.Op == ir.Mul && v.Args[1].Op == ir.Const:
		return times(v.Args[0], v.Args[1].Int)
	case v.Op == ir.Shl && v.Args[1].Op == ir.Const:
		return times(v.Args[0], 1<<v.Args[1].Int)
	case v.Op == ir.Mul || v.Op == ir.And:
		first, ok := all(v.Args[:1], width)
		second, other := all(v.Args[1:], width)
		if ok && (!other || len(first) <= len(second)) {
			return first, true
		}
		return second, other
	case v.Op == ir.Phi:
		parts := slices.Clone(v.Args)
		for i, a := range parts {
			if a.Op == ir.Add && slices.Contains(a.Args, v) {
				parts[i] = a.Args[1-slices.Index(a.Args, v)] // a counter keeps what its start and its step share
			}
		}
		depth--
		return all(parts, width)
	}
	return nil, false
}

// findRuns maps each joined access to nil, but the one in whose place the wide access goes to all the lanes. A wide
// load goes where the first was, and a wide store or addition where the last was.
func findRuns(b *ir.Block, unwritten func(*ir.Object) bool, heeded map[*ir.Value]bool) map[*ir.Value][]*ir.Value {
	found, open, first := map[*ir.Value][]*ir.Value{}, map[run][]*ir.Value{}, map[run]*ir.Value{}
	for _, v := range b.Values {
		r, lane := runOf(v)
		if heeded[v] {
			lane = -1
		}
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
	switch o := v.Accessed(); {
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
