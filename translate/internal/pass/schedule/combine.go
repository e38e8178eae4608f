package schedule

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Combine is for atomic operations on a few addresses, which memory would take one at a time. If no item reads what
// they do, only their total matters. So a thread runs many items, and the team adds its total once, at its end.
//
//	atomic.AddInt64(sum, p)          =>    own += p                              // one address: a register
//	atomic.AddUint32(&bins[b], 1)    =>    atomic.AddUint32(&teamBins[b], 1)     // any address: a table in local memory
func Combine(k Kernel) *Plan {
	if !k.Func.Has(ir.Atomic) {
		return nil
	}
	normalise(k)
	if v := usedAtomic(k.Func); v != nil {
		k.Note(v.Pos, "the result of this atomic operation is used, so none is combined with others")
		return nil
	}
	loadWords(k)
	s := newScheduler(k)
	totals := s.totals()
	if len(totals) == 0 || !s.sizeTables(totals) {
		return nil
	}
	looping := len(k.Func.Flow().Loops) > 0
	run, width, along := s.adjacentItems(looping), tuning.CombinedTeam, 0
	if survey.Dims(k.Func)[1] {
		width, along = tuning.CombinedWidth, 1
	}
	s.plan.Team, s.plan.Teams, s.plan.Threads = tuning.CombinedTeam, tuning.CombinedTeams, tuning.CombinedThreads
	s.plan.Tile[0], s.plan.Tile[1], s.plan.Scale[along] = width*run, s.plan.Team/width, tuning.CombinedScale
	s.redirect(totals)

	// In each round, the team takes a tile of the least size, and the thread a run of items in it.
	var places [2]*ir.Value
	var items *ir.Block
	s.wrap(func(item func()) {
		s.clear(totals)
		row, column := s.divide(s.thread, width)
		places = [2]*ir.Value{s.plus(s.first(0), s.times(column, run)), s.plus(s.first(1), row)}
		end := s.Binary(ir.Min, s.size(along), s.plus(s.first(along), s.exact(ir.Shl, s.number(s.plan.Tile[along]), s.scale(along))))
		s.repeat(places[along], end, s.plan.Tile[along], nil, func(place *ir.Value, _ values) values {
			places[along] = place
			limit := s.Binary(ir.Min, s.size(0), s.plus(places[0], s.number(run)))
			s.repeat(places[0], limit, 1, nil, func(x *ir.Value, _ values) values {
				places[0], items = x, x.Block
				item()
				return nil
			})
			return nil
		})
		s.flush(totals)
	})
	s.attributeChecks(s.Bool(true), places[:]...)
	plan := s.finish(places[0], places[1])
	if run > 1 && !looping {
		s.inRuns(items, run)
	}
	return plan
}

// adjacentItems returns how many adjacent items a thread should run together, for the sake of wide loads. Items with
// loops get none, and only take a whole word between them.
func (s *scheduler) adjacentItems(looping bool) int {
	f, forms, smallest := s.Func, affine.Analysis{}, wideBytes
	for v := range f.Values() {
		if s.unchanging(v) && v.Op == ir.Load {
			_, across, ok := forms.Of(v.Args[1]).Linear(s.Leaf(ir.GlobalID, ir.I32, 0))
			if n, constant := across.Constant(); ok && constant && n >= v.Type.Size() && n <= wideBytes && n == int64(floorPower(int(n))) {
				smallest = min(smallest, int(n))
			}
		}
	}
	if looping {
		return max(4/smallest, 1)
	}
	return min(wideBytes/smallest, floorPower(tuning.CombinedSize/f.Size()))
}

// inRuns unrolls the loop over a thread's adjacent items.
func (s *scheduler) inRuns(head *ir.Block, run int) {
	s.Order()
	s.separateLoops()
	l := s.counted(s.flow.Loop(head))
	if l == nil { // no item comes to its end
		return
	}
	r := s.newRunner(l, func(*ir.Value) bool { return true })
	r.length = run
	s.replace(l, func() values { return r.emit(s.number(0), l.trips, s.number(0), s.number(1), nil) })
}

// commutes reports whether all accesses of an object are atomic operations whose order cannot matter. No atomic
// operation's result is used.
func (k Kernel) commutes(o *ir.Object) bool {
	var first *ir.Value
	for v := range k.Func.Values() {
		if v.Accessed() != o {
			continue
		}
		if first = cmp.Or(first, v); v.Op != ir.Atomic || v.Int != first.Int || combinable[v.Int] == 0 || k.rounds(v) {
			return false
		}
	}
	return true
}

// rounds reports whether an atomic operation's rounding forbids combining it with others.
func (k Kernel) rounds(v *ir.Value) bool {
	return v.Int == ir.AtomicAdd && v.Moved().IsFloat() && !k.FastMath
}

