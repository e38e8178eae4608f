package schedule

import (
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Several threads, its lanes, run one item. All run the code outside its loops, and only the first stores there.
//
//	for i := range row { sum += row[i] }    =>    for i := lane; i < len(row); i += lanes { part += row[i] }
//	                                              sum = the lanes' parts, merged in local memory
//
// The launch chooses how many lanes, from the loops' lengths. If one team is too few, see passes.go; for a loop whose
// order must be kept, see ordered.go.

// Split is for loops along an item's own row, which its lanes read side by side.
func Split(k Kernel) *Plan { return split(k, true) }

// Spread is for other long loops, such as those down a column, where the range alone cannot fill a device.
func Spread(k Kernel) *Plan { return split(k, false) }

// A splitLoop is a loop whose iterations can run apart, except for what it carries.
type splitLoop struct {
	*loop
	runner     *runner
	dependent  map[*ir.Value]bool
	reductions []reduction
	ordered    bool
	terms      values // from which the dependent values of an ordered loop are computed
	serial     int    // how many of those there are
	inStep     bool   // all items make as many iterations
	hazard     bool   // other lanes may later touch what it has
}

// synchronises reports whether the lanes meet at the loop's end.
func (l *splitLoop) synchronises() bool { return l.hazard || len(l.carried) > 0 }

type splitter struct {
	*scheduler
	lanes
	loops          []*splitLoop
	columns        bool
	cached         bool // see rereads
	leader, active *ir.Value
	partials       *ir.Value // if there can be passes
}

func split(k Kernel, rows bool) *Plan {
	if normalise(k); !k.loopsCanMove() {
		return nil
	}
	s := &splitter{scheduler: newScheduler(k)}
	outside := k.Func.Size()
	var rests []*ir.Block
	if rows && outside <= tuning.ClippedKernelSize {
		rests = s.clipRows()
	}
	s.separateLoops()
	for _, counted := range s.innermost(rests...) { // every lane runs the others
		l := s.splittable(counted)
		if l == nil {
			return nil
		}
		s.loops, outside = append(s.loops, l), outside-len(l.values())
	}
	if s.loops == nil || outside > tuning.SplitOutside || rows != s.walksRows() {
		return nil
	}
	hazards := s.findHazards()
	s.cached = s.rereads()
	if !s.arrange(rows, s.inStep(hazards)) {
		return nil
	}
	if rests != nil && slices.ContainsFunc(s.loops, func(l *splitLoop) bool { return l.ordered }) {
		s.worthFew(tuning.OrderedItems) // more of them are better staged, even if they are not in step
	}
	for _, l := range s.loops {
		s.require(l.loop)
	}
	x, late := s.inEntry(s.placeLanes), s.lateChecks()
	for i, l := range s.loops {
		s.replace(l.loop, func() values { return s.run(i) })
	}
	s.Rebuild(func(v *ir.Value) bool { return slices.Contains(hazards, v) }, func(v *ir.Value) {
		s.Block.Append(v)
		s.barrier()
	})
	s.leaveToLastPass(late)
	s.attributeChecks(s.active, x)
	s.mask(func(v *ir.Value) *ir.Value {
		if v.Writes() {
			return s.leader
		}
		return s.active
	})
	if s.localBytes() > tuning.TeamLocalBytes {
		return nil
	}
	s.combineInTeam()
	return s.finish(x, nil)
}

// walksRows reports whether the loops walk the items' own rows, and no columns.
func (s *splitter) walksRows() (rows bool) {
	for _, l := range s.loops {
		d := s.dependences(l.loop, nil, false)
		for _, v := range l.values() {
			if o := v.Accessed(); o != nil && o.Space == ir.Global {
				column := l.walksColumn(v, s.Leaf(ir.GlobalID, ir.I32, 0))
				s.columns = s.columns || column
				rows = rows || l.walksRow(v) && !l.slides(v, s.Leaf(ir.GlobalID, ir.I32, 0)) &&
					d.of(v.Args[1])&(onFirst|onOther) != 0 && !d.neighboursShare(v)
			}
		}
	}
	return rows && !s.columns
}

func (s *splitter) inLoop(v *ir.Value) bool {
	return slices.ContainsFunc(s.loops, func(l *splitLoop) bool { return l.holds(v) })
}

// findHazards finds where a barrier must follow, since another lane may touch the same memory later. It marks the
// loops, and returns the accesses outside them.
func (s *splitter) findHazards() (hazards values) {
	all := slices.DeleteFunc(slices.Collect(s.Values()), func(v *ir.Value) bool { return !s.shared(v) || s.commutes(v.Accessed()) })
	for i, v := range all {
		from := v.Block
		at := slices.IndexFunc(s.loops, func(l *splitLoop) bool { return l.holds(v) })
		if at >= 0 {
			from = s.loops[at].after
		}
		later := ir.Reach(from, nil)
		hazard := slices.ContainsFunc(all, func(w *ir.Value) bool {
			byLeader := v.Writes() && w.Writes() && at < 0 && !s.inLoop(w)
			follows := later[w.Block] || w.Block == from && slices.Index(all, w) > i
			return follows && w.Accessed() == v.Accessed() && (v.Writes() || w.Writes()) && !byLeader
		})
		if hazard && at >= 0 {
			s.loops[at].hazard = true
		} else if hazard {
			hazards = append(hazards, v)
		}
	}
	return hazards
}

// inStep reports whether all items come to the same barriers, so that a team can have several.
func (s *splitter) inStep(hazards values) bool {
	d := s.divergence(true, false)
	parted := func(b *ir.Block) bool { return d.Divergent(b) || s.checkBefore(b) != nil }
	return !slices.ContainsFunc(s.loops, func(l *splitLoop) bool { return l.synchronises() && parted(l.before) }) &&
		!slices.ContainsFunc(hazards, func(v *ir.Value) bool { return parted(v.Block) })
}

// arrange chooses the team, and the launches for which it pays. It reports false if there are none.
func (s *splitter) arrange(rows, inStep bool) bool {
	ordered, run := false, 1
	for _, l := range s.loops {
		l.runner = s.newRunner(l.loop, func(*ir.Value) bool { return !s.columns })
		l.runner.fit(tuning.SplitBatch)
		ordered, run = ordered || l.ordered, max(run, l.runner.length)
	}
	s.plan.Team, s.plan.Teams = tuning.SplitTeam, tuning.SplitTeams
	each, trips := tuning.LaneRuns*run, tuning.SpreadTrips
	switch {
	case s.columns && !inStep:
		return false
	case s.columns && ordered:
		s.plan.Tile[0] = tuning.OrderedColumns
		s.worthFew(tuning.OrderedItems)
	case s.columns:
		s.plan.Tile[0], each, trips = s.plan.Team/frontLanes, tuning.ColumnTrips, tuning.ColumnTrips*frontLanes/2
		s.worthFew(tuning.SpreadColumnItems)
	case !rows:
		s.worthFew(tuning.SpreadItems)
	case !inStep:
		trips = s.plan.Team
	case s.cached:
		// Each lane has less, so that the rows in flight stay in the cache from one loop to the next.
		each, trips = tuning.CachedLaneRuns*run, tuning.SplitRuns*run/2
	default:
		if trips = tuning.SplitRuns * run; ordered {
			s.worthFew(tuning.OrderedItems) // more of them are better staged
		}
	}
	if !s.columns && inStep {
		s.plan.Scale[0] = bits.Len(uint(s.plan.Team/frontLanes)) - 1
	}
	// What is serial costs no more for several items of a team than for one.
	if ordered && s.cached {
		s.plan.Least = tuning.CachedOrderedScale
	} else if ordered {
		s.plan.Least, s.plan.Teams = tuning.OrderedScale, tuning.OrderedTeams
	}
	s.plan.Reach = int64(max(each, tuning.LeastLaneTrips) * s.plan.Team / s.plan.Tile[0])
	var longest *ir.Value
	var at *ir.Block
	for _, l := range s.loops {
		typical := s.typicalTrips(l.loop, s.rowsOf(l.loop))
		s.plan.Trips = append(s.plan.Trips, s.Guard.Excess(s.Func, typical, l.before, 0))
		if longest == nil || longest.Op == ir.Const && typical.Op != ir.Const {
			longest, at = typical, l.before
		}
	}
	if s.columns && !ordered {
		s.worthSoonerIfFew(longest, at, trips)
	} else {
		s.worth(longest, at, int64(trips))
	}
	s.planPasses()
	return longest.Op != ir.Const || longest.Int >= int64(trips)
}

// worthSoonerIfFew asks that many trips of the largest range. A smaller one leaves more of the device idle, while each
// item waits for one load after another, so it needs fewer in proportion.
func (s *splitter) worthSoonerIfFew(longest *ir.Value, at *ir.Block, trips int) {
	s.worth(longest, at, 2*frontLanes)
	s.Block = at
	items := s.Binary(ir.Div, s.allItems(), s.Int(int64(tuning.SpreadColumnItems/trips)))
	s.worth(s.Binary(ir.Sub, s.Convert(ir.I64, longest), items), at, 0)
}

// rereads reports whether one loop starts at memory that an earlier one has had, and does not merely go on after it.
func (s *splitter) rereads() bool {
	type row struct {
		object *ir.Object
		start  string
	}
	first := map[row]*splitLoop{}
	for _, l := range s.loops {
		for _, v := range l.values() {
			if v.Accessed() == nil || !touchesArgument(v) {
				continue
			}
			start, _, _ := l.forms.Of(v.Args[1]).Linear(l.iteration)
			r := row{v.Accessed(), slices.DeleteFunc(start, func(t affine.Term) bool { return len(t.Factors) == 0 }).Key()}
			if first[r] != nil && first[r] != l {
				return true
			}
			first[r] = l
		}
	}
	return false
}

// rowsOf returns a loop's loads along the items' own rows.
func (s *splitter) rowsOf(l *loop) values {
	d := s.divergence(true, false)
	return slices.DeleteFunc(l.values(), func(v *ir.Value) bool {
		return !s.readsArgument(v) || !l.walksRow(v) || !l.forms.Of(v.Args[1]).Has(d.Varies)
	})
}

// clipRows gives a prefix to each loop along a row that only loads, and that has checks or no count in 32 bits. It returns
// the heads of those loops, which every lane then runs for what is left, and of the copies that versioning left for faults.
func (s *splitter) clipRows() (rests []*ir.Block) {
	loadsOnly := func(l *ir.Loop) bool {
		return !loops.Has(l, func(v *ir.Value) bool { return v.Writes() || s.shared(v) })
	}
	for _, l := range s.Flow().Loops {
		if !l.Inner && loadsOnly(l) && isFallback(s.Func, l) {
			rests = append(rests, l.Head)
		}
	}
	s.eachClipped(func(l *clipped) {
		if !l.stops && loadsOnly(l.Loop) && (l.passed != nil || s.counted(l.Loop) == nil) {
			s.addClippedPrefix(l, func() *ir.Value { return l.trips })
			rests = append(rests, l.Head)
		}
	})
	return rests
}

// placeLanes finds the thread's lane, and returns its item's place.
func (s *splitter) placeLanes() (x *ir.Value) {
	if slices.ContainsFunc(s.loops, func(l *splitLoop) bool { return l.ordered }) {
		// The first threads do all that is serial. Those of different teams should not wait for the same scheduler.
		_, turn := s.divide(s.Leaf(ir.GroupID, ir.I32, 0), tuning.Schedulers)
		s.thread = s.Binary(ir.Xor, s.thread, s.times(turn, tuning.Warp))
	}
	if s.columns {
		s.lanes = s.columnLanes(s.plan.Tile[0])
	} else {
		s.lanes = s.rowLanes(s.scale(0))
	}
	x, s.active = s.scheduler.item(0, s.lanes.item)
	s.source, s.active = s.standIn(x), s.Binary(ir.And, s.active, s.Not(s.spare()))
	s.leader = s.Binary(ir.And, s.Binary(ir.And, s.active, s.Binary(ir.Eq, s.lane, s.number(0))), s.inLastPass())
	return x
}

func near(stride affine.Polynomial, ok bool) bool {
	n, constant := stride.Constant()
	return ok && constant && n != 0 && max(n, -n) <= tuning.NearBytes
}

// walksRow reports whether an access moves to nearby memory in each iteration.
func (l *loop) walksRow(access *ir.Value) bool { return near(l.stride(access)) }

// slides reports whether an access is near that of the next place, as in a sliding window.
func (l *loop) slides(access, place *ir.Value) bool {
	_, across, ok := l.forms.Of(access.Args[1]).Linear(place)
	return near(across, ok)
}

// neighboursShare reports whether an access depends on the item's place only through quotients of it.
func (d *dependences) neighboursShare(access *ir.Value) bool {
	return d.of(access.Args[1])&onOther == 0 && !d.loop.forms.Of(access.Args[1]).Has(func(v *ir.Value) bool {
		for v.Op == ir.Convert {
			v = v.Args[0]
		}
		return v != d.loop.iteration && d.of(v)&onFirst != 0 && v.Op != ir.Shr && v.Op != ir.Div
	})
}

// walksColumn reports whether an access is nearer to the next place's than to the next iteration's.
func (l *loop) walksColumn(access, place *ir.Value) bool {
	moves := l.forms.Of(access.Args[1]).Has(func(v *ir.Value) bool { return v == l.iteration || l.varies(v) })
	stride, _ := l.stride(access)
	_, across, _ := l.forms.Of(access.Args[1]).Linear(place)
	step, _ := stride.Constant()
	gap, _ := across.Constant()
	return l.slides(access, place) && moves && (!l.walksRow(access) || max(step, -step) > max(gap, -gap))
}

// splittable returns how l's iterations can be shared, or nil.
func (s *splitter) splittable(counted *loop) *splitLoop {
	if counted == nil {
		return nil
	}
	l := &splitLoop{loop: counted, dependent: counted.dependents()}
	all := l.values()
	if i := slices.IndexFunc(all, func(v *ir.Value) bool { return v.Op == ir.Check }); i >= 0 {
		s.Note(all[i].Pos, "this check stays, and an item must report its first fault, so one thread runs the loop")
		return nil
	}
	if slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return l.dependent[b.Cond] }) ||
		slices.ContainsFunc(all, func(v *ir.Value) bool {
			return l.dependent[v] && (v.Op != ir.Phi && !v.Op.IsPure() || v.Type == ir.Ref || v.Type == ir.Ptr) ||
				v.Writes() && (!s.shared(v) || !s.commutes(v.Accessed()) && (v.Op == ir.Atomic || !s.apart(l.loop, v.Accessed())))
		}) {
		return nil
	}
	var reorders bool
	if l.reductions, reorders = s.reductions(l.loop, l.dependent); reorders {
		return l
	}
	l.ordered, l.inStep = true, s.dependences(counted, nil, false).runsInStep(counted)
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
			l.serial++
		}
		for _, a := range operands {
			if l.holds(a) && !l.dependent[a] && !slices.Contains(l.terms, a) {
				l.terms = append(l.terms, a)
			}
		}
	}
	if l.serial > tuning.SplitSerial || len(l.terms) == 0 || slices.ContainsFunc(l.terms, func(v *ir.Value) bool { return v.Type == ir.Ref || v.Type == ir.Ptr }) {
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
		low, high = min(low, at), max(high, at+v.Moved().Size())
	}
	stride, ok := l.stride(first)
	if n, constant := stride.Constant(); constant || !ok {
		return ok && max(n, -n) >= high-low
	}
	s.Block = l.before
	l.needs = append(l.needs, need{s.polynomial(stride), guard.Interval{Lo: high - low, Hi: 1 << 32}})
	return true
}

