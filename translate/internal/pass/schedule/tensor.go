package schedule

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Tensor is [Tile] for a product of bytes or of 16-bit floats. The tiles keep the operands as memory has them, and one
// operation multiplies them.
//
//	for k := range n {                       for each chunk of iterations {
//		sum += a[y][k] * b[k][x]      =>         tiles = the chunk of a and of b, with zeros past the last iteration
//	}                                            sums += the product of the tiles
//	c[y][x] = f(sum)                         }
//	                                         for each pair { c[y][x] = f(sum + sums[pair]) }
func Tensor(k Kernel) *Plan {
	narrow := func(v *ir.Value) bool { return k.readsArgument(v) && v.Type.Size() <= 2 }
	if !slices.ContainsFunc(k.Func.Flow().Loops, func(l *ir.Loop) bool { return loops.Has(l, narrow) }) {
		return nil
	}
	found := findTiler(k)
	if found == nil || found.outer != nil {
		return nil
	}
	t, d := &tensor{tiler: found}, findDot(found.loop)
	if d == nil || !t.takeStreams(d) {
		return nil
	}
	own := t.loop.carried[0].Type
	if own.IsFloat() && !k.FastMath {
		k.Note(t.loop.next(t.loop.carried[0]).Pos, "tensor cores would change this sum's last bits; fastmath allows that")
		return nil
	}
	spare, kept := t.arrange(), t.results(t.factors.Sum())
	return t.runPlane(spare, t.place, func() { t.keep(kept) }, func(l *loop, pair *ir.Value) values {
		return values{t.Binary(d.op, l.starts()[0], t.Convert(own, t.load(t.factors.Sum(), kept, pair)))}
	})
}

// A tensor's streams are in the order of its factors.
type tensor struct {
	*tiler
	factors ir.Factors
	tiles   *ir.Value
}

// takeStreams keeps only those of the dot's loads, and reports whether there is one along each axis. Eight adjacent
// threads have adjacent places in the first factor, so that goes with the axis along which results are adjacent.
func (t *tensor) takeStreams(d *dot) bool {
	t.turned = survey.ByColumns(t.Func, ir.Store)
	streams := make([]*stream, 2)
	for i, load := range d.loads {
		at := streamOf(t.streams, load)
		if at < 0 {
			return false
		}
		side := t.side(slices.Index([]dependence{onFirst, onSecond}, t.streams[at].on))
		streams[side], t.factors[side].Encoding = t.streams[at], d.encodings[i]
	}
	t.streams = streams
	return !slices.Contains(streams, nil)
}

// side returns the factor of an axis, or the axis of a factor.
func (t *tensor) side(dim int) int {
	if t.turned {
		return 1 - dim
	}
	return dim
}

// arrange lays out the team and its tiles, and returns the condition on which it has no work.
func (t *tensor) arrange() (spare *ir.Value) {
	t.plan.Team, t.chunk = ir.ProductTeam, t.factors[0].Iterations()
	t.block = [2]int{ir.ProductPlaces[t.side(0)], ir.ProductPlaces[t.side(1)]}
	spare = t.layOutPlane([2]int{ir.ProductSide, ir.ProductSide})
	t.orient(t.axes, wideBytes)
	for side, s := range t.streams {
		t.factors[side].Across = s.across
		t.worth(t.extent(side), t.entry, tuning.TensorSide)
	}
	t.tiles = t.local("tiles", 0, ir.U8, 2*ir.FactorBytes)
	if t.require(t.loop); t.loop.carried[0].Type.Size() > t.factors.Sum().Size() {
		t.Guard.Require(t.Func, t.loop.trips, t.loop.before, guard.Interval{Hi: math.MaxInt32 / (math.MaxUint8 * math.MaxUint8)})
	}
	t.worth(t.loop.trips, t.loop.before, tuning.TensorTrips)
	t.worth(t.inEntry(t.allItems), t.entry, tuning.TensorItems)
	return spare
}

// place returns the thread's place number n along an axis.
func (t *tensor) place(dim int, n *ir.Value) *ir.Value {
	ofThread, ofN := t.factors.Digits(t.side(dim))
	return t.plus(t.digitSum(t.thread, ofThread), t.digitSum(n, ofN))
}

func (t *tensor) digitSum(x *ir.Value, digits []ir.Digit) *ir.Value {
	sum := t.number(0)
	for _, d := range digits {
		high, _ := t.divide(x, d.Unit)
		_, digit := t.divide(high, d.Base)
		sum = t.plus(sum, t.times(digit, d.Weight))
	}
	return sum
}

// keep runs the loop for the team, and leaves each thread's sums in a private array. They are made in another, which
// has only constant indexes, so that a driver can put it in registers.
func (t *tensor) keep(kept *ir.Value) {
	sum := t.factors.Sum()
	sums := t.results(sum)
	for n := range ir.ProductSums {
		t.store(sums, t.number(n), t.Const(sum, 0))
	}
	t.eachChunk(func() {
		t.Emit(ir.Value{Op: ir.TileProduct, Args: values{sums, t.Int(0), t.tiles, t.thread}, Aux: t.factors})
	})
	for n := range ir.ProductSums {
		pair := n
		if t.turned {
			pair = n%t.block[1]*t.block[0] + n/t.block[1]
		}
		t.store(kept, t.number(pair), t.load(sum, sums, t.number(n)))
	}
}