// combineInTeam combines the atomic operations of a kernel that has its teams already. Tables would not pay for one
// operation of each item.
func (s *scheduler) combineInTeam() {
	s.Order()
	flow := s.Flow()
	totals := slices.DeleteFunc(s.totals(), func(t *total) bool {
		return !t.fixed && !slices.ContainsFunc(t.atomics, func(v *ir.Value) bool { return flow.Loop(v.Block) != nil })
	})
	if len(totals) == 0 || s.Has(ir.Check) || !s.sizeTables(totals) {
		return
	}
	s.redirect(totals)
	s.wrap(func(item func()) {
		s.clear(totals)
		item()
		s.flush(totals)
	})
}

// A total is the atomic operations of one kind on one object, or on one address in it.
type total struct {
	atomics values
	op      ir.Op
	fixed   bool // all items use the same address
	place   *ir.Value
	slots   *ir.Value // in a table
}

var combinable = map[int64]ir.Op{
	ir.AtomicAdd: ir.Add, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor, ir.AtomicMin: ir.Min, ir.AtomicMax: ir.Max,
}

func (t *total) typ() ir.Type       { return t.atomics[0].Moved() }
func (t *total) object() *ir.Object { return t.atomics[0].Accessed() }

// totals groups the atomic operations that may wait until the team's end.
func (s *scheduler) totals() (list []*total) {
	forms, all := affine.Analysis{}, slices.Collect(s.Values())
	if slices.ContainsFunc(all, s.mayTouchWritten) {
		return nil
	}
	for _, v := range all {
		o := v.Accessed()
		if v.Op != ir.Atomic || !s.shared(v) || !o.Host.Direct() || combinable[v.Int] == 0 {
			continue
		}
		if s.rounds(v) {
			s.Note(v.Pos, "these float additions are made one by one; fastmath would let them be combined")
			continue
		}
		if i := slices.IndexFunc(all, func(w *ir.Value) bool {
			return s.shared(w) && w.Accessed() == o && (w.Op != ir.Atomic || w.Int != v.Int) && mayMeet(forms, v, w)
		}); i >= 0 {
			s.Note(all[i].Pos, "this may touch the same memory as an atomic operation of another kind, which cannot then be combined")
			continue
		}
		offset := forms.Of(v.Args[1])
		fixed := !offset.Has(func(v *ir.Value) bool { return v.Op != ir.Input && (v.Op != ir.Convert || v.Args[0].Op != ir.Input) })
		if !fixed && !offset.Has(func(v *ir.Value) bool { return !v.Op.IsLeaf() && v.Op != ir.Convert }) &&
			offset.Has(func(v *ir.Value) bool { return v.Op == ir.GlobalID && v.Int == 0 }) && !survey.Dims(s.Func)[1] {
			continue // each item has an address of its own
		}
		if i := slices.IndexFunc(list, func(t *total) bool {
			w := t.atomics[0]
			return w.Accessed() == o && w.Int == v.Int && w.Moved() == v.Moved() && t.fixed == fixed && (!fixed || len(offset.Minus(forms.Of(w.Args[1]))) == 0)
		}); i >= 0 {
			list[i].atomics = append(list[i].atomics, v)
		} else {
			list = append(list, &total{atomics: values{v}, op: combinable[v.Int], fixed: fixed})
		}
	}
	return list
}

func (k Kernel) written(o *ir.Object) bool { return o.Space == ir.Global && !k.Unwritten(o) }

// mayMeet reports whether two accesses of one object, by any items, may touch the same bytes.
func mayMeet(forms affine.Analysis, v, w *ir.Value) bool {
	offsets := func(access *ir.Value) (at ir.Offsets) {
		for _, t := range forms.Of(access.Args[1]) {
			if len(t.Factors) == 0 {
				at.At += t.Times
			} else {
				at = at.Plus(t.Times & -t.Times) // a power of two, which wrapping does not disturb
			}
		}
		return at
	}
	return v.Accessed().Untyped || v.Moved() == w.Moved() && offsets(v).Meets(offsets(w))
}

// sizeTables gives each table as much local memory as its whole object has. The runtime sees whether that fits.
func (s *scheduler) sizeTables(totals []*total) bool {
	tables := slices.DeleteFunc(slices.Clone(totals), func(t *total) bool { return t.fixed })
	size := func(t *total) *ir.Value {
		return s.inEntry(func() *ir.Value { return s.Binary(ir.Mul, s.Elements(t.object()), s.Int(t.object().Elem)) })
	}
	if i := slices.IndexFunc(tables, func(t *total) bool { return size(t).Op == ir.Const && size(t).Int > tuning.TableBytes }); i >= 0 {
		s.Note(tables[i].atomics[0].Pos, "this table is too large for local memory, so its atomic operations are not combined")
		return false
	}
	if len(totals)-len(tables) > tuning.CombinedTotals {
		return false
	}
	s.plan.Sized = map[*ir.Object]int{}
	for _, t := range tables {
		bytes := size(t)
		s.Guard.Require(s.Func, bytes, s.entry, guard.Interval{Lo: 0, Hi: tuning.TableBytes})
		table := s.NewObject(ir.Object{Space: ir.Local, Name: "table", Elem: t.typ().Size(), Count: -1, Scratch: true})
		t.place, s.plan.Sized[table] = s.Ref(table), s.Guard.Excess(s.Func, bytes, s.entry, 0)
		t.slots = s.inEntry(func() *ir.Value { slots, _ := s.divide(s.Convert(ir.I32, bytes), int(table.Elem)); return slots })
	}
	return true
}

