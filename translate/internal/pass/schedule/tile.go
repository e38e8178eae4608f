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
// A thread runs the loop for a whole block of pairs at once, in registers, from tiles in local memory, and keeps the
// results. The rest of the kernel is as it was, and runs for one pair after another.
//
//	for k := range n { sum += a[y][k] * b[k][x] }    =>    results = all the block's sums
//	c[y][x] = f(sum)                                       for each pair { c[y][x] = f(results[pair]) }
func Tile(k Kernel) *Plan {
	t := findTiler(k)
	switch {
	case t == nil:
		return nil
	case t.outer != nil:
		return t.overLoop()
	}
	return t.overPlane()
}

// findTiler returns one for the first loop that suits it, or nil.
func findTiler(k Kernel) *tiler {
	if normalise(k); !k.loopsCanMove() {
		return nil
	}
	separateSums(k)
	s := newScheduler(k)
	planar := survey.Dims(k.Func)[1]
	if !planar && !slices.ContainsFunc(k.Func.Flow().Loops, func(l *ir.Loop) bool { return l.Parent != nil }) {
		s.flat = s.findFlat()
	}
	s.separateLoops()
	for _, l := range s.innermost() {
		if l == nil || l.trips.Op == ir.Const && l.trips.Int < tuning.TileTrips {
			continue
		}
		if l.Parent == nil && (planar || s.flat != nil) {
			d := s.dependences(l, nil, true)
			if s.flat != nil {
				s.flat.separate(d)
			}
			if t := s.tiler(d); t != nil {
				return t
			}
		} else if l.Parent != nil {
			if outer := s.counted(l.Parent); outer != nil {
				if t := s.tiler(s.dependences(l, outer, false)); t != nil {
					return t
				}
			}
		}
	}
	return nil
}

// A tiler lays its threads out in a rectangle. A thread's places along each axis are as far apart as that is wide, so
// that adjacent threads store adjacent results. In a tile they lie side by side, for one wide load.
type tiler struct {
	*mover
	threads [2]int // along each axis
	block   [2]int // places for each thread
	axes    []*axis
	spans   []dependence // the axes along which each carried value differs
	turned  bool         // adjacent threads lie along the second axis, since adjacent results do
}

// tiler returns a tiler for a loop that suits one, with its streams but no tiles yet.
func (s *scheduler) tiler(d *dependences) *tiler {
	l, streams := d.loop, slices.DeleteFunc(d.streams(), func(t *stream) bool { return t.on == 0 })
	along := func(on dependence) bool {
		return slices.ContainsFunc(streams, func(t *stream) bool { return t.on == on })
	}
	if !along(onFirst) || !along(onSecond) || !d.runsInStep(l) || len(l.carried) == 0 ||
		slices.ContainsFunc(l.carried, func(phi *ir.Value) bool { return phi.Type == ir.Ref || phi.Type == ir.Ptr }) ||
		slices.ContainsFunc(l.values(), func(v *ir.Value) bool {
			return v.Op.HasEffect() || v.Op.Accesses() && (!s.unchanging(v) || d.of(v.Args[1]) == onFirst|onSecond|onIteration)
		}) || slices.ContainsFunc(l.inputs(), func(v *ir.Value) bool { return d.of(v)&onOther != 0 }) || !s.unchecked(l) {
		return nil
	}
	return &tiler{mover: &mover{dependences: d, streams: streams, chunk: tuning.TileChunk}, spans: d.spans()}
}

// spans finds the axes on which each carried value depends. One operand's norm, say, depends on only one.
func (d *dependences) spans() (list []dependence) {
	const both = onFirst | onSecond
	l, on := d.loop, map[*ir.Value]dependence{}
	dependent := l.dependents()
	of := func(v *ir.Value) dependence {
		if dependent[v] {
			return on[v]
		}
		if d.of(v)&onOther != 0 {
			return both
		}
		return d.of(v) & both
	}
	for changed := true; changed; {
		changed = false
		for _, v := range l.values() {
			was := on[v]
			if v.Op == ir.Phi && v.Block != l.Head { // it depends on a branch too
				on[v] = both
			}
			for _, a := range v.Args {
				on[v] |= of(a)
			}
			changed = changed || on[v] != was
		}
	}
	for _, phi := range l.carried {
		list = append(list, on[phi])
	}
	return list
}

