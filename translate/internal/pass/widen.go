package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Widen joins loads, stores, and atomic float32 additions, of adjacent elements of an argument into accesses of 16
// bytes, or of four elements if those are smaller. A thread has per items in each dimension.
//
//	x f64 = load &a at                        both f64 = wideload &a at [2]
//	next i64 = elem at 8 [1]           =>     x f64 = lane both [0]
//	y f64 = load &a next                      y f64 = lane both [1]
//
// A wide access must be aligned, and a slice may start anywhere. So the part of the function that has such accesses
// becomes two copies, behind one test.
func Widen(f *ir.Func, unwritten func(*ir.Object) bool, per [3]int) bool {
	w := planWidening(f, unwritten, per)
	if w.blocks == nil {
		return false
	}
	part := closedPart(f, w.blocks)
	first := part[0]
	if first == f.Blocks[0] {
		newEntry(f).Link(first)
	}
	test := f.SplitEdge(first.Preds[0], first)
	test.Succs = append(test.Succs, f.CloneBlocks(part).Blocks[first])
	test.Cond = testMultiples(&ir.Builder{Func: f, Block: test}, w.needs)
	w.apply(f)
	return true
}

// closedPart returns the fewest blocks that include the given ones, that at most one edge enters, and that none
// leaves. The first is the way in.
func closedPart(f *ir.Func, blocks []*ir.Block) []*ir.Block {
	flow, first := f.Flow(), blocks[0]
	for _, b := range blocks {
		first = flow.Common(first, b)
	}
	for ; first != f.Blocks[0]; first = flow.Dominator(first) {
		if len(first.Preds) > 1 {
			continue
		}
		after := ir.Reach(first, nil)
		part := slices.DeleteFunc(slices.Clone(f.Blocks), func(b *ir.Block) bool { return b != first && !after[b] })
		if !slices.ContainsFunc(part, func(b *ir.Block) bool { return !flow.Dominates(first, b) }) {
			return part
		}
	}
	return slices.Clone(f.Blocks)
}

// A widening is the accesses of a function that can be joined.
type widening struct {
	unwritten func(*ir.Object) bool
	aligned   alignment
	uses      []int

	blocks []*ir.Block        // those that have any
	joined map[*ir.Value]*run // each of the accesses
	needs  []multiple         // for all of them to be aligned
}

// A chunk is the aligned piece of memory that one wide access covers, and the kind of that access.
type chunk struct {
	op   ir.Op
	obj  *ir.Object
	typ  ir.Type
	base *ir.Value // the offset without its constant part
	at   int64
}

// A run is an access to each element of a chunk.
type run struct {
	chunk
	lanes []*ir.Value
	place *ir.Value // the wide access goes where the first load was, or the last store or addition
}

func lanesOf(t ir.Type) int64 { return min(4, 16/t.Size()) }

func widthOf(t ir.Type) int64 { return lanesOf(t) * t.Size() }

func planWidening(f *ir.Func, unwritten func(*ir.Object) bool, per [3]int) *widening {
	w := &widening{unwritten: unwritten, aligned: alignment{affine.Analysis{}, per}, uses: f.Uses(), joined: map[*ir.Value]*run{}}
	for _, b := range f.Blocks {
		runs := w.findRuns(b)
		if runs != nil {
			w.blocks = append(w.blocks, b)
		}
		for _, r := range runs {
			for _, v := range r.lanes {
				w.joined[v] = r
			}
			inputs, _ := w.inputsFor(r.base, widthOf(r.typ))
			for _, m := range append(inputs, multiple{f.Ref(r.obj), widthOf(r.typ)}) {
				if !slices.Contains(w.needs, m) {
					w.needs = append(w.needs, m)
				}
			}
		}
	}
	return w
}

// inputsFor reports whether an offset can be a multiple of width, and what that asks of the inputs.
func (w *widening) inputsFor(offset *ir.Value, width int64) ([]multiple, bool) {
	return w.aligned.of(w.aligned.forms.Of(offset), width, tuning.AlignmentDepth)
}