// redirect has the atomic operations work on the thread's own totals, and on the team's tables.
func (s *scheduler) redirect(totals []*total) {
	for _, t := range totals {
		if t.fixed {
			t.place = s.Ref(s.NewObject(ir.Object{Name: "own", Elem: t.typ().Size(), Count: 1}))
		}
		s.Rebuild(func(v *ir.Value) bool { return slices.Contains(t.atomics, v) }, func(v *ir.Value) {
			if first := s.number(0); t.fixed {
				s.store(t.place, first, s.Binary(t.op, s.load(t.typ(), t.place, first), v.Args[2]))
			} else {
				s.inTable(t, v.Args[1], v.Args[2])
			}
		})
	}
}

// inTable emits an atomic operation on a table. GPUs have only 32-bit ones there, and make wider ones of a slow loop.
// Nobody reads the table yet, so its halves can be updated apart.
func (s *scheduler) inTable(t *total, offset, x *ir.Value) {
	atomic := func(offset, x *ir.Value) *ir.Value {
		return s.Emit(ir.Value{Op: ir.Atomic, Type: x.Type, Int: t.atomics[0].Int, Args: values{t.place, offset, x}})
	}
	if x.Type.Size() != 8 || x.Type.IsFloat() || t.op == ir.Min || t.op == ir.Max {
		atomic(offset, x)
		return
	}
	low, high := s.Convert(ir.U32, x), s.Convert(ir.U32, s.Binary(ir.Shr, x, s.Int(32)))
	if old := atomic(offset, low); t.op == ir.Add {
		high = s.Binary(ir.Add, high, s.Select(s.Binary(ir.Lt, s.Binary(ir.Add, old, low), low), s.Const(ir.U32, 1), s.Const(ir.U32, 0)))
	}
	s.when(s.Binary(ir.Ne, high, s.identity(t.op, ir.U32)), func() { atomic(s.Field(offset, 4), high) })
}

func (s *scheduler) eachSlot(t *total, visit func(i *ir.Value)) {
	s.repeat(s.thread, t.slots, s.plan.Team, nil, func(i *ir.Value, _ values) values { visit(i); return nil })
}

func (s *scheduler) clear(totals []*total) {
	for _, t := range totals {
		if identity := s.identity(t.op, t.typ()); t.fixed {
			s.store(t.place, s.number(0), identity)
		} else {
			s.eachSlot(t, func(i *ir.Value) { s.store(t.place, i, identity) })
		}
	}
	if slices.ContainsFunc(totals, func(t *total) bool { return !t.fixed }) {
		s.barrier()
	}
}

// flush applies the team's totals to the arguments. One that changes nothing is left out, and with it any address
// that no item has used, which may not exist.
func (s *scheduler) flush(totals []*total) {
	apply := func(t *total, offset, x *ir.Value) {
		bits := func(v *ir.Value) *ir.Value { return s.Op(ir.Bitcast, v.Type.Unsigned(), v) }
		s.when(s.Binary(ir.Ne, bits(x), bits(s.identity(t.op, x.Type))), func() {
			v := t.atomics[0]
			s.Pos = v.Pos
			s.Emit(ir.Value{Op: ir.Atomic, Type: v.Type, Int: v.Int, Args: values{v.Args[0], offset, x}})
		})
	}
	fixed := slices.DeleteFunc(slices.Clone(totals), func(t *total) bool { return !t.fixed })
	var own values
	for _, t := range fixed {
		own = append(own, s.load(t.typ(), t.place, s.number(0)))
	}
	if own == nil {
		s.barrier()
	} else {
		own = s.allReduce(s.wholeTeam(), own, func(x, y values) (merged values) {
			for i, t := range fixed {
				merged = append(merged, s.Binary(t.op, x[i], y[i]))
			}
			return merged
		})
	}
	s.when(s.Binary(ir.Eq, s.thread, s.number(0)), func() {
		for i, t := range fixed {
			apply(t, s.polynomial(affine.Analysis{}.Of(t.atomics[0].Args[1])), own[i])
		}
	})
	for _, t := range totals {
		if !t.fixed {
			s.eachSlot(t, func(i *ir.Value) { apply(t, s.at(t.place, i), s.load(t.typ(), t.place, i)) })
		}
	}
}