// shareCarried gives each pair the first pair's carried values, along an axis on which they do not depend.
func (t *tiler) shareCarried(carried values) (shared values) {
	for n := range carried {
		i, pair := n%len(t.spans), n/len(t.spans)
		row, column := pair/t.block[0], pair%t.block[0]
		if t.spans[i]&onFirst == 0 {
			column = 0
		}
		if t.spans[i]&onSecond == 0 {
			row = 0
		}
		shared = append(shared, carried[(row*t.block[0]+column)*len(t.spans)+i])
	}
	return shared
}

// shrink halves the block until its values fit in that many registers, and its code is not too long.
func (t *tiler) shrink(registers int) {
	words := 0
	for i, phi := range t.loop.carried {
		if t.spans[i] == onFirst|onSecond || t.outer != nil { // see keepInTeam, which has room for each pair's
			words += max(1, int(phi.Type.Size()/4))
		}
	}
	for n := t.pairs(); n > tuning.LeastBlock && (n*words > registers || n*loops.Size(t.loop.Loop) > tuning.BlockSize); n /= 2 {
		if t.block[1] >= t.block[0] {
			t.block[1] /= 2
		} else {
			t.block[0] /= 2
		}
	}
}

func (t *tiler) pairs() int { return t.block[0] * t.block[1] }

// operandRun is the most adjacent operands that a thread takes from a tile at once.
const operandRun = 4

// prepare gives the streams tiles of at most that many bytes, and asks the guard for what the loop needs.
func (t *tiler) prepare(bytes int) bool {
	if t.orient(t.axes, operandRun); !t.fit(bytes) {
		return false
	}
	for i, s := range t.streams {
		// A row is written down a column of the tile, which the padding spreads over the banks.
		s.pitch = s.axis.length + operandRun
		s.tile = t.local("tile", i, s.typ(), t.chunk*s.pitch)
	}
	t.require(t.loop)
	t.worth(t.loop.trips, t.loop.before, tuning.TileTrips)
	return true
}

// overPlane gives each thread a block of items along X and Y.
func (t *tiler) overPlane() *Plan {
	t.threads, t.block = [2]int{tuning.TileSide, tuning.TileSide}, [2]int{tuning.BlockSide, tuning.BlockSide}
	t.shrink(tuning.BlockWords)
	t.plan.Team, t.plan.Threads = t.threads[0]*t.threads[1], tuning.TileThreads
	t.turned = survey.ByColumns(t.Func, ir.Store)
	spare := t.layOutPlane([2]int{t.threads[0] * t.block[0], t.threads[1] * t.block[1]})
	for dim, a := range t.axes {
		t.worth(t.extent(dim), t.entry, int64(a.length/2))
	}
	if !t.prepare(tuning.TileBytes) {
		return nil
	}
	var kept values
	for _, phi := range t.loop.carried {
		kept = append(kept, t.results(phi.Type))
	}
	return t.runPlane(spare, t.place, func() { t.keepBlock(kept) }, func(_ *loop, pair *ir.Value) (final values) {
		for i, phi := range t.loop.carried {
			final = append(final, t.load(phi.Type, kept[i], pair))
		}
		return final
	})
}

// results returns a private array with an element for each pair.
func (t *tiler) results(of ir.Type) *ir.Value {
	return t.Ref(t.NewObject(ir.Object{Name: "results", Elem: of.Size(), Count: int64(t.pairs())}))
}

// layOutPlane gives the team a tile with those sides, and returns the condition on which it has none.
func (t *tiler) layOutPlane(sides [2]int) (spare *ir.Value) {
	if spare = t.Bool(false); t.flat != nil {
		spare = t.layOutFlat(sides)
	}
	for dim, side := range sides {
		if t.flat != nil {
			t.axes = append(t.axes, t.flatAxis(dim, side))
		} else {
			t.plan.Tile[dim] = side
			t.axes = append(t.axes, t.rangeAxis(dim))
		}
	}
	return spare
}

// A placement returns the thread's place number n along an axis.
type placement func(dim int, n *ir.Value) *ir.Value

