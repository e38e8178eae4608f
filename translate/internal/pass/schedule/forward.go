package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// People use an element of the result as a variable. These passes make it one, so that a loop which accumulates in
// memory gets the same schedules as one that accumulates in a variable.

// plainlyWritten returns the arguments that the kernel writes, but only by name and never atomically.
func (k Kernel) plainlyWritten() map[*ir.Object]bool {
	plain := map[*ir.Object]bool{}
	for v := range k.Func.Values() {
		if k.shared(v) {
			was, seen := plain[v.Accessed()]
			plain[v.Accessed()] = (was || !seen) && (v.Op == ir.Load || v.Op == ir.Store)
		} else if k.mayTouchWritten(v) {
			return nil
		}
	}
	if usedAtomic(k.Func) != nil { // it may order other items' stores before a load
		return nil
	}
	return plain
}

// mayTouchWritten reports whether v accesses one of several objects, of which some may be a written argument.
func (k Kernel) mayTouchWritten(v *ir.Value) bool {
	return v.Op.Accesses() && v.Accessed() == nil && (v.Args[0].Targets == nil || slices.ContainsFunc(v.Args[0].Targets, k.written))
}

// compare tells whether two accesses of one object are of the very same element, or else certainly of different bytes.
func compare(forms affine.Analysis, v, w *ir.Value) (same, apart bool) {
	gap, constant := forms.Of(w.Args[1]).Minus(forms.Of(v.Args[1])).Constant()
	return constant && gap == 0 && v.Moved() == w.Moved(), constant && (gap >= v.Moved().Size() || gap <= -w.Moved().Size())
}

// forward replaces a load of a written argument by what was last loaded or stored there.
//
//	store &c at x
//	y f32 = load &c at    =>    y is x
func forward(k Kernel) (changed bool) {
	f, plain, forms := k.Func, k.plainlyWritten(), affine.Analysis{}
	flow := f.Flow()
	var earlier values
	for v := range f.Values() {
		if !plain[v.Accessed()] || v.Op == ir.LoadHeader {
			continue
		}
		for _, w := range slices.Backward(earlier) {
			if v.Op != ir.Load || w.Accessed() != v.Accessed() || !flow.Dominates(w.Block, v.Block) {
				continue
			}
			if same, _ := compare(forms, v, w); same && !overwritten(forms, w, v) {
				if changed = true; w.Op == ir.Store {
					w = w.Args[2]
				}
				v.Replace(w)
				break
			}
		}
		earlier = append(earlier, v)
	}
	f.Resolve()
	return changed
}

// overwritten reports whether something may store to a load's element since an access that dominates it.
func overwritten(forms affine.Analysis, from, load *ir.Value) bool {
	seen := map[*ir.Block]bool{}
	var search func(b *ir.Block, list values) bool
	search = func(b *ir.Block, list values) bool {
		for _, w := range slices.Backward(list) {
			if w == from {
				return false
			}
			if w.Op == ir.Store && w.Accessed() == load.Accessed() {
				// The variables of the load's offset are set before from, so they are the same all the way.
				if _, apart := compare(forms, load, w); !apart {
					return true
				}
			}
		}
		return slices.ContainsFunc(b.Preds, func(p *ir.Block) bool {
			first := !seen[p]
			seen[p] = true
			return first && search(p, p.Values)
		})
	}
	return search(load.Block, load.Block.Values[:slices.Index(load.Block.Values, load)])
}

// keepInRegisters gives a variable to the elements that one loop loads and stores in place.
//
//	for k := range n { c[at] += a[k] }    =>    sum := c[at]; for k := range n { sum += a[k] }; if n > 0 { c[at] = sum }
func keepInRegisters(k Kernel) bool {
	if k.Func.Has(ir.Check) { // an offset may be proved from one
		return false
	}
	plain, flow := k.plainlyWritten(), k.Func.Flow()
	for _, shape := range slices.Backward(flow.Loops) {
		l := &loop{Loop: shape, forms: affine.Analysis{}}
		if l.before, l.latch = loops.Edges(flow, shape); l.before == nil || !l.findExit() {
			continue
		}
		for _, v := range l.values() {
			if o := v.Accessed(); v.Op == ir.Store && plain[o] && o.Host.Direct() {
				if elements := l.fixedElements(o); elements != nil {
					k.keep(l, flow, elements)
					return true
				}
			}
		}
	}
	return false
}

