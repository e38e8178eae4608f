package parallel

import (
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective/algo"
	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel types=uint8,uint16,uint32,uint64
func integerScans[W word](it kernel.Item, dst, src, carries []W, span int, exclusive bool) {
	if !alone(it) {
		algo.Sweep(it, dst, src, carries, span, exclusive, add[W])
		return
	}
	total := load(carries, it.Group().X-1)
	dst, src = part(it, dst, span), part(it, src, span)
	for i := 0; i < len(src) && i < len(dst); i++ {
		x := src[i]
		if exclusive {
			dst[i] = total
		} else {
			dst[i] = total + x
		}
		total += x
	}
}

// A scan of floats falls wherever two neighbours are sums that were grouped differently. So there is one grouping:
// elements make runs, runs make teams, teams make tiles, and tiles make blocks of blocks. Each of these adds its parts
// in order, and a part's carry is the total of those before it. An element's sum takes in the carries from the inside out:
//
//	block + (tile + (team + (run + the sum within the run)))
//
// The last sum of one part then has the very bits from which the next starts, and rounding keeps the order of what is
// added to one carry. No chain of additions is long, and none depends on the device.

const (
	tileRuns    = teamItems * teamItems
	longestRun  = 8
	carryLevels = 4 // of tiles and blocks
)

// runOf returns how many elements fill 32 bytes. With more, neighbouring items' loads are too far apart for a GPU.
func runOf[F float]() int { return 4 * longestRun / int(unsafe.Sizeof(F(0))) }

// A carryLayout places the levels of carries in one slice, the tiles' first. A level with one part is left out.
type carryLayout struct {
	starts [carryLevels + 1]int
	shift  uint // a block has 1<<shift parts
}

// runSums returns the sums of the first 0, 1, 2 and so on elements of a run, which has zeros past the end of src.
func runSums[F float](src []F, run int) (sums [longestRun + 1]F) {
	length := runOf[F]()
	if start := run * length; start >= 0 && start <= len(src)-length {
		for k, x := range src[start : start+length] {
			sums[k+1] = sums[k] + x
		}
		return sums
	}
	for k := range length {
		sums[k+1] = sums[k] + load(src, run*length+k)
	}
	return sums
}

// carriesOf leaves the carries of a tile's runs and teams in t, and gives the first item the tile's total.
func carriesOf[F float](it kernel.Item, t *teamSums[F], src []F, tile int) F {
	for r := uint(it.Local().X); r < tileRuns; r += uint(it.GroupSize().X) {
		*t.of(r) = runSums(src, tile*tileRuns+int(r))[runOf[F]()]
	}
	return t.scan(it)
}

// tilesOf returns the tiles of a group's span.
func tilesOf[F float](it kernel.Item, src []F, span int) (first, end int) {
	g, size := it.Group().X, tileRuns*runOf[F]()
	return g * (span / size), min((g+1)*(span/size), (len(src)+size-1)/size)
}

//gokernel:kernel types=float32,float64
func tileTotals[F float](it kernel.Item, totals, src []F, span int) {
	t := kernel.Local[teamSums[F]](it)
	for tile, end := tilesOf(it, src, span); tile < end; tile++ {
		if total := carriesOf(it, t, src, tile); it.Local().X == 0 {
			store(totals, tile, total)
		}
	}
}

// carryUp turns the totals of each block's parts into their carries, and gives the block's total.
//
//gokernel:kernel types=float32,float64
func carryUp[F float](it kernel.Item, totals, parts []F, size int) {
	var total F
	for i := it.X() * size; i < (it.X()+1)*size; i += 8 {
		var eight [8]F // loads that follow stores would wait for each other
		for k := range eight {
			eight[k] = load(parts, i+k)
		}
		for k, x := range eight {
			store(parts, i+k, total)
			total += x
		}
	}
	store(totals, it.X(), total)
}

//gokernel:kernel types=float32,float64
func floatScans[F float](it kernel.Item, dst, src, carries []F, up carryLayout, span int, exclusive bool) {
	t := kernel.Local[teamSums[F]](it)
	for tile, end := tilesOf(it, src, span); tile < end; tile++ {
		c := carriesInto(tile, carries, up)
		carriesOf(it, t, src, tile)
		for r := uint(it.Local().X); r < tileRuns; r += uint(it.GroupSize().X) {
			c.run, c.team = *t.of(r), t.teams[r/teamItems]
			scanRun(dst, src, tile*tileRuns+int(r), c, exclusive) // it reads the run again, from the cache
		}
		it.Barrier()
	}
}

// floatScansAlone is floatScans for groups of one item, which has each carry when it needs it.
//
//gokernel:kernel types=float32,float64
func floatScansAlone[F float](it kernel.Item, dst, src, carries []F, up carryLayout, span int, exclusive bool) {
	for tile, end := tilesOf(it, src, span); tile < end; tile++ {
		c := carriesInto(tile, carries, up)
		for team := range teamItems {
			for r := range teamItems {
				c.run += scanRun(dst, src, tile*tileRuns+team*teamItems+r, c, exclusive)
			}
			c.run, c.team = 0, c.team+c.run
		}
	}
}

// runCarries are all that comes before a run, from the inside out.
type runCarries[F float] struct{ run, team, a, b, c, d F }

// carriesInto returns those of a tile's first run.
func carriesInto[F float](tile int, carries []F, up carryLayout) runCarries[F] {
	carry := func(level uint) F { return load(carries, up.starts[level]+tile>>(level*up.shift)) }
	return runCarries[F]{a: carry(0), b: carry(1), c: carry(2), d: carry(3)}
}

// scanRun writes the sums of a run, and returns its own total.
func scanRun[F float](dst, src []F, run int, c runCarries[F], exclusive bool) F {
	length := runOf[F]()
	start, sums := run*length, runSums(src, run)
	results := [longestRun]F(sums[1:])
	if exclusive {
		results = [longestRun]F(sums[:])
	}
	for k := range length {
		results[k] = c.d + (c.c + (c.b + (c.a + (c.team + (c.run + results[k])))))
	}
	if start >= 0 && start <= len(dst)-length {
		whole := dst[start : start+length]
		for k := range whole {
			whole[k] = results[k]
		}
		return sums[length]
	}
	for k := range length {
		store(dst, start+k, results[k])
	}
	return sums[length]
}

const teamItems = 16

// A teamSums is local memory in which a group scans 256 values, as 16 teams. The spare column spreads the teams over
// the memory's banks.
type teamSums[T Number] struct {
	values [teamItems][teamItems + 1]T
	teams  [teamItems]T
}

func (t *teamSums[T]) of(i uint) *T { return &t.values[i/teamItems%teamItems][i%teamItems] }

// scan replaces each value with the sum of those before it in its team, and leaves the sums of earlier teams in teams.
// The first item gets the total. It begins and ends with a barrier.
func (t *teamSums[T]) scan(it kernel.Item) (total T) {
	it.Barrier()
	for team := uint(it.Local().X); team < teamItems; team += uint(it.GroupSize().X) {
		t.teams[team] = exclusiveSums((*[teamItems]T)(t.values[team][:]))
	}
	it.Barrier()
	if it.Local().X == 0 {
		total = exclusiveSums(&t.teams)
	}
	it.Barrier()
	return total
}

func exclusiveSums[T Number](s *[teamItems]T) (total T) {
	for k := range s {
		s[k], total = total, total+s[k]
	}
	return total
}