// runPlane has the team run the loop by keep. Then, for each pair, final gives what the pair's copy of the loop would
// carry at its end.
func (t *tiler) runPlane(spare *ir.Value, place placement, keep func(), final func(l *loop, pair *ir.Value) values) *Plan {
	// The kernel's own code leads the team to the loop, and has no effect. A copy then runs for each pair.
	own := slices.Clone(t.Blocks[1:])
	clone := t.CloneBlocks(own)
	var again []*ir.Block
	for _, b := range own {
		again = append(again, clone.Blocks[b])
	}
	again[0].Preds = nil
	t.entry.End()
	t.Block = t.NewBlock()
	t.entry.Link(t.Block)
	t.endIf(spare, func() {})
	var corner *ir.Value
	if t.flat != nil {
		corner = t.flatPlace(t.flat.first[0], t.flat.first[1])
	}
	t.include(own)
	pairs := t.Block
	pair := t.eachPair(again, place)
	t.replace(t.loop, func() values {
		keep()
		t.Block.Link(pairs)
		t.Block = t.NewBlock()
		return t.loop.starts()
	})
	t.mask(func(*ir.Value) *ir.Value { return t.Bool(false) })
	t.Rebuild(func(v *ir.Value) bool { return v.Op == ir.Check && v.Int == 0 }, func(*ir.Value) {
		t.Block.Link(pairs) // the loop cannot follow a check
		t.Block = t.NewBlock()
	})

	t.separateLoops()
	copied := t.counted(t.flow.Loop(clone.Blocks[t.loop.Head]))
	t.replace(copied, func() values { return final(copied, pair) })
	return t.finish(corner, nil)
}

// origin returns where the team's tile starts along an axis of the plane.
func (t *tiler) origin(dim int) *ir.Value {
	if t.flat != nil {
		return t.flat.first[dim]
	}
	return t.first(dim)
}

// extent returns the plane's size along an axis.
func (t *tiler) extent(dim int) *ir.Value {
	if t.flat != nil {
		return t.flat.size[dim]
	}
	return t.size(dim)
}

// eachPair runs a copy of the kernel's code for each pair of the thread's block, and returns the pair's number.
func (t *tiler) eachPair(code []*ir.Block, place placement) (pair *ir.Value) {
	places := make(values, 2)
	along := func(dim int, each func(n *ir.Value)) {
		t.repeat(t.number(0), t.number(t.block[dim]), 1, nil, func(n *ir.Value, _ values) values {
			places[dim] = t.plus(t.origin(dim), place(dim, n))
			t.when(t.Binary(ir.Lt, places[dim], t.extent(dim)), func() { each(n) })
			return nil
		})
	}
	along(1, func(row *ir.Value) {
		along(0, func(column *ir.Value) {
			pair = t.plus(t.times(row, t.block[0]), column)
			if t.flat != nil {
				places = values{t.flatPlace(places[0], places[1])}
			}
			t.include(code)
		})
	})
	for _, b := range code {
		for _, v := range b.Values {
			for i, a := range v.Args {
				if a.Op == ir.GlobalID && a.Int < 2 {
					v.Args[i] = places[a.Int]
				}
			}
			if t.handled[v] = true; v.Op == ir.Check {
				v.Args, v.Int = append(v.Args, places...), int64(len(places))
			}
		}
	}
	return pair
}

// keepBlock runs the loop for the thread's block, and stores the carried values at its end in private arrays.
func (t *tiler) keepBlock(kept values) {
	// What differs for every pair is computed in a loop, to keep the code short.
	starts := t.loop.starts()
	own := func(i int) bool { return t.of(starts[i])&(onFirst|onSecond) == onFirst|onSecond }
	for i := range starts {
		if own(i) {
			t.repeat(t.number(0), t.number(t.pairs()), 1, nil, func(pair *ir.Value, _ values) values {
				t.store(kept[i], pair, t.copierFor(pair).of(starts[i]))
				return nil
			})
		}
	}
	for n, v := range t.runBlock(func(c *copier, pair, i int) *ir.Value {
		if own(i) {
			c.copies[starts[i]] = t.load(starts[i].Type, kept[i], t.number(pair))
		}
		return c.of(starts[i])
	}) {
		t.store(kept[n%len(kept)], t.number(n/len(kept)), v)
	}
}