// run emits a loop for the lanes, and returns what it carries at its end.
func (s *splitter) run(number int) (final values) {
	l := s.loops[number]
	if l.ordered {
		return s.inOrder(l)
	}
	own, found := l.starts(), map[int]int{} // an extreme also carries the iteration that found it
	for i, r := range l.reductions {
		if at := r.phis[0]; r.wins != nil {
			found[i], own = len(own), append(own, s.number(-1))
		} else if r.op == ir.Add || r.op == ir.Mul || r.op == ir.Xor { // the start must count only once
			once := s.Binary(ir.And, s.Binary(ir.Eq, s.lane, s.number(0)), s.Binary(ir.Lt, s.number(number), s.pass()))
			own[at] = s.Select(once, own[at], s.identity(r.op, own[at].Type))
		}
	}
	if len(found) == 0 { // a lane finds the first extreme only if its iterations are in order
		l.runner.lead = l.leading(l.runner.joined)
	}
	l.runner.iterate = func(c *copier, i *ir.Value, own values) values {
		next := c.iterate(l.loop, i, own[:len(l.carried)], func(v *ir.Value) bool { return s.inLane(c, l, v) })
		for _, r := range l.reductions {
			if r.wins != nil {
				next = append(next, s.Select(c.of(r.wins), i, own[len(next)]))
			}
		}
		return next
	}
	return s.inPasses(number, own, func(x, y values) values {
		merged := slices.Clone(x)
		for i, r := range l.reductions {
			at := r.phis[0]
			if r.wins == nil {
				merged[at] = s.Binary(r.op, x[at], y[at])
				continue
			}
			// The later of the two is put to the loop's own test against the earlier.
			second := s.Select(s.Binary(ir.Lt, x[found[i]], y[found[i]]), s.beats(l.loop, r, x[at], y[at]), s.Not(s.beats(l.loop, r, y[at], x[at])))
			for _, at := range append(slices.Clone(r.phis), found[i]) {
				merged[at] = s.Select(second, y[at], x[at])
			}
		}
		return merged
	})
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
