package schedule

import (
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// wideBytes is the most that one access moves.
const wideBytes = 16

func floorPower(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

// perAccess returns how many elements fill a wide access.
func perAccess(t ir.Type) int { return wideBytes / int(t.Size()) }

func isNumber(t ir.Type) bool { return t.IsInt() || t.IsFloat() }

// A runner emits a loop in runs of adjacent iterations, whose accesses of adjacent elements become wide ones.
//
//	for i := range x { y[i] = f(x[i]) }    =>    for i := 0; i+4 <= len(x); i += 4 {
//	                                                 v := x[i:i+4]; y[i:i+4] = {f(v[0]), f(v[1]), f(v[2]), f(v[3])}
//	                                             }
//	                                             the last few iterations, one by one
type runner struct {
	*scheduler
	loop   *loop
	length int       // of a run
	batch  int       // runs whose loads are in flight together
	joined []bundle  // the loads that are made before a run, and the stores that are made after it
	lead   *ir.Value // if not nil, the access that the runs are aligned for; the iterations before them then come last

	// iterate emits one iteration. Before and after, if not nil, see the copiers of a run from iteration i.
	iterate       func(c *copier, i *ir.Value, carried values) values
	before, after func(i *ir.Value, run []*copier)
}

// newRunner joins those of the accesses that can be. No two iterations may touch the same byte of an object that is
// written, if one of these accesses is to it.
func (s *scheduler) newRunner(l *loop, accesses func(*ir.Value) bool) *runner {
	r := &runner{scheduler: s, loop: l, length: 1, batch: 1}
	r.iterate = func(c *copier, i *ir.Value, carried values) values { return c.iterate(l, i, carried, nil) }
	r.joined = l.bundles(slices.DeleteFunc(l.values(), func(v *ir.Value) bool { return !s.movable(l, v) || !accesses(v) }))
	for _, b := range r.joined {
		r.length = max(r.length, b.filling())
	}
	return r
}

// fit shortens the runs until their code is not too long, and takes as many at a time as then fit, up to a limit.
func (r *runner) fit(batch int) {
	size := len(r.loop.values())
	r.length = min(r.length, floorPower(tuning.RunSize/size))
	if r.length == 1 {
		batch = tuning.TeamUnrolling
	}
	r.batch = min(batch, floorPower(tuning.BatchSize/size/r.length))
}

// movable reports whether v is a load of an argument that can be made at the start of its iteration, or a store that
// can be made at its end.
func (s *scheduler) movable(l *loop, v *ir.Value) bool {
	o := v.Accessed()
	if v.Op != ir.Load && v.Op != ir.Store || o == nil || o.Space != ir.Global || !isNumber(v.Moved()) || !s.always(l, v) || !l.follows(v.Args[1]) {
		return false
	}
	all := l.values()
	at := slices.Index(all, v)
	meets := func(w *ir.Value) bool {
		if w.Accessed() != o {
			return false
		}
		_, apart := compare(l.forms, v, w)
		return !apart
	}
	if v.Op == ir.Store {
		return !slices.ContainsFunc(all[at+1:], meets)
	}
	// The load may have been proved from a check.
	return !slices.ContainsFunc(all[:at], func(w *ir.Value) bool { return w.Op == ir.Check || w.Writes() && meets(w) })
}

// emit runs a lane's share of the iterations from first to limit, and returns the carried values at its end.
func (r *runner) emit(first, limit, lane, lanes *ir.Value, carried values) values {
	single := func(i *ir.Value, carried values) values { return r.run(i, []*copier{r.copier(r.loop.holds)}, carried) }
	if r.length == 1 && !slices.ContainsFunc(r.joined, func(b bundle) bool { return len(b)%2 == 0 }) {
		return r.unrolled(r.plus(first, lane), limit, lanes, r.batch, carried, single)
	}
	skew := r.number(0)
	if r.lead != nil && r.length > 1 {
		skew = r.choose(r.Binary(ir.Lt, first, limit), values{skew}, func() values {
			return values{r.copier(r.loop.holds).skew(r.loop, r.lead)}
		})[0]
	}
	first = r.plus(first, skew)
	whole := r.plus(first, r.Binary(ir.And, r.exact(ir.Sub, limit, first), r.number(-r.length)))
	step := r.times(lanes, r.length)
	_, carried = r.repeatBy(r.plus(first, r.times(lane, r.length)), whole, r.times(step, r.batch), carried, func(i *ir.Value, carried values) values {
		starts, runs := values{i}, [][]*copier{r.fetch(i, r.Bool(true))}
		for len(runs) < r.batch {
			i = r.plus(i, step)
			starts = append(starts, i)
			runs = append(runs, r.fetch(r.Binary(ir.Min, i, r.plus(whole, r.number(-r.length))), r.Binary(ir.Lt, i, whole)))
		}
		for n, i := range starts {
			exists := r.Bool(true)
			if n > 0 {
				exists = r.Binary(ir.Lt, i, whole)
			}
			carried = r.choose(exists, carried, func() values { return r.run(i, runs[n], carried) })
		}
		return carried
	})
	if r.length > 1 {
		_, carried = r.repeatBy(r.plus(whole, lane), r.plus(limit, skew), lanes, carried, func(i *ir.Value, carried values) values {
			if !skew.Is(0) {
				i = r.Select(r.Binary(ir.Lt, i, limit), i, r.exact(ir.Sub, i, limit))
			}
			return single(i, carried)
		})
	}
	return carried
}

// offset returns that of an access in iteration i.
func (r *runner) offset(access, i *ir.Value) *ir.Value {
	c := r.copier(r.loop.holds)
	c.iterations[r.loop] = i
	return c.of(access.Args[1])
}

// fetch loads what is joined for the run from iteration i, if that exists, and returns a copier for each of its
// iterations.
func (r *runner) fetch(i, exists *ir.Value) (run []*copier) {
	for range r.length {
		c := r.copier(r.loop.holds)
		for _, b := range r.joined {
			c.made = append(c.made, b...)
		}
		run = append(run, c)
	}
	for _, b := range r.joined {
		v := b[0]
		if v.Op != ir.Load {
			continue
		}
		var elements values
		offset, lanes := r.offset(v, i), lanesFor(v.Type, r.length*len(b))
		for len(elements) < r.length*len(b) {
			at := r.Field(offset, int64(len(elements))*v.Type.Size())
			elements = append(elements, r.loadSome(v, at, r.Select(exists, r.number(lanes), r.number(0)), lanes)...)
		}
		b.deal(run, elements)
	}
	return run
}

// run emits the iterations from i, one for each copier.
func (r *runner) run(i *ir.Value, run []*copier, carried values) values {
	if r.before != nil {
		r.before(i, run)
	}
	for n, c := range run {
		carried = r.iterate(c, r.plus(i, r.number(n)), carried)
	}
	for _, b := range r.joined {
		v := b[0]
		if v.Op != ir.Store || run[0].made == nil {
			continue
		}
		offset, n := r.offset(v, i), 0
		for part := range slices.Chunk(b.collect(run), lanesFor(v.Moved(), len(run)*len(b))) {
			r.storeSome(v, r.Field(offset, int64(n)*v.Moved().Size()), r.number(len(part)), part)
			n += len(part)
		}
	}
	if r.after != nil {
		r.after(i, run)
	}
	return carried
}

func copiesOf(run []*copier, v *ir.Value) (list values) {
	for _, c := range run {
		list = append(list, c.of(v))
	}
	return list
}

// loadSome loads n adjacent elements of what an access reads. Those from count on are zero.
func (s *scheduler) loadSome(access, offset, count *ir.Value, n int) values {
	s.Pos = access.Pos
	wide := s.Emit(ir.Value{Op: ir.PartialLoad, Type: access.Moved(), Args: values{access.Args[0], offset, count}, Int: int64(n)})
	s.handled[wide] = true
	return s.lanesOf(wide)
}

// storeSome stores the first count of the elements, in what an access writes.
func (s *scheduler) storeSome(access, offset, count *ir.Value, elements values) {
	s.Pos = access.Pos
	s.handled[s.Op(ir.PartialStore, ir.Void, slices.Concat(values{access.Args[0], offset, count}, elements)...)] = true
}
