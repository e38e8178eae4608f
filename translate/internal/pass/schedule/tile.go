package schedule

import (
	"maps"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Tile is for a loop that pairs two operands, each of which many items share, as in a matrix product. The places of
// one go along X. Those of the other go along Y, or with the iterations of an outer loop, as in a search for the
// nearest of many centres.
//
// A thread runs the loop for a whole block of pairs at once, in registers, from tiles in local memory. It does so when
// it first comes to the loop, and keeps the results. The rest of the kernel is as it was, and runs for each pair in turn.
//
//	for k := range n { sum += a[y][k] * b[k][x] }    =>    if this is the block's first pair { results = all the sums }
//	                                                       sum = results[pair]
func Tile(k Kernel) *Plan {
	if normalise(k); !k.loopsCanMove() {
		return nil
	}
	s := newScheduler(k)
	s.separateLoops()
	for _, l := range s.innermost() {
		if l == nil || l.trips.Op == ir.Const && l.trips.Int < tuning.TileTrips {
			continue
		}
		if l.Parent == nil && survey.Dims(k.Func)[1] {
			if t := s.tiler(s.dependences(l, nil, true)); t != nil {
				return t.overPlane()
			}
		} else if l.Parent != nil {
			if outer := s.counted(l.Parent); outer != nil {
				if t := s.tiler(s.dependences(l, outer, false)); t != nil {
					return t.overLoop()
				}
			}
		}
	}
	return nil
}

type tiler struct {
	*mover
	threads [2]int // along each axis
	block   [2]int // places for each thread
	axes    []*axis
}

// tiler returns a tiler for a loop that suits one, with its streams but no tiles yet.
func (s *scheduler) tiler(d *dependences) *tiler {
	l, streams := d.loop, d.streams()
	along := func(on dependence) bool {
		return slices.ContainsFunc(streams, func(t *stream) bool { return t.on == on })
	}
	if !along(onFirst) || !along(onSecond) || !d.runsInStep(l) || len(l.carried) == 0 ||
		slices.ContainsFunc(l.carried, func(phi *ir.Value) bool { return phi.Type == ir.Ref || phi.Type == ir.Ptr }) ||
		slices.ContainsFunc(l.values(), func(v *ir.Value) bool {
			return v.Op.HasEffect() || v.Op.Accesses() && (!s.unchanging(v) || d.of(v.Args[1]) == onFirst|onSecond|onIteration)
		}) || slices.ContainsFunc(l.inputs(), func(v *ir.Value) bool { return d.of(v)&onOther != 0 }) {
		return nil
	}
	return &tiler{mover: &mover{dependences: d, streams: streams}}
}

// shrink halves the block until its values fit in registers, and its code is not too long.
func (t *tiler) shrink() {
	words := 0
	for _, phi := range t.loop.carried {
		words += max(1, int(phi.Type.Size()/4))
	}
	for n := t.block[0] * t.block[1]; n > tuning.LeastBlock && (n*words > tuning.BlockWords || n*loops.Size(t.loop.Loop) > tuning.BlockSize); n /= 2 {
		if t.block[1] >= t.block[0] {
			t.block[1] /= 2
		} else {
			t.block[0] /= 2
		}
	}
}

// prepare gives the streams their tiles, and asks the guard for what the loop needs.
func (t *tiler) prepare() bool {
	if t.mover = newMover(t.dependences, t.streams, t.axes, tuning.TileChunk, run); t.mover == nil {
		return false
	}
	t.require(t.loop)
	t.worth(t.loop.trips, t.loop.before, tuning.TileTrips)
	return true
}

// overPlane gives each thread a block of items along X and Y.
func (t *tiler) overPlane() *Plan {
	t.threads, t.block = [2]int{tuning.TileSide, tuning.TileSide}, [2]int{tuning.BlockSide, tuning.BlockSide}
	t.shrink()
	t.plan.Team, t.plan.Threads = t.threads[0]*t.threads[1], tuning.TileThreads
	for dim := range 2 {
		t.plan.Tile[dim] = t.threads[dim] * t.block[dim]
		t.axes = append(t.axes, t.rangeAxis(dim))
		t.worth(t.size(dim), t.entry, int64(t.plan.Tile[dim]/2))
	}
	if !t.prepare() {
		return nil
	}
	var pair, x, y, active *ir.Value
	t.eachItem(t.number(t.block[0]*t.block[1]), func(i *ir.Value) *ir.Value {
		var alongX, alongY *ir.Value
		row, column := t.divide(i, t.block[0])
		x, alongX = t.item(0, t.place(0, column))
		y, alongY = t.item(1, t.place(1, row))
		pair, active = i, t.Binary(ir.And, alongX, alongY)
		return t.Bool(true)
	})
	t.replace(t.loop, func() values { return t.results(pair) })
	t.mask(func(*ir.Value) *ir.Value { return active })
	return t.finish(x, y)
}

// overLoop gives each thread one item, and a block of the outer loop's iterations.
func (t *tiler) overLoop() *Plan {
	outer := t.outer
	// Every iteration of the outer loop must come to the inner one, if any does.
	if !t.runsInStep(outer) || slices.ContainsFunc(outer.Blocks, func(b *ir.Block) bool {
		return b.Cond != nil && b != outer.test && !t.loop.holds(b.Cond) && t.flow.Before(b, t.loop.before) &&
			!t.flow.Dominates(t.loop.before, outer.latch) && t.of(b.Cond) != 0
	}) {
		return nil
	}
	t.threads, t.block = [2]int{tuning.StageTeam, 1}, [2]int{1, tuning.BlockIterations}
	t.shrink()
	t.plan.Team, t.plan.Tile[0], t.plan.Threads = t.threads[0], t.threads[0], tuning.StageThreads
	iteration := t.NewValue(ir.Value{Op: ir.Phi, Type: ir.I32, Block: outer.Head}) // the outer loop's, from 0
	var first *ir.Value
	t.axes = []*axis{t.rangeAxis(0), {on: onSecond, length: t.block[1], bind: func(c *copier, i *ir.Value) *ir.Value {
		c.iterations[outer] = t.Binary(ir.Min, t.plus(first, i), t.plus(outer.trips, t.number(-1)))
		return t.Bool(true)
	}}}
	if !t.prepare() {
		return nil
	}
	t.require(outer)
	t.worth(outer.trips, outer.before, int64(t.block[1]/2))

	t.Block = outer.latch
	iteration.Args = values{t.number(0), t.plus(iteration, t.number(1))}
	if outer.Head.PredIndex(outer.latch) == 0 {
		slices.Reverse(iteration.Args)
	}
	outer.Head.Values = slices.Insert(outer.Head.Values, 0, iteration)
	var active *ir.Value
	x := t.inEntry(func() (x *ir.Value) {
		x, active = t.item(0, t.thread)
		return x
	})
	t.replace(t.loop, func() values {
		_, pair := t.divide(iteration, t.block[1])
		first = iteration
		return t.results(pair)
	})
	t.mask(func(*ir.Value) *ir.Value { return active })
	return t.finish(x, nil)
}

// A thread's places along an axis come in runs of this many, which one wide load takes from a tile.
const run = 4

// place returns the thread's place number n along an axis, within the tile.
func (t *tiler) place(dim int, n *ir.Value) *ir.Value {
	row, column := t.divide(t.thread, t.threads[0])
	length := min(run, t.block[dim])
	runs, within := t.divide(n, length)
	return t.plus(t.plus(t.times(runs, length*t.threads[dim]), t.times(values{column, row}[dim], length)), within)
}

// results returns the carried values at the loop's end for one pair of the block.
func (t *tiler) results(pair *ir.Value) (final values) {
	pairs := t.block[0] * t.block[1]
	var kept values
	for _, phi := range t.loop.carried {
		kept = append(kept, t.Ref(t.NewObject(ir.Object{Name: "results", Elem: phi.Type.Size(), Count: int64(pairs)})))
	}
	t.when(t.Binary(ir.Eq, pair, t.number(0)), func() {
		for i, v := range t.runBlock() {
			t.store(kept[i%len(kept)], t.number(i/len(kept)), v)
		}
	})
	for i, phi := range t.loop.carried {
		final = append(final, t.load(phi.Type, kept[i], pair))
	}
	return final
}

// copierFor returns a copier for one pair of the thread's block.
func (t *tiler) copierFor(pair int) *copier {
	c := t.elsewhere(onFirst | onSecond)
	t.axes[0].bind(c, t.place(0, t.number(pair%t.block[0])))
	t.axes[1].bind(c, t.place(1, t.number(pair/t.block[0])))
	return c
}

// runBlock emits the loop for all the pairs, and returns their carried values, pair by pair.
func (t *tiler) runBlock() values {
	l, pairs := t.loop, t.block[0]*t.block[1]
	var starts values
	var outside []map[*ir.Value]*ir.Value // for each pair, what the loop uses from before it
	var iterations []map[*loop]*ir.Value
	for pair := range pairs {
		c := t.copierFor(pair)
		for _, v := range l.starts() {
			starts = append(starts, c.of(v))
		}
		for _, v := range l.inputs() {
			c.of(v)
		}
		outside, iterations = append(outside, c.copies), append(iterations, c.iterations)
	}
	fetchAll := func(first *ir.Value) (fetched values) {
		for _, s := range t.streams {
			for n := range t.share(s) {
				fetched = append(fetched, t.fetch(s, first, t.number(n)))
			}
		}
		return fetched
	}
	return t.choose(t.Binary(ir.Lt, t.number(0), l.trips), starts, func() values {
		// The next chunk is on its way from memory while this one is worked on.
		_, final := t.repeat(t.number(0), l.trips, t.chunk, slices.Concat(starts, fetchAll(t.number(0))), func(first *ir.Value, carried values) values {
			carried, fetched := carried[:len(starts)], carried[len(starts):]
			t.barrier()
			for _, s := range t.streams {
				for n := range t.share(s) {
					t.deposit(s, t.number(n), fetched[0])
					fetched = fetched[1:]
				}
			}
			t.barrier()
			fetched = fetchAll(t.plus(first, t.number(t.chunk)))
			_, carried = t.repeat(t.number(0), t.length(first), 1, carried, func(i *ir.Value, carried values) (next values) {
				operands := t.operands(i)
				for pair := range pairs {
					c := t.elsewhere(onFirst | onSecond)
					maps.Copy(c.copies, outside[pair])
					maps.Copy(c.iterations, iterations[pair])
					own := carried[pair*len(l.carried):][:len(l.carried)]
					next = append(next, c.iterate(l, t.plus(first, i), own, func(v *ir.Value) bool {
						n := slices.IndexFunc(t.streams, func(s *stream) bool { return slices.Contains(s.accesses, v) })
						if n >= 0 {
							c.copies[v] = operands[n][[]int{pair % t.block[0], pair / t.block[0]}[slices.Index(t.axes, t.streams[n].axis)]]
						}
						return n >= 0
					})...)
				}
				return next
			})
			return slices.Concat(carried, fetched)
		})
		return final[:len(starts)]
	})
}

// operands loads, for each stream, the thread's elements for the chunk's iteration i.
func (t *tiler) operands(i *ir.Value) (all []values) {
	for _, s := range t.streams {
		dim := slices.Index(t.axes, s.axis)
		var list values
		for n := 0; n < t.block[dim]; n = len(list) {
			at := t.slot(s, i, t.place(dim, t.number(n)))
			if t.block[dim] < run || s.typ().Size() != 4 {
				list = append(list, t.load(s.typ(), s.tile, at))
				continue
			}
			wide := t.Emit(ir.Value{Op: ir.WideLoad, Type: s.typ(), Args: values{s.tile, t.at(s.tile, at)}, Int: run})
			for lane := range int64(run) {
				list = append(list, t.Emit(ir.Value{Op: ir.Lane, Type: s.typ(), Args: values{wide}, Int: lane}))
			}
		}
		all = append(all, list)
	}
	return all
}
