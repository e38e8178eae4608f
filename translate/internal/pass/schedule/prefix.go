package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A loop that may leave early, by a branch or by a check, has no count that a team could share. So it gets a prefix: a
// loop that has one, and that runs the iterations before the one that leaves. The loop itself goes on from there, and
// leaves in its own way, with its own fault.
//
//	for i := range row {                    stop := len(row)
//		if row[i] == 0 { break }            for i := range row {
//		h = mix(h, row[i])          =>          v := row[i]
//	}                                           if stop == len(row) { if v == 0 { stop = i } else { h = mix(h, v) } }
//	                                        }
//	                                        for i := stop; i < len(row); i++ { as before }
//
// So the start of one iteration runs twice, and must have no effect.

// A prefix is known by the phi that holds where it has stopped, which keeps its first value until then.
type prefix struct {
	stop   *ir.Value
	breaks bool      // it may stop where there is no fault
	end    *ir.Block // between it and the loop itself
	rows   values    // if it is clipped, its loads of the item's own rows
}

// addPrefixes gives one to each loop along a row that needs it in order to be staged.
func addPrefixes(k Kernel) (list []prefix) {
	k.Note = func(*ir.Pos, string) {}
	for tried := map[*ir.Block]bool{}; ; {
		shapes := k.Func.Flow().Loops
		i := slices.IndexFunc(shapes, func(l *ir.Loop) bool {
			return !l.Inner && !tried[l.Head] && leavesEarly(l) && loops.Has(l, loadsArgument)
		})
		if i < 0 || len(tried) == tuning.StagePrefixes {
			if len(tried) > 0 {
				pass.Tidy(k.Func)
			}
			return list
		}
		head, s := shapes[i].Head, newScheduler(k)
		tried[head] = true
		s.separateLoops()
		if l := s.countedAtMost(s.flow.Loop(head)); l != nil && s.suitsPrefix(l) {
			list = append(list, s.addPrefix(l))
		}
	}
}

func loadsArgument(v *ir.Value) bool {
	return v.Op == ir.Load && v.Accessed() != nil && v.Accessed().Space == ir.Global
}

func isCheck(v *ir.Value) bool { return v.Op == ir.Check }

// exit returns the successor of b that is outside a loop, or nil.
func exit(l *ir.Loop, b *ir.Block) *ir.Block {
	if i := slices.IndexFunc(b.Succs, func(next *ir.Block) bool { return !slices.Contains(l.Blocks, next) }); i >= 0 {
		return b.Succs[i]
	}
	return nil
}

func leavesEarly(l *ir.Loop) bool {
	exits := slices.DeleteFunc(slices.Clone(l.Blocks), func(b *ir.Block) bool { return exit(l, b) == nil })
	return len(exits) > 1 || loops.Has(l, isCheck)
}

// countedAtMost describes a loop as if its count were its only way out, or returns nil.
func (s *scheduler) countedAtMost(shape *ir.Loop) *loop {
	before, latch := loops.Edges(s.flow, shape)
	for _, test := range []*ir.Block{shape.Head, latch} {
		if before == nil || exit(shape, test) == nil {
			continue
		}
		if l := (&loop{Loop: shape, before: before, latch: latch, test: test, after: exit(shape, test)}); l.testsAtAnEnd() && s.findTrips(l) {
			return l
		}
	}
	return nil
}

func (l *loop) breaksAt(b *ir.Block) bool {
	return b != l.test && !slices.Contains(l.counts, b) && exit(l.Loop, b) != nil
}

// suitsPrefix reports whether a loop can have a prefix, and a team could then move a row of it.
func (s *scheduler) suitsPrefix(l *loop) bool {
	written, effects := s.fromWritten(), false
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if isCheck(v) && (effects || written.Varies(v.Args[0])) {
				return false
			}
			effects = effects || v.Op.HasEffect() && !isCheck(v)
		}
		if effects && l.breaksAt(b) {
			return false
		}
	}
	d, place := s.dependences(l, nil, false), s.Leaf(ir.GlobalID, ir.I32, 0)
	return (l.trips.Op != ir.Const || l.trips.Int > tuning.StageTrips) && d.runsInStep(l) && s.checkBefore(l.before) == nil &&
		slices.ContainsFunc(l.values(), func(v *ir.Value) bool {
			return s.loadsAhead(l, v) && d.of(v.Args[1]) == onIteration|onFirst && l.walksRow(v) && !l.slides(v, place) && !d.neighboursShare(v)
		})
}

// steady reports whether every iteration makes an access of a direct argument, at an offset that moves with it.
func (s *scheduler) steady(l *loop, v *ir.Value) bool {
	o := v.Accessed()
	return o != nil && o.Space == ir.Global && o.Host.Direct() && s.advances(l, v)
}

// advances is steady, for any memory.
func (s *scheduler) advances(l *loop, v *ir.Value) bool {
	stride, ok := l.stride(v)
	return ok && s.always(l, v) && len(stride) > 0 && !l.forms.Of(v.Args[1]).Has(l.holds)
}

// loadsAhead reports whether a prefix makes a load even after it has stopped.
func (s *scheduler) loadsAhead(l *loop, v *ir.Value) bool {
	return v.Op == ir.Load && s.unchanging(v) && s.steady(l, v)
}

