// Package schedule parts the item, which is the user's unit of meaning, from the thread, which is a GPU's unit of work.
//
// Each schedule rewrites a kernel for a team: a group of a fixed number of threads, which shares a tile of items.
//
//	Tensor   products of bytes or 16-bit floats: as Tile, on tensor cores
//	Tile     loops over operands that items share: a thread has a block of items, and the operands are staged
//	Split    long loops: several threads share one item's iterations
//	Stage    loops along each item's own row: the team moves the rows through local memory
//	Combine  atomics whose results are unused: the team adds them up first
//
// All keep Go's results to the bit, but for what fastmath allows. They take a variant whose guard is complete, whose
// indexes are in 32 bits, and whose written arguments overlap no others. Whatever a thread computes for another's sake
// is something that an item of the launch computes too, so all that the guard has proved still holds.
package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Kernel is a variant to schedule. A schedule that does not apply leaves it fit for nothing.
type Kernel struct {
	Func      *ir.Func
	Guard     Guard
	FastMath  bool
	Unwritten func(*ir.Object) bool

	// Elements returns how many a direct argument has, as a leaf. For nested memory it is a guess at the length of
	// one slice, which only the guard may read.
	Elements func(*ir.Object) *ir.Value

	// Note is told of a line that keeps the kernel from a better schedule.
	Note func(*ir.Pos, string)
}

// A Guard is asked about a value as it is at the end of a block.
type Guard interface {
	// Require makes the variant serve only the launches in which v lies within the interval.
	Require(f *ir.Func, v *ir.Value, at *ir.Block, within guard.Interval)

	// Excess returns a step that gives v less the amount.
	Excess(f *ir.Func, v *ir.Value, at *ir.Block, amount int64) int

	// Division returns the operands of v, and Div or Rem, if v is what narrowing has made of such an operation.
	Division(f *ir.Func, v *ir.Value) (x, y *ir.Value, op ir.Op)
}

// A Plan is how the runtime launches a scheduled variant: see [format.Variant].
type Plan struct {
	format.Teamwork
	Threads int64
	Worth   []int
	Flat    bool               // the teams of a row of the range share it out in their own way, and not by Tile
	Sized   map[*ir.Object]int // for local memory of a launch's own size, the guard's step that gives its bytes
}

// A scheduler is a kernel that is being rewritten.
type scheduler struct {
	Kernel
	builder
	plan Plan

	entry   *ir.Block // for what the team works out first
	thread  *ir.Value
	flow    *ir.Flow
	handled map[*ir.Value]bool // accesses of written memory that the schedule has made safe
	scratch map[scratchKey]*ir.Object
	flat    *flat // if not nil, the tiles are of this plane
}

func newScheduler(k Kernel) *scheduler {
	s := &scheduler{
		Kernel: k, builder: builder{ir.Builder{Func: k.Func}}, plan: Plan{Teamwork: format.Teamwork{Tile: [3]int{1, 1, 1}}},
		thread: k.Func.Leaf(ir.LocalID, ir.I32, 0), handled: map[*ir.Value]bool{}, scratch: map[scratchKey]*ir.Object{},
	}
	f := k.Func
	s.entry = f.NewBlock()
	s.entry.Link(f.Blocks[0])
	f.Blocks = slices.Insert(f.Blocks[:len(f.Blocks)-1], 0, s.entry)
	return s
}

// divergence finds what differs between a team's items, which are apart along X, Y, both or neither.
func (k Kernel) divergence(x, y bool) *uniform.Divergence {
	return uniform.Analyze(k.Func, func(v *ir.Value) bool {
		return v.Op == ir.GlobalID && (v.Int == 0 && x || v.Int == 1 && y) || v.Op.Accesses() && !k.unchanging(v)
	})
}

// unchanging reports whether v loads what nothing writes.
func (k Kernel) unchanging(v *ir.Value) bool {
	return v.Op.IsLoad() && v.Accessed() != nil && k.Unwritten(v.Accessed())
}

// shared reports whether v accesses an argument that the kernel writes.
func (k Kernel) shared(v *ir.Value) bool {
	o := v.Accessed()
	return o != nil && o.Space == ir.Global && !k.Unwritten(o) && v.Op != ir.LoadHeader
}