func (w *widening) findRuns(b *ir.Block) (found []*run) {
	open := map[chunk]*run{}
	for _, v := range b.Values {
		if !v.Op.Accesses() && !v.Op.HasEffect() {
			continue
		}
		own, lane := w.chunkOf(v)
		for other := range open {
			if other != own && w.separates(v, own, other) {
				delete(open, other)
			}
		}
		if own == (chunk{}) {
			continue
		}
		r := open[own]
		if r == nil || r.lanes[lane] != nil {
			r = &run{own, make([]*ir.Value, lanesOf(own.typ)), v}
			open[own] = r
		}
		if r.lanes[lane] = v; v.Op != ir.Load {
			r.place = v
		}
		if !slices.Contains(r.lanes, nil) {
			found = append(found, r)
			delete(open, own)
		}
	}
	return found
}

// chunkOf returns the chunk of an access and its lane there, or the zero chunk if it cannot be part of a wide one.
func (w *widening) chunkOf(v *ir.Value) (chunk, int64) {
	o, t := v.Accessed(), accessType(v)
	if v.Op == ir.Atomic && v.Int == ir.AtomicAdd && v.Type == ir.F32 && w.uses[v.ID] == 0 { // a wide one has no result
		t = v.Type
	}
	if o == nil || o.Space != ir.Global || v.Op == ir.LoadHeader || !t.IsInt() && !t.IsFloat() || !o.Host.Direct() {
		return chunk{}, 0
	}
	base, at := splitOffset(v)
	width := widthOf(t)
	if _, ok := w.inputsFor(base, width); !ok || base.Op != ir.Elem || at%t.Size() != 0 {
		return chunk{}, 0
	}
	return chunk{v.Op, o, t, base, at &^ (width - 1)}, at & (width - 1) / t.Size()
}

// splitOffset returns the offset of an access without its constant part, and that part.
func splitOffset(v *ir.Value) (base *ir.Value, at int64) {
	if base = v.Args[1]; base.Op == ir.Elem && base.Args[1].Op == ir.Const {
		return base.Args[0], base.Args[1].Int * base.Int
	}
	return base, 0
}

// separates reports whether the accesses to a chunk may not move across v, whose own chunk is own. Any two arguments
// may be views of one memory, whatever their types, unless one of them is unwritten.
func (w *widening) separates(v *ir.Value, own, c chunk) bool {
	switch o := v.Accessed(); {
	case !v.Op.Accesses() || v.Op == ir.Atomic || v.Op == ir.WideAdd:
		return true
	case o != nil && o.Space != ir.Global, own.obj == c.obj && own.base == c.base && own.at != c.at && own.typ == c.typ:
		return false
	case c.op == ir.Load:
		return v.Writes() && !w.unwritten(c.obj)
	default:
		return o == nil || !w.unwritten(o)
	}
}

// apply joins the accesses. The caller sees to it that they run only if the needs are met.
func (w *widening) apply(f *ir.Func) {
	b := &ir.Builder{Func: f}
	for _, block := range w.blocks {
		values := block.Values
		block.Values, b.Block = nil, block
		for _, v := range values {
			if r := w.joined[v]; r == nil {
				block.Append(v)
			} else if b.Pos = v.Pos; r.place == v {
				r.join(b)
			}
		}
	}
	f.Resolve()
}

func (r *run) join(b *ir.Builder) {
	args := []*ir.Value{b.Ref(r.obj), b.Field(r.base, r.at)}
	if r.op != ir.Load {
		for _, v := range r.lanes {
			args = append(args, v.Args[2])
		}
		op := ir.WideStore
		if r.op == ir.Atomic {
			op = ir.WideAdd
		}
		b.Op(op, ir.Void, args...)
		return
	}
	wide := b.Emit(ir.Value{Op: ir.WideLoad, Type: r.typ, Args: args, Int: int64(len(r.lanes))})
	for i, v := range r.lanes {
		v.Replace(b.Emit(ir.Value{Op: ir.Lane, Type: r.typ, Args: []*ir.Value{wide}, Int: int64(i)}))
	}
}
