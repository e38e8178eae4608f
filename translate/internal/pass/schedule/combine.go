package schedule

import (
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
	s := newScheduler(k)
	totals := s.totals()
	if len(totals) == 0 || !s.sizeTables(totals) {
		return nil
	}
	items := tuning.CombinedItems
	if len(k.Func.Flow().Loops) > 0 || k.Func.Size() > tuning.CombinedSize {
		items = 1 // they are work enough, and there may be few of them
	}
	width := tuning.CombinedTeam
	if survey.Dims(k.Func)[1] {
		width = tuning.CombinedWidth
	}
	s.plan.Team, s.plan.Threads = tuning.CombinedTeam, tuning.CombinedThreads
	along := 0 // a thread's items follow each other along this dimension
	if s.plan.Tile[0] = width * items; width < s.plan.Team {
		along, s.plan.Tile[0], s.plan.Tile[1] = 1, width, s.plan.Team/width*items
	}
	s.redirect(totals)

	// The thread's first item, and how many it has.
	var places [2]*ir.Value
	apart := s.plan.Tile[along] / items
	count := s.inEntry(func() *ir.Value {
		row, column := s.divide(s.thread, width)
		places = [2]*ir.Value{s.plus(s.first(0), column), s.plus(s.first(1), row)}
		left, _ := s.divide(s.Binary(ir.Max, s.plus(s.exact(ir.Sub, s.size(along), places[along]), s.number(apart-1)), s.number(0)), apart)
		return s.Select(s.Binary(ir.Lt, places[0], s.size(0)), s.Binary(ir.Min, left, s.number(items)), s.number(0))
	})
	s.eachItem(count, func(i *ir.Value) *ir.Value {
		places[along] = s.plus(places[along], s.times(i, apart))
		return s.Bool(true)
	})
	s.flush(totals)
	s.Block = s.SplitEdge(s.entry, s.entry.Succs[0])
	s.before(func() { s.clear(totals) })
	for v := range s.Values() {
		if v.Op == ir.Check {
			v.Args, v.Int = append(v.Args, places[:]...), int64(len(places))
		}
	}
	return s.finish(places[0], places[1])
}

// before emits code, which may have branches, at the end of the current block but before its way out.
func (s *scheduler) before(emit func()) {
	exit := s.NewBlock()
	s.Block.MoveExit(exit)
	emit()
	exit.MoveExit(s.Block)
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

func (t *total) typ() ir.Type       { return moved(t.atomics[0]) }
func (t *total) object() *ir.Object { return t.atomics[0].Accessed() }

// totals groups the atomic operations that may wait until the team's end.
func (s *scheduler) totals() (list []*total) {
	forms, all := affine.Analysis{}, slices.Collect(s.Values())
	if slices.ContainsFunc(all, func(v *ir.Value) bool {
		return v.Op.Accesses() && v.Accessed() == nil && (v.Args[0].Targets == nil || slices.ContainsFunc(v.Args[0].Targets, s.written))
	}) {
		return nil
	}
	for _, v := range all {
		o := v.Accessed()
		if v.Op != ir.Atomic || !s.shared(v) || !o.Host.Direct() || combinable[v.Int] == 0 {
			continue
		}
		if moved(v).IsFloat() && !s.FastMath {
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
			offset.Has(func(v *ir.Value) bool { return v.Op == ir.GlobalID && v.Int == 0 }) && !survey.Dims(s.Kernel.Func)[1] {
			continue // each item has an address of its own
		}
		if i := slices.IndexFunc(list, func(t *total) bool {
			w := t.atomics[0]
			return w.Accessed() == o && w.Int == v.Int && moved(w) == moved(v) && t.fixed == fixed && (!fixed || len(offset.Minus(forms.Of(w.Args[1]))) == 0)
		}); i >= 0 {
			list[i].atomics = append(list[i].atomics, v)
		} else {
			list = append(list, &total{atomics: values{v}, op: combinable[v.Int], fixed: fixed})
		}
	}
	return list
}

func (k Kernel) written(o *ir.Object) bool { return o.Space == ir.Global && !k.Unwritten(o) }

// mayMeet reports whether two accesses of one object, by any items, may touch the same bytes. Memory keeps Go's types.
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
	return moved(v) == moved(w) && offsets(v).Meets(offsets(w))
}

// sizeTables shares the team's local memory among the tables. Each mirrors its whole object.
func (s *scheduler) sizeTables(totals []*total) bool {
	tables := slices.DeleteFunc(slices.Clone(totals), func(t *total) bool { return t.fixed })
	for i, t := range tables {
		room, o := tuning.TableBytes/int64(len(tables))&^7, t.object()
		elements := s.Elements(o)
		if elements.Op == ir.Const {
			if elements.Int*o.Elem > room {
				return false
			}
			room = elements.Int * o.Elem
		}
		s.Guard.Require(s.Kernel.Func, elements, s.entry, guard.Interval{Lo: 0, Hi: room / o.Elem})
		t.place = s.local("table", i, t.typ(), int(room/t.typ().Size()))
		t.slots = s.inEntry(func() *ir.Value { return s.times(s.Convert(ir.I32, elements), int(o.Elem/t.typ().Size())) })
	}
	return len(totals)-len(tables) <= tuning.CombinedTotals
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
				s.Emit(ir.Value{Op: ir.Atomic, Type: v.Type, Int: v.Int, Args: values{t.place, v.Args[1], v.Args[2]}})
			}
		})
	}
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
		own = s.allReduce(lanes{s.plan.Team, 1, s.thread, s.number(0)}, own, func(x, y values) (merged values) {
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
