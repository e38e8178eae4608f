package schedule

import (
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Several threads, its lanes, run one item. All run the code outside its loops, and only the first stores there.
//
//	for i := range row { sum += row[i] }    =>    for i := lane; i < len(row); i += lanes { part += row[i] }
//	                                              sum = the lanes' parts, merged in local memory
//
// Where the order must be kept, the lanes compute a chunk of terms, and the first adds them up.

// Split gives each item's row to a few threads, which read it side by side.
func Split(k Kernel) *Plan { return split(k, false) }

// Spread gives each item a large team, for ranges that cannot fill a device.
func Spread(k Kernel) *Plan { return split(k, true) }

// A splitLoop is a loop whose iterations can run apart, except for what it carries.
type splitLoop struct {
	*loop
	dependent  map[*ir.Value]bool
	reductions []reduction
	ordered    bool
	terms      values // from which the dependent values of an ordered loop are computed
}

type splitter struct {
	*scheduler
	lanes
	leader, active *ir.Value
}

func split(k Kernel, few bool) *Plan {
	if normalise(k); !k.loopsCanMove() {
		return nil
	}
	s := &splitter{scheduler: newScheduler(k)}
	outside := k.Func.Size()
	s.separateLoops()
	var list []*splitLoop
	for _, l := range s.innermost() {
		if list = append(list, s.splittable(l)); list[len(list)-1] == nil {
			return nil
		}
		outside -= len(l.values())
	}
	if outside > tuning.SplitOutside || !s.arrange(list, few) {
		return nil
	}
	guarded := s.storesToOrder(list)
	if d := s.divergence(true, false); s.items > 1 && (slices.ContainsFunc(list, func(l *splitLoop) bool { return d.Divergent(l.before) }) ||
		slices.ContainsFunc(guarded, func(v *ir.Value) bool { return d.Divergent(v.Block) })) {
		return nil
	}
	for _, l := range list {
		s.require(l.loop)
	}
	x := s.inEntry(func() (x *ir.Value) {
		s.lane, s.lanes.item = s.divide(s.thread, s.items)
		x, s.active = s.scheduler.item(0, s.lanes.item)
		s.leader = s.Binary(ir.And, s.active, s.Binary(ir.Eq, s.lane, s.number(0)))
		return x
	})
	for _, l := range list {
		s.replace(l.loop, func() values { return s.run(l) })
	}
	s.Rebuild(func(v *ir.Value) bool { return slices.Contains(guarded, v) }, func(v *ir.Value) {
		s.barrier()
		s.accessIf(s.leader, *v)
		s.barrier()
	})
	s.mask(func(v *ir.Value) *ir.Value {
		if v.Writes() {
			return s.leader
		}
		return s.active
	})
	if s.localBytes() > tuning.TeamLocalBytes {
		return nil
	}
	return s.finish(x, nil)
}

// arrange chooses the team, and the launches for which it pays. It reports false if there are none.
func (s *splitter) arrange(list []*splitLoop, few bool) bool {
	var rows, columns, ordered bool
	for _, l := range list {
		d := s.dependences(l.loop, nil, false)
		for _, v := range l.values() {
			if o := v.Accessed(); o != nil && o.Space == ir.Global {
				rows = rows || l.walksRow(v) && d.of(v.Args[1])&onFirst != 0
				columns = columns || l.walksColumn(v, s.Leaf(ir.GlobalID, ir.I32, 0))
			}
		}
		ordered = ordered || l.ordered
	}
	s.items = 1
	trips := int64(tuning.SplitTrips)
	switch {
	case !few && (!rows || columns):
		return false
	case !few:
		if s.count = tuning.SplitLanes; ordered && len(list) == 1 {
			s.worthFew(tuning.SplitOrderedItems) // more of them are better staged
		}
	case columns:
		s.items, s.count = tuning.SpreadColumns, tuning.SpreadTeam/tuning.SpreadColumns
		s.worthFew(tuning.SpreadColumnItems)
	default:
		s.count, trips = tuning.SpreadTeam, tuning.SpreadTrips
		s.worthFew(tuning.SpreadItems)
	}
	s.plan.Team, s.plan.Tile[0] = s.count*s.items, s.items
	for _, l := range list {
		if l.trips.Op == ir.Const && l.trips.Int < trips {
			return false
		}
		s.worth(l.trips, l.before, trips)
	}
	return true
}

func near(stride affine.Polynomial, ok bool) bool {
	n, constant := stride.Constant()
	return ok && constant && n != 0 && max(n, -n) <= tuning.NearBytes
}

// walksRow reports whether an access moves to nearby memory in each iteration.
func (l *loop) walksRow(access *ir.Value) bool { return near(l.stride(access)) }

// walksColumn reports whether an access is near that of the next place, and is not walking a row.
func (l *loop) walksColumn(access, place *ir.Value) bool {
	offset := l.forms.Of(access.Args[1])
	_, across, ok := offset.Linear(place)
	return near(across, ok) && !l.walksRow(access) && offset.Has(func(v *ir.Value) bool { return v == l.iteration || l.holds(v) })
}

// splittable returns how l's iterations can be shared, or nil.
func (s *splitter) splittable(counted *loop) *splitLoop {
	if counted == nil {
		return nil
	}
	l := &splitLoop{loop: counted, dependent: counted.dependents()}
	all := l.values()
	if slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return l.dependent[b.Cond] }) ||
		slices.ContainsFunc(all, func(v *ir.Value) bool {
			return l.dependent[v] && (v.Op != ir.Phi && !v.Op.IsPure() || v.Type == ir.Ref || v.Type == ir.Ptr) ||
				v.Writes() && (!s.shared(v) || !s.apart(l.loop, v.Accessed()))
		}) {
		return nil
	}
	var reorders bool
	if l.reductions, reorders = s.reductions(l.loop, l.dependent); reorders {
		return l
	}
	l.ordered = true
	serial := 0
	for _, v := range all {
		operands := v.Args
		switch {
		case slices.Contains(l.carried, v):
			operands = values{l.next(v)}
		case !l.dependent[v]:
			continue
		case v.Op == ir.Phi || !s.always(l.loop, v):
			return nil
		default:
			serial++
		}
		for _, a := range operands {
			if l.holds(a) && !l.dependent[a] && !slices.Contains(l.terms, a) {
				l.terms = append(l.terms, a)
			}
		}
	}
	if serial > tuning.SplitSerial || len(l.terms) == 0 || slices.ContainsFunc(l.terms, func(v *ir.Value) bool { return v.Type == ir.Ref || v.Type == ir.Ptr }) {
		return nil
	}
	return l
}