// eachChunk puts one chunk after another in the tiles. While both operands can be moved in wide runs, the next is on
// its way from memory as this one is multiplied.
func (t *tensor) eachChunk(multiply func()) {
	fetch := func(first *ir.Value) (deposit func()) {
		a, b := t.fetchRuns(0, first), t.fetchRuns(1, first)
		return func() { a(); b() }
	}
	zero, trips, wide := t.number(0), t.loop.trips, values{t.inRuns(0), t.inRuns(1)}
	whole := t.Binary(ir.And, trips, t.number(-t.chunk))
	ahead := t.Select(t.Binary(ir.And, wide[0], wide[1]), whole, zero)
	t.when(t.Binary(ir.Lt, zero, ahead), func() { fetch(zero)() })
	t.repeat(zero, ahead, t.chunk, nil, func(first *ir.Value, _ values) values {
		deposit := fetch(t.Binary(ir.Min, t.plus(first, t.number(t.chunk)), t.plus(ahead, t.number(-t.chunk))))
		t.barrier() // after the loads, which NVIDIA's assembler would otherwise put off until they are needed
		multiply()
		t.barrier()
		deposit()
		return nil
	})
	t.repeat(ahead, trips, t.chunk, nil, func(first *ir.Value, _ values) values {
		t.barrier()
		for side := range t.streams {
			runs := t.Binary(ir.And, wide[side], t.Binary(ir.Lt, first, whole))
			t.when(runs, func() { t.fetchRuns(side, first)() })
			t.moveElements(side, first, t.Select(runs, zero, t.number(t.chunk*ir.ProductSide/t.plan.Team)))
		}
		t.barrier()
		multiply()
		return nil
	})
}

// left returns how many places there are from the start of the team's tile, along a factor's axis.
func (t *tensor) left(side int) *ir.Value {
	return t.exact(ir.Sub, t.extent(t.side(side)), t.origin(t.side(side)))
}

// inRuns returns whether a factor's whole chunks consist of aligned runs, each of which is all within the range or all
// outside. Tiles and chunks start at multiples of a run. So it is enough that the argument is aligned, and that all
// other terms of the offset are, whatever their places and iterations.
func (t *tensor) inRuns(side int) *ir.Value {
	s := t.streams[side]
	if s.run == 1 {
		return t.Bool(false)
	}
	access, along, stray := s.accesses[0], t.loop.iteration, t.Int(0)
	if s.across {
		along, stray = s.axis.variable, t.Convert(ir.I64, t.times(t.Binary(ir.Min, t.left(side), t.number(ir.ProductSide)), int(s.typ().Size())))
	}
	rest, _, _ := t.loop.forms.Of(access.Args[1]).Linear(along)
	for _, term := range rest {
		term.Factors = slices.DeleteFunc(slices.Clone(term.Factors), func(v *ir.Value) bool {
			return v == t.loop.iteration || t.loop.holds(v) || t.of(v) != 0
		})
		stray = t.Binary(ir.Or, stray, t.polynomial(affine.Polynomial{term}))
	}
	stray = t.Binary(ir.Or, stray, t.Convert(ir.I64, t.Op(ir.Address, ir.U64, access.Args[0], t.Int(0))))
	return t.Binary(ir.Eq, t.Binary(ir.And, stray, t.Int(wideBytes-1)), t.Int(0))
}

// slot returns where a factor's tile holds iteration i of a place.
func (t *tensor) slot(side int, i, place *ir.Value) *ir.Value {
	placeStep, iterationStep := t.factors[side].Steps()
	return t.Elem(t.Int(int64(side*ir.FactorBytes)), t.plus(t.times(place, placeStep), t.times(i, iterationStep)), 1)
}

// fetchRuns loads the thread's share of a whole chunk, and returns the function that puts it in the tile. A run past
// the range is a copy of the last.
func (t *tensor) fetchRuns(side int, first *ir.Value) (deposit func()) {
	s := t.streams[side]
	var stores []values
	for n := range t.share(s) {
		i, place := t.element(s, n)
		from := place
		if s.across {
			from = t.Binary(ir.Min, place, t.plus(t.left(side), t.number(-s.run)))
		}
		c := t.elsewhere(onFirst | onSecond)
		s.axis.bind(c, from)
		c.iterations[t.loop] = t.plus(first, i)
		words := t.Emit(ir.Value{Op: ir.WideLoad, Type: ir.U32, Args: c.like(s.accesses[0]).Args, Int: wideBytes / 4})
		stores = append(stores, append(values{t.tiles, t.slot(side, i, place)}, t.lanesOf(words)...))
	}
	return func() {
		for _, args := range stores {
			t.Op(ir.WideStore, ir.Void, args...)
		}
	}
}

// moveElements has each thread move that many elements of a chunk to the tile, which may lie anywhere.
func (t *tensor) moveElements(side int, first, count *ir.Value) {
	s := *t.streams[side]
	s.run = 1
	ownIteration, ownPlace := t.element(&s, 0)
	t.repeat(t.number(0), count, tuning.TensorLoads, nil, func(n *ir.Value, _ values) values {
		var stores []values
		for k := range tuning.TensorLoads {
			i, place, line := ownIteration, ownPlace, t.plus(n, t.number(k))
			if s.across {
				i = t.plus(i, t.times(line, t.plan.Team/ir.ProductSide))
			} else {
				place = t.plus(place, t.times(line, t.plan.Team/t.chunk))
			}
			offset, _ := t.source(&s, first, i, place, true)
			x := t.Op(ir.Load, s.typ(), s.accesses[0].Args[0], offset)
			x = t.Select(t.Binary(ir.Lt, t.plus(first, i), t.loop.trips), x, t.Const(x.Type, 0))
			stores = append(stores, values{t.tiles, t.slot(side, i, place), x})
		}
		for _, args := range stores {
			t.Op(ir.Store, ir.Void, args...)
		}
		return nil
	})
}