// usedAtomic returns an atomic operation whose result is used, or nil.
func usedAtomic(f *ir.Func) *ir.Value {
	uses := f.Uses()
	for v := range f.Values() {
		if v.Op == ir.Atomic && uses[v.ID] > 0 {
			return v
		}
	}
	return nil
}

// loopsCanMove reports whether f's loops may be run by other threads than the item's own.
func (k Kernel) loopsCanMove() bool {
	f := k.Func
	flow := f.Flow()
	if len(flow.Loops) == 0 || usedAtomic(f) != nil {
		return false
	}
	for v := range f.Values() {
		if v.Op.Accesses() && v.Accessed() == nil &&
			(v.Args[0].Targets == nil || slices.ContainsFunc(v.Args[0].Targets, func(o *ir.Object) bool { return !k.Unwritten(o) })) {
			return false
		}
	}
	d := k.fromWritten()
	return !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool {
		return b.Cond != nil && d.Varies(b.Cond) && slices.ContainsFunc(b.Succs, func(s *ir.Block) bool {
			return flow.Loop(b) != nil && !flow.Contains(flow.Loop(b), s)
		})
	})
}

// fromWritten finds what a thread past the range may get wrong. It stands in for the last item, with zeros for what
// it loads of written memory.
func (k Kernel) fromWritten() *uniform.Divergence {
	return uniform.Analyze(k.Func, func(v *ir.Value) bool { return k.shared(v) || v.Op.IsLoad() && !k.unchanging(v) })
}

// checkBefore returns a check that an item may make before it comes to the end of a block, or nil.
func (s *scheduler) checkBefore(b *ir.Block) *ir.Value {
	for v := range s.Values() {
		if v.Op == ir.Check && (v.Block == b || ir.Reach(v.Block, nil)[b]) {
			return v
		}
	}
	return nil
}

// unchecked reports whether no item can fault before a loop is over. The team loads for its items ahead of their
// checks, from which those loads may have been proved.
func (s *scheduler) unchecked(l *loop) bool {
	v := s.checkBefore(l.latch)
	if v != nil {
		s.Note(v.Pos, "this check stays, so threads cannot share the loop's loads")
	}
	return v == nil
}

// attributeChecks has each check name the item at those places, and a thread that has no item end before it.
func (s *scheduler) attributeChecks(active *ir.Value, places ...*ir.Value) {
	s.Rebuild(func(v *ir.Value) bool { return v.Op == ir.Check }, func(v *ir.Value) {
		s.endIf(s.Not(active), func() {})
		v.Args, v.Int = append(v.Args, places...), int64(len(places))
		s.Block.Append(v)
	})
}

// inEntry emits code before all of the kernel's own.
func (s *scheduler) inEntry(emit func() *ir.Value) *ir.Value {
	block, pos := s.Block, s.Pos
	s.Block, s.Pos = s.entry, nil
	v := emit()
	s.Block, s.Pos = block, pos
	return v
}

// size returns the range's size in a dimension.
func (s *scheduler) size(dim int) *ir.Value {
	return s.inEntry(func() *ir.Value {
		return s.Convert(ir.I32, s.Input(ir.I64, format.Input{Kind: format.GridSize, Dim: dim}))
	})
}

// chosen returns an input that the runtime chooses for the launch's division, or zero if the plan leaves no choice.
func (s *scheduler) chosen(kind format.InputKind, open bool) *ir.Value {
	if !open {
		return s.number(0)
	}
	return s.Input(ir.I32, format.Input{Kind: kind})
}

func (s *scheduler) scale(dim int) *ir.Value { return s.chosen(format.Scale, s.plan.Scale[dim] > 0) }

// first returns the place of the team's first item in a dimension.
func (s *scheduler) first(dim int) *ir.Value {
	return s.inEntry(func() *ir.Value {
		tile := s.exact(ir.Shr, s.Leaf(ir.GroupID, ir.I32, int64(dim)), s.chosen(format.Parts, dim == 0 && s.plan.Passes > 1))
		return s.times(s.exact(ir.Shl, tile, s.scale(dim)), s.plan.Tile[dim])
	})
}