// fixedElements returns a loop's accesses of an object, element by element, if it loads each and none moves.
func (l *loop) fixedElements(o *ir.Object) (elements []values) {
next:
	for _, v := range l.values() {
		if v.Accessed() != o {
			continue
		}
		if l.forms.Of(v.Args[1]).Has(l.holds) || !isNumber(v.Moved()) {
			return nil
		}
		for i, accesses := range elements {
			if same, apart := compare(l.forms, v, accesses[0]); same {
				elements[i] = append(accesses, v)
				continue next
			} else if !apart {
				return nil
			}
		}
		if v.Op != ir.Load {
			return nil
		}
		elements = append(elements, values{v})
	}
	return elements
}

// keep redirects the accesses of each element to a private variable, which tidying makes a value.
func (k Kernel) keep(l *loop, flow *ir.Flow, elements []values) {
	f := k.Func
	var always []bool
	for _, accesses := range elements {
		always = append(always, slices.ContainsFunc(accesses, func(v *ir.Value) bool { return v.Writes() && flow.Dominates(v.Block, l.latch) }))
	}
	s := &scheduler{Kernel: k, builder: builder{ir.Builder{Func: f}}}
	l.before = f.SplitEdge(l.before, l.Head)
	after := f.SplitEdge(l.test, l.after)
	s.Block, s.Pos = l.before, elements[0][0].Pos
	var offsets values
	for _, accesses := range elements {
		offset := s.polynomial(l.forms.Of(accesses[0].Args[1]))
		k.requireElement(&s.builder, accesses[0], offset)
		offsets = append(offsets, offset)
	}
	entered := s.Bool(true)
	if !l.testsLast() {
		entered = s.Binary(ir.Eq, s.atStart(l).of(l.test.Cond), s.Bool(l.test.Succs[1] == after))
	}
	variable := func(name string, first *ir.Value) *ir.Value {
		ref := s.Ref(s.NewObject(ir.Object{Name: name, Elem: first.Type.Size(), Count: 1}))
		s.store(ref, s.number(0), first)
		return ref
	}
	for i, accesses := range elements {
		argument, t := accesses[0].Args[0], accesses[0].Type
		s.Block = l.before
		own, touched := variable(argument.Obj.Name, s.Op(ir.Load, t, argument, offsets[i])), variable("touched", s.number(0))
		for _, v := range accesses {
			v.Args[0], v.Args[1] = own, s.Int(0)
		}
		if !slices.ContainsFunc(accesses, (*ir.Value).Writes) {
			continue
		}
		// An element that the item has not written may be another's to write, as a flag is.
		s.Block = after
		store := entered
		if !always[i] {
			store = s.Binary(ir.Ne, s.load(ir.I32, touched, s.number(0)), s.number(0))
		}
		s.before(func() {
			s.when(store, func() { s.Op(ir.Store, ir.Void, argument, offsets[i], s.load(t, own, s.number(0))) })
		})
		after = s.Block
		s.Rebuild(func(v *ir.Value) bool { return v.Writes() && slices.Contains(accesses, v) }, func(v *ir.Value) {
			s.Block.Append(v)
			s.store(touched, s.number(0), s.Binary(ir.Or, s.load(ir.I32, touched, s.number(0)), s.number(1)))
		})
	}
}

// carry passes to the next iteration what it would load from where this one stores.
//
//	for i := 1; i < n; i++ { r[i] += r[i-1] }    =>    last := r[0]; for i := 1; i < n; i++ { last += r[i]; r[i] = last }
func (s *scheduler) carry(l *loop) bool {
	plain, all := s.plainlyWritten(), l.values()
	for _, store := range all {
		if store.Op != ir.Store || !plain[store.Accessed()] || !s.always(l, store) ||
			slices.ContainsFunc(all, func(v *ir.Value) bool { return v != store && v.Writes() && v.Accessed() == store.Accessed() }) {
			continue
		}
		stride, ok := l.stride(store)
		at := slices.IndexFunc(all, func(v *ir.Value) bool {
			return ok && v.Op == ir.Load && v.Accessed() == store.Accessed() && v.Type == store.Moved() && s.movable(l, v) &&
				len(l.forms.Of(v.Args[1]).Plus(stride).Minus(l.forms.Of(store.Args[1]))) == 0
		})
		if at < 0 {
			continue
		}
		s.require(l)
		load, c := all[at], s.atStart(l)
		var first *ir.Value
		s.Block = l.before
		s.before(func() {
			first = s.choose(s.Binary(ir.Lt, s.number(0), l.trips), values{s.Const(load.Type, 0)}, func() values { return values{c.of(load)} })[0]
		})
		last := s.NewPhi(l.Head, load.Type, first, first)
		last.Args[l.Head.PredIndex(l.latch)] = store.Args[2]
		load.Replace(last)
		s.Order()
		s.Resolve()
		return true
	}
	return false
}