// apart reports whether no two iterations touch the same byte of an object, given what it adds to the loop's needs.
func (s *scheduler) apart(l *loop, o *ir.Object) bool {
	var first *ir.Value
	var low, high int64 // the bytes of one iteration, from the first access
	for _, v := range l.values() {
		if v.Accessed() != o {
			continue
		}
		if first == nil {
			first = v
		}
		at, ok := l.forms.Of(v.Args[1]).Minus(l.forms.Of(first.Args[1])).Constant()
		if !ok || max(at, -at) > maxTrips {
			return false
		}
		low, high = min(low, at), max(high, at+moved(v).Size())
	}
	stride, ok := l.stride(first)
	if n, constant := stride.Constant(); constant || !ok {
		return ok && max(n, -n) >= high-low
	}
	s.Block = l.before
	l.needs = append(l.needs, need{s.polynomial(stride), guard.Interval{Lo: high - low, Hi: 1 << 32}})
	return true
}

// moved returns the type that an access loads or stores.
func moved(access *ir.Value) ir.Type {
	if len(access.Args) > 2 {
		return access.Args[2].Type
	}
	return access.Type
}

// storesToOrder returns the stores outside the loops to objects that other lanes may touch.
func (s *splitter) storesToOrder(list []*splitLoop) (stores values) {
	inLoop := func(v *ir.Value) bool {
		return slices.ContainsFunc(list, func(l *splitLoop) bool { return l.holds(v) })
	}
	all := slices.Collect(s.Values())
	for _, v := range all {
		if s.shared(v) && v.Writes() && !inLoop(v) && slices.ContainsFunc(all, func(w *ir.Value) bool {
			return w.Accessed() == v.Accessed() && (w.Op.IsLoad() || inLoop(w))
		}) {
			stores = append(stores, v)
		}
	}
	return stores
}

// run emits a loop for the lanes, and returns what it carries at its end.
func (s *splitter) run(l *splitLoop) (final values) {
	touches := slices.ContainsFunc(l.values(), s.shared)
	if touches {
		s.barrier()
	}
	if l.ordered {
		return s.inOrder(l)
	}
	own, wins := l.starts(), map[int]int{} // an extreme also carries the iteration that found it
	for i, r := range l.reductions {
		if at := r.phis[0]; r.wins != nil {
			wins[i], own = len(own), append(own, s.number(-1))
		} else if r.op == ir.Add || r.op == ir.Mul || r.op == ir.Xor { // the start must count only once
			own[at] = s.Select(s.Binary(ir.Eq, s.lane, s.number(0)), own[at], s.identity(r.op, own[at].Type))
		}
	}
	own = s.unrolled(s.lane, s.Select(s.active, l.trips, s.number(0)), s.count, s.copies(l.loop), own, func(i *ir.Value, own values) values {
		c := s.copier(l.holds)
		next := c.iterate(l.loop, i, own[:len(l.carried)], func(v *ir.Value) bool { return s.inLane(c, l, v) })
		for _, r := range l.reductions {
			if r.wins != nil {
				next = append(next, s.Select(c.of(r.wins), i, own[len(next)]))
			}
		}
		return next
	})
	if len(own) == 0 {
		s.barrier()
		return nil
	}
	return s.allReduce(s.lanes, own, func(x, y values) values {
		merged := slices.Clone(x)
		for i, r := range l.reductions {
			at := r.phis[0]
			if r.wins == nil {
				merged[at] = s.Binary(r.op, x[at], y[at])
				continue
			}
			// The later of the two is put to the loop's own test against the earlier.
			second := s.Select(s.Binary(ir.Lt, x[wins[i]], y[wins[i]]), s.beats(l.loop, r, x[at], y[at]), s.Not(s.beats(l.loop, r, y[at], x[at])))
			for _, at := range append(slices.Clone(r.phis), wins[i]) {
				merged[at] = s.Select(second, y[at], x[at])
			}
		}
		return merged
	})
}