// overLoop gives each thread one item, and has the team run a block of the outer loop's iterations for all of them.
func (t *tiler) overLoop() *Plan {
	outer := t.outer
	// Every iteration of the outer loop must come to the inner one, if any does.
	if !t.runsInStep(outer) || slices.ContainsFunc(outer.Blocks, func(b *ir.Block) bool {
		return b.Cond != nil && b != outer.test && !t.loop.holds(b.Cond) && t.flow.Before(b, t.loop.before) &&
			!t.flow.Dominates(t.loop.before, outer.latch) && t.of(b.Cond) != 0
	}) {
		return nil
	}
	t.block = [2]int{tuning.BlockSide, tuning.BlockIterations}
	t.shrink(tuning.SharedBlockWords)
	t.plan.Team, t.plan.Tile[0], t.plan.Threads = tuning.OuterTeam, tuning.OuterTeam, tuning.OuterThreads
	t.threads = [2]int{t.plan.Team / t.block[0], t.block[0]}
	iteration := t.NewValue(ir.Value{Op: ir.Phi, Type: ir.I32, Block: outer.Head}) // the outer loop's, from 0
	t.axes = []*axis{t.rangeAxis(0), {on: onSecond, length: t.pairs(), bind: func(c *copier, i *ir.Value) *ir.Value {
		c.iterations[outer] = t.Binary(ir.Min, t.plus(iteration, i), t.plus(outer.trips, t.number(-1)))
		return t.number(1)
	}}}
	if !t.prepare(tuning.OuterTileBytes) {
		return nil
	}
	t.require(outer)
	t.worth(outer.trips, outer.before, int64(t.pairs()/4))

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
		_, within := t.divide(iteration, t.pairs())
		return t.keepInTeam(t.standIn(x), within)
	})
	t.attributeChecks(active, x)
	t.mask(func(*ir.Value) *ir.Value { return active })
	if t.localBytes() > tuning.TeamLocalBytes {
		return nil
	}
	return t.finish(x, nil)
}

// keepInTeam returns the carried values at the loop's end for an item of the team, in one iteration of the block.
func (t *tiler) keepInTeam(item, iteration *ir.Value) (final values) {
	carried := t.loop.carried
	slot := func(n int, item, iteration *ir.Value) (array, at *ir.Value) {
		return t.local("results", n, carried[n].Type, t.plan.Team*t.pairs()), t.plus(t.times(iteration, t.plan.Team), item)
	}
	t.when(t.Binary(ir.Eq, iteration, t.number(0)), func() {
		starts := t.loop.starts()
		results := t.runBlock(func(c *copier, _, i int) *ir.Value { return c.of(starts[i]) })
		t.barrier()
		for n, v := range results {
			pair := n / len(carried)
			array, at := slot(n%len(carried), t.place(0, t.number(pair%t.block[0])), t.place(1, t.number(pair/t.block[0])))
			t.store(array, at, v)
		}
		t.barrier()
	})
	for n, phi := range carried {
		array, at := slot(n, item, iteration)
		final = append(final, t.load(phi.Type, array, at))
	}
	return final
}

// coordinate returns where the thread lies along an axis. Each four threads form a square, since a GPU serves a wide
// load from local memory in half the time if neighbours ask for the same.
func (t *tiler) coordinate(dim int) *ir.Value {
	if t.turned {
		dim = 1 - dim
	}
	square, corner := t.divide(t.thread, 4)
	row, column := t.divide(square, t.threads[0]/2)
	lower, right := t.divide(corner, 2)
	return t.plus(t.times(values{column, row}[dim], 2), values{right, lower}[dim])
}

// place returns the thread's place number n along an axis.
func (t *tiler) place(dim int, n *ir.Value) *ir.Value {
	return t.plus(t.coordinate(dim), t.times(n, t.threads[dim]))
}

// position returns where a tile holds place number n of the thread with that coordinate.
func (t *tiler) position(dim int, coordinate, n *ir.Value) *ir.Value {
	length := min(operandRun, t.block[dim])
	runs, within := t.divide(n, length)
	return t.plus(t.times(coordinate, length), t.plus(t.times(runs, length*t.threads[dim]), within))
}

// placeAt is the reverse of position.
func (t *tiler) placeAt(dim int, position *ir.Value) *ir.Value {
	length := min(operandRun, t.block[dim])
	rest, within := t.divide(position, length)
	runs, coordinate := t.divide(rest, t.threads[dim])
	return t.plus(coordinate, t.times(t.plus(t.times(runs, length), within), t.threads[dim]))
}

