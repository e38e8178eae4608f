package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A copier computes values anew, for another item or another iteration.
type copier struct {
	*scheduler
	differs    func(*ir.Value) bool // the others serve as they are
	copies     map[*ir.Value]*ir.Value
	iterations map[*loop]*ir.Value
	made       values    // accesses that an iteration leaves out, since they are made for it
	exists     *ir.Value // if not nil, whether there is such an item, and so whether it may load written memory
	stopped    *ir.Block // in a prefix, where an iteration goes that would leave early
}

func (s *scheduler) copier(differs func(*ir.Value) bool) *copier {
	return &copier{scheduler: s, differs: differs, copies: map[*ir.Value]*ir.Value{}, iterations: map[*loop]*ir.Value{}}
}

// atStart returns a copier for a loop's first iteration.
func (s *scheduler) atStart(l *loop) *copier {
	c := s.copier(l.holds)
	for _, phi := range l.Head.Phis() {
		c.copies[phi] = l.start(phi)
	}
	return c
}

// of returns v's copy, and emits all that it needs.
func (c *copier) of(v *ir.Value) *ir.Value {
	v = v.Current()
	if w := c.copies[v]; w != nil {
		return w
	}
	if v.Op.IsLeaf() || !c.differs(v) {
		return v
	}
	var w *ir.Value
	switch {
	case v.Op == ir.Phi:
		w = c.induction(v)
	case c.exists != nil && c.shared(v):
		w = c.accessIf(c.exists, c.like(v))
	default:
		w = c.Emit(c.like(v))
	}
	c.copies[v] = w
	return w
}

// like returns v with copies for its arguments.
func (c *copier) like(v *ir.Value) ir.Value {
	w := *v
	w.Args = nil
	for _, a := range v.Args {
		w.Args = append(w.Args, c.of(a))
	}
	if v.Pos != nil {
		c.Pos = v.Pos
	}
	return w
}

func (c *copier) induction(phi *ir.Value) *ir.Value {
	for l, i := range c.iterations {
		if step := l.steps[phi]; step != nil {
			// With a step of one, the sum is a value that the counter takes. Otherwise the product alone may wrap.
			way := c.Binary(ir.Mul, c.Convert(phi.Type, i), c.of(step))
			return c.Emit(ir.Value{Op: ir.Add, Type: phi.Type, Args: values{c.of(l.start(phi)), way}, NoWrap: step.Is(1) && phi.Type == ir.I32})
		}
	}
	panic("a schedule needs a copy of " + phi.Definition())
}

// iterate emits an iteration of a loop, and returns the next carried values. Instead, if not nil, sees each value
// first. It may emit something else, or nothing, and reports whether it has done so.
func (c *copier) iterate(l *loop, i *ir.Value, carried values, instead func(*ir.Value) bool) (next values) {
	c.iterations[l] = i
	for n, v := range carried {
		c.copies[l.carried[n]] = v
	}
	for _, phi := range l.Head.Phis() {
		if l.steps[phi] != nil {
			c.of(phi)
		}
	}
	starts, origins := map[*ir.Block]*ir.Block{l.Head: c.Block}, map[*ir.Block]*ir.Block{}
	for _, b := range l.Blocks {
		c.Block = starts[b]
		for _, v := range b.Values {
			switch {
			case v.Op == ir.Phi && b == l.Head, slices.Contains(c.made, v), instead != nil && instead(v):
			case v.Op == ir.Phi:
				phi := c.NewPhi(c.Block, v.Type)
				for _, from := range c.Block.Preds {
					phi.Args = append(phi.Args, c.incoming(v.Args[b.PredIndex(origins[from])], from))
				}
				c.copies[v] = phi
			default:
				c.copies[v] = c.Emit(c.like(v))
			}
		}
		out := exit(l.Loop, b)
		if l.breaksAt(b) && out == b.Succs[0] {
			c.stopUnless(c.Not(c.of(b.Cond)))
		} else if l.breaksAt(b) {
			c.stopUnless(c.of(b.Cond))
		}
		onward := slices.DeleteFunc(slices.Clone(b.Succs), func(to *ir.Block) bool { return to == l.Head || to == out })
		if origins[c.Block] = b; len(onward) == 2 {
			c.Block.Cond = c.of(b.Cond)
		}
		for _, to := range onward {
			if starts[to] == nil {
				starts[to] = c.NewBlock()
			}
			c.Block.Link(starts[to])
		}
	}
	for _, phi := range l.carried[:len(carried)] {
		next = append(next, c.of(l.next(phi)))
	}
	return next
}

// incoming returns the copy of a phi's argument, which is emitted at the end of its own edge if there is none yet.
func (c *copier) incoming(v *ir.Value, from *ir.Block) *ir.Value {
	here := c.Block
	c.Block = from
	v = c.of(v)
	c.Block = here
	return v
}

// A dependence is what a value is computed from.
type dependence uint8

const (
	onFirst     dependence = 1 << iota // the place along a tile's first axis
	onSecond                           // and along its second
	onIteration                        // of the loop that is being scheduled
	onWritten                          // a load, before the loop, of memory that the item writes only after it
	onOther                            // something that only the item itself can compute
)

// Dependences finds what the values of a loop, and those before it, depend on.
type dependences struct {
	*scheduler
	loop, outer *loop // the second axis is outer's iterations, or Y if that is nil
	planar      bool
	items       *uniform.Divergence
	known       map[*ir.Value]dependence
}

func (s *scheduler) dependences(l, outer *loop, planar bool) *dependences {
	return &dependences{s, l, outer, planar, s.divergence(true, planar), map[*ir.Value]dependence{}}
}

// moves reports whether v lies in a loop whose iterations the schedule takes out of order.
func (d *dependences) moves(v *ir.Value) bool {
	return d.loop.holds(v) || d.outer != nil && d.outer.holds(v)
}

func (d *dependences) of(v *ir.Value) dependence {
	on, ok := d.known[v]
	if ok {
		return on
	}
	switch {
	case v.Op == ir.GlobalID && v.Int == 0:
		on = onFirst
	case v.Op == ir.GlobalID && v.Int == 1 && d.planar:
		on = onSecond
	case v.Op.IsLeaf(), !d.moves(v) && !d.items.Varies(v):
	case d.loop.steps[v] != nil:
		on = onIteration | d.of(d.loop.start(v)) | d.of(d.loop.steps[v])
	case d.outer != nil && d.outer.steps[v] != nil:
		on = onSecond | d.of(d.outer.start(v)) | d.of(d.outer.steps[v])
	case d.planar && v.Op == ir.Load && d.shared(v) && d.flow.Loop(v.Block) == nil && d.writtenLater(v.Accessed()):
		on = onWritten | onFirst | onSecond | d.of(v.Args[1])
	case !d.inOtherLoop(d.loop, v) && (v.Op.IsPure() || d.unchanging(v)):
		for _, a := range v.Args {
			on |= d.of(a)
		}
	default:
		on = onOther
	}
	d.known[v] = on
	return on
}

// writtenLater reports whether nothing writes an object until the loop is over.
func (d *dependences) writtenLater(o *ir.Object) bool {
	for v := range d.Values() {
		if v.Writes() && v.Accessed() == o && ir.Reach(v.Block, nil)[d.loop.Head] {
			return false
		}
	}
	return true
}

// elsewhere returns a copier for another item: what depends on those axes, or lies in the loop, is computed anew.
func (d *dependences) elsewhere(axes dependence) *copier {
	return d.copier(func(v *ir.Value) bool {
		return d.loop.holds(v) || d.of(v)&axes != 0
	})
}