// copies returns how many iterations of a loop are emitted together.
func (s *splitter) copies(l *loop) int {
	return 1 << (bits.Len(uint(min(max(tuning.UnrolledTeamSize/len(l.values()), 1), tuning.TeamUnrolling))) - 1)
}

// inLane copies the values that are not as they were in one thread.
func (s *splitter) inLane(c *copier, l *splitLoop, v *ir.Value) bool {
	if v.Op == ir.Phi || !s.shared(v) && !l.dependent[v] {
		return false
	}
	w := c.like(v)
	w.NoWrap = false // a lane's part of a sum is no value that the item's took
	c.copies[v] = s.Emit(w)
	s.handled[c.copies[v]] = true
	return true
}

// inOrder emits a loop that carries values from each iteration to the very next.
func (s *splitter) inOrder(l *splitLoop) values {
	bytes := 0
	for _, v := range l.terms {
		bytes += int(v.Type.Size()) * s.items
	}
	chunk := 1 << (bits.Len(uint(s.plan.Team*tuning.OrderedBytes/bytes)) - 1)
	pitch := chunk + 4 // the items' terms then lie in different banks
	slot := func(n int, i, first *ir.Value) (array, at *ir.Value) {
		return s.local("terms", n, l.terms[n].Type, pitch*s.items), s.plus(s.times(s.lanes.item, pitch), s.exact(ir.Sub, i, first))
	}
	trips, most := s.Select(s.active, l.trips, s.number(0)), l.trips
	if s.items > 1 { // every item of the team must pass the same barriers
		most = s.uniformMax(trips)
	}
	_, final := s.repeat(s.number(0), most, chunk, l.starts(), func(first *ir.Value, carried values) values {
		end := s.Binary(ir.Min, trips, s.plus(first, s.number(chunk)))
		s.unrolled(s.plus(first, s.lane), end, s.count, s.copies(l.loop), nil, func(i *ir.Value, _ values) values {
			c := s.copier(l.holds)
			c.iterate(l.loop, i, nil, func(v *ir.Value) bool { return l.dependent[v] || s.inLane(c, l, v) })
			for n, v := range l.terms {
				array, at := slot(n, i, first)
				s.store(array, at, c.of(v))
			}
			return nil
		})
		s.barrier()
		carried = s.choose(s.leader, carried, func() values {
			return s.unrolled(first, end, 1, tuning.TeamUnrolling, carried, func(i *ir.Value, carried values) (next values) {
				c := s.copier(l.holds)
				for n, v := range l.terms {
					array, at := slot(n, i, first)
					c.copies[v] = s.load(v.Type, array, at)
				}
				for n, phi := range l.carried {
					c.copies[phi] = carried[n]
				}
				for _, phi := range l.carried {
					next = append(next, c.of(l.next(phi)))
				}
				return next
			})
		})
		s.barrier()
		return carried
	})
	return s.broadcast(final)
}

// uniformMax returns the greatest of the team's values.
func (s *splitter) uniformMax(v *ir.Value) *ir.Value {
	return s.allReduce(lanes{s.plan.Team, 1, s.thread, s.number(0)}, values{v}, func(x, y values) values {
		return values{s.Binary(ir.Max, x[0], y[0])}
	})[0]
}

// broadcast gives every lane the first's values.
func (s *splitter) broadcast(own values) (list values) {
	s.barrier()
	s.when(s.Binary(ir.Eq, s.lane, s.number(0)), func() {
		for i, v := range own {
			s.store(s.local("results", i, v.Type, s.items), s.lanes.item, v)
		}
	})
	s.barrier()
	for i, v := range own {
		list = append(list, s.load(v.Type, s.local("results", i, v.Type, s.items), s.lanes.item))
	}
	return list
}