// copierFor returns a copier for one pair of the thread's block.
func (t *tiler) copierFor(pair *ir.Value) *copier {
	c := t.elsewhere(onFirst | onSecond)
	row, column := t.divide(pair, t.block[0])
	left := t.Binary(ir.Min, t.axes[0].bind(c, t.place(0, column)), t.axes[1].bind(c, t.place(1, row)))
	c.exists = t.Binary(ir.Lt, t.number(0), left)
	if p := t.flat; p != nil {
		c.copies[t.Leaf(ir.GlobalID, ir.I32, 0)] = t.flatPlace(c.of(p.places[0][0]), c.of(p.places[1][0]))
	}
	return c
}

// runBlock emits the loop for all the pairs, and returns their carried values, pair by pair. Start gives the first
// value of one.
func (t *tiler) runBlock(start func(c *copier, pair, i int) *ir.Value) values {
	l, zero := t.loop, t.number(0)
	var starts values
	var outside []*copier // for each pair, with what the loop uses from before it
	for pair := range t.pairs() {
		c := t.copierFor(t.number(pair))
		for i := range l.carried {
			starts = append(starts, start(c, pair, i))
		}
		for _, v := range l.inputs() {
			c.of(v)
		}
		outside = append(outside, c)
	}
	// The next chunk is on its way from memory while this one is worked on, so the first round works on nothing.
	_, final := t.repeat(t.Select(t.Binary(ir.Lt, zero, l.trips), t.number(-t.chunk), zero), l.trips, t.chunk, starts, func(first *ir.Value, carried values) values {
		deposit := t.fetch(t.plus(first, t.number(t.chunk)))
		length := t.Select(t.Binary(ir.Lt, first, zero), zero, t.length(first))
		_, carried = t.repeat(zero, length, 1, carried, func(i *ir.Value, carried values) (next values) {
			operands, carried := t.operands(i), t.shareCarried(carried)
			for pair, base := range outside {
				c := t.elsewhere(onFirst | onSecond)
				maps.Copy(c.copies, base.copies)
				maps.Copy(c.iterations, base.iterations)
				for n, s := range t.streams {
					for _, v := range s.accesses {
						c.copies[v], c.made = operands[n][[]int{pair % t.block[0], pair / t.block[0]}[slices.Index(t.axes, s.axis)]], append(c.made, v)
					}
				}
				next = append(next, c.iterate(l, t.plus(first, i), carried[pair*len(l.carried):][:len(l.carried)], nil)...)
			}
			return next
		})
		t.barrier()
		deposit()
		t.barrier()
		return carried
	})
	return t.shareCarried(final)
}

// fetch loads the thread's share of the chunk from iteration first. It returns the function that puts that in the tiles.
func (t *tiler) fetch(first *ir.Value) (deposit func()) {
	var deposits []func()
	for _, s := range t.streams {
		dim := slices.Index(t.axes, s.axis)
		for n := range t.share(s) {
			i, place := t.element(s, n)
			at, step := place, s.pitch
			if s.across {
				block, coordinate := t.divide(place, t.threads[dim])
				at, step = t.position(dim, coordinate, block), min(operandRun, t.block[dim])
			} else {
				place = t.placeAt(dim, at)
			}
			offset, count := t.source(s, first, i, place, false)
			elements := t.loadSome(s.accesses[0], offset, count, s.run)
			deposits = append(deposits, func() {
				for k, v := range elements {
					t.store(s.tile, t.plus(t.plus(t.times(i, s.pitch), at), t.number(k*step)), v)
				}
			})
		}
	}
	return func() {
		for _, deposit := range deposits {
			deposit()
		}
	}
}

// operands loads, for each stream, the thread's elements for the chunk's iteration i.
func (t *tiler) operands(i *ir.Value) (all []values) {
	for _, s := range t.streams {
		dim := slices.Index(t.axes, s.axis)
		var list values
		for len(list) < t.block[dim] {
			at := t.plus(t.times(i, s.pitch), t.position(dim, t.coordinate(dim), t.number(len(list))))
			list = append(list, t.loadRun(s.typ(), s.tile, at, min(operandRun, t.block[dim]))...)
		}
		all = append(all, list)
	}
	return all
}