// item returns the place of the team's item number i in a dimension, or the last in the range if it is past that.
func (s *scheduler) item(dim int, i *ir.Value) (place, inRange *ir.Value) {
	if s.plan.Tile[dim] == 1 && s.plan.Scale[dim] == 0 {
		return s.first(dim), s.Bool(true)
	}
	place = s.plus(s.first(dim), i)
	return s.Binary(ir.Min, place, s.plus(s.size(dim), s.number(-1))), s.Binary(ir.Lt, place, s.size(dim))
}

// standIn returns the number in the team of its item at that place along X. A thread past the range must take the last
// item's results from the team, since what follows may have been proved from them, or may end only with them.
func (s *scheduler) standIn(x *ir.Value) *ir.Value { return s.exact(ir.Sub, x, s.first(0)) }

// worth asks for launches in which v, at the end of a block, can be at least that.
func (s *scheduler) worth(v *ir.Value, at *ir.Block, least int64) {
	s.plan.Worth = append(s.plan.Worth, s.Guard.Excess(s.Func, v, at, least))
}

// worthFew asks for launches of at most that many items.
func (s *scheduler) worthFew(most int64) {
	s.worth(s.inEntry(func() *ir.Value { return s.Binary(ir.Sub, s.Int(0), s.allItems()) }), s.entry, -most)
}

// allItems returns how many the range has.
func (s *scheduler) allItems() *ir.Value {
	items := s.Int(1)
	for dim := range 3 {
		items = s.Binary(ir.Mul, items, s.Input(ir.I64, format.Input{Kind: format.GridSize, Dim: dim}))
	}
	return items
}

// mask runs each access of written memory that is not handled yet only if a condition holds.
func (s *scheduler) mask(condition func(*ir.Value) *ir.Value) {
	s.Rebuild(func(v *ir.Value) bool { return s.shared(v) && !s.handled[v] }, func(v *ir.Value) {
		if w := s.accessIf(condition(v), *v); w != nil {
			v.Replace(w)
		}
	})
}

// accessIf emits an access of written memory, which is skipped unless cond holds. A load then gives zero.
func (s *scheduler) accessIf(cond *ir.Value, v ir.Value) *ir.Value {
	var otherwise values
	if v.Op.IsLoad() {
		otherwise = values{s.Const(v.Type, 0)}
	}
	got := s.choose(cond, otherwise, func() values {
		w := s.Emit(v)
		s.handled[w] = true
		return values{w}[:len(otherwise)]
	})
	if got == nil {
		return nil
	}
	return got[0]
}

// finish puts those places, along X and Y, where the kernel asks for its item's. A nil one is the team's own.
func (s *scheduler) finish(x, y *ir.Value) *Plan {
	f, places := s.Func, values{x, y, nil}
	for dim, asked := range survey.Dims(f) {
		if asked && places[dim] == nil {
			places[dim] = s.first(dim)
		}
	}
	f.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op == ir.GlobalID {
			return places[v.Int]
		}
		return v
	})
	return &s.plan
}

// wrap emits code around the kernel's own, which must be run at one place in it. The builder is left at the end.
func (s *scheduler) wrap(emit func(item func())) {
	s.Order()
	body := slices.Clone(s.Blocks[1:])
	s.entry.End()
	s.Block = s.NewBlock()
	s.entry.Link(s.Block)
	emit(func() { s.include(body) })
}

// include goes to the first of some blocks, and leaves the builder where they end.
func (s *scheduler) include(blocks []*ir.Block) {
	s.Block.Link(blocks[0])
	s.Block = s.NewBlock()
	for _, b := range blocks {
		if len(b.Succs) == 0 {
			b.Link(s.Block)
		}
	}
}

type scratchKey struct {
	use    string
	number int
	typ    ir.Type
}

// local returns local memory for that many elements, with no contents. Loops use it one after another.
func (s *scheduler) local(use string, number int, t ir.Type, count int) *ir.Value {
	key := scratchKey{use, number, t}
	if s.scratch[key] == nil {
		s.scratch[key] = s.NewObject(ir.Object{Space: ir.Local, Name: use, Elem: t.Size(), Scratch: true})
	}
	o := s.scratch[key]
	o.Count = max(o.Count, int64(count))
	return s.Ref(o)
}

// localBytes returns how much local memory the schedule has asked for.
func (s *scheduler) localBytes() (bytes int64) {
	for _, o := range s.scratch {
		bytes += o.Size()
	}
	return bytes
}