// storesAfterFaults reports whether a prefix makes a store even after it has stopped. Only a fault may then have
// stopped it, which leaves the contents of written memory open, and the loop must not see what it stores.
func (s *scheduler) storesAfterFaults(l *loop, v *ir.Value) bool {
	return v.Op == ir.Store && isNumber(v.Moved()) && s.steady(l, v) && l.walksRow(v) && !slices.ContainsFunc(l.Blocks, l.breaksAt) &&
		!slices.ContainsFunc(slices.Collect(s.Values()), func(w *ir.Value) bool {
			return w != v && w.Accessed() == v.Accessed() && (l.holds(w) || w.Op != ir.Store)
		})
}

func (s *scheduler) addPrefix(l *loop) prefix {
	s.require(l)
	var loads, stores values
	for _, v := range l.values() {
		if s.loadsAhead(l, v) {
			loads = append(loads, v)
		} else if s.storesAfterFaults(l, v) {
			stores = append(stores, v)
		}
	}
	p, moved := s.emitPrefix(l, func() *ir.Value {
		if l.testsLast() { // the loop itself makes at least one iteration
			return s.plus(l.trips, s.number(-1))
		}
		return l.trips
	}, true, loads, stores, nil)
	for _, v := range moved {
		s.Block = v.Block
		s.requireElement(&s.builder, v, v.Args[1])
	}
	return p
}

// emitPrefix puts a prefix before a loop, of as many iterations as count emits. It makes those loads and stores even after
// it has stopped, if it can stop, and leaves out those checks. It also returns its own forms of the loads and stores.
func (s *scheduler) emitPrefix(l *loop, count func() *ir.Value, stops bool, loads, stores, passed values) (p prefix, moved values) {
	first := s.NewBlock()
	s.Block, s.Pos, p.breaks = first, l.pos, slices.ContainsFunc(l.Blocks, l.breaksAt)
	trips, state := count(), l.starts()
	if stops {
		state = append(values{trips}, state...)
	}
	_, final := s.repeat(s.number(0), trips, 1, state, func(i *ir.Value, carried values) values {
		move := func(v *ir.Value, stored ...*ir.Value) *ir.Value {
			s.Pos = v.Pos
			moved = append(moved, s.Op(v.Op, v.Type, append(values{v.Args[0], s.offsetIn(l, l.forms.Of(v.Args[1]), i)}, stored...)...))
			return moved[len(moved)-1]
		}
		c, idle := s.copier(l.holds), slices.Clone(carried)
		c.made = slices.Concat(loads, stores, passed)
		for _, v := range loads {
			c.copies[v] = move(v)
		}
		if !stops {
			return c.iterate(l, i, carried, nil)
		}
		p.stop = carried[0]
		for _, v := range stores {
			idle = append(idle, s.Const(v.Moved(), 0))
		}
		next := s.choose(s.Binary(ir.Eq, p.stop, trips), idle, func() values { return c.iterateOrStop(l, i, idle, stores) })
		for n, v := range stores {
			move(v, next[len(carried)+n])
		}
		return next[:len(carried)]
	})
	if !stops {
		final = append(values{trips}, final...)
	}

	c, phis := s.copier(l.holds), l.Head.Phis()
	c.iterations[l] = final[0]
	for n, phi := range l.carried {
		c.copies[phi] = final[1+n]
	}
	var starts values
	for _, phi := range phis {
		starts = append(starts, c.of(phi))
	}
	in := l.Head.PredIndex(l.before)
	for n, phi := range phis {
		phi.Args[in] = starts[n]
	}
	l.before.Succs[0], first.Preds = first, []*ir.Block{l.before}
	l.Head.Preds[in], s.Block.Succs = s.Block, []*ir.Block{l.Head}
	p.end = s.Block
	s.Order()
	return p, moved
}

// offsetIn computes a polynomial of a loop's forms for iteration i.
func (s *scheduler) offsetIn(l *loop, offset affine.Polynomial, i *ir.Value) *ir.Value {
	return s.polynomialOf(offset, func(v *ir.Value) *ir.Value {
		if v == l.iteration {
			return i
		}
		return v
	})
}

// iterateOrStop emits iteration i of a prefix. Its state is where it has stopped, the carried values, and what each of
// those stores is given. It returns the next, which but for the first is the same if the iteration leaves.
func (c *copier) iterateOrStop(l *loop, i *ir.Value, state, stores values) (next values) {
	c.stopped = c.NewBlock()
	done := append(values{state[0]}, c.iterate(l, i, state[1:][:len(l.carried)], func(v *ir.Value) bool {
		if isCheck(v) {
			c.stopUnless(c.of(v.Args[0]))
		}
		return isCheck(v)
	})...)
	for _, v := range stores {
		done = append(done, c.of(v.Args[2]))
	}
	join := c.NewBlock()
	c.Block.Link(join)
	c.stopped.Link(join)
	c.Block = join
	for n, otherwise := range append(values{i}, state[1:]...) {
		next = append(next, c.NewPhi(join, otherwise.Type, done[n], otherwise))
	}
	return next
}

func (c *copier) stopUnless(cond *ir.Value) {
	on, off := c.Branch(cond)
	off.Link(c.stopped)
	c.Block = on
}
