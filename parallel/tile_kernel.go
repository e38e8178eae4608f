package parallel

import (
	"math/bits"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

const (
	scatterItems = radix // an item for each digit
	handKeys     = 16
	tileKeys     = scatterItems * handKeys

	scatterBytes = 4*tileKeys/scatterItems + 8 // of local memory for each item, but for what Split spares
)

// A tile is the local memory in which a group sorts keys by one digit. Each team of items takes a stretch of them, a
// key for each item at a time.
type tile struct {
	words  [tileKeys]uint32 // first a counter for each team and digit, and then what moves into sorted order
	places [radix]int       // places[d]+i is the place of the sorted tile's key i, whose digit is d
	sums   teamSums[uint32]
}

// A hand is an item's part of a tile.
type hand [handKeys]uint32

// origin returns where key number k of an item's hand lies in the unsorted tile.
func origin(l, k uint) uint { return l/teamItems*teamItems*handKeys + l%teamItems + k*teamItems }

// own returns one of the words in an item's column.
func (t *tile) own(l, k uint) *uint32 { return &t.words[k%handKeys*scatterItems+l%scatterItems] }

// sort takes words that are all zero, and fills them with the hands, stably sorted by the byte at a bit. The first
// count are keys, whose places it finds. It ends with a barrier.
func (t *tile) sort(it kernel.Item, words *hand, bit uint, count int, c *census) {
	l, down := uint(uint8(it.Local().X)), it.Group().X&1
	t.places[l] = c.start(it.Group().X>>1+down, int(l))
	var ranks hand
	t.rank(it, &ranks, words, bit)
	before, total := t.scanCounts(it)
	if l == radix-1 {
		total -= tileKeys - count
	}
	t.places[l] -= down*total + before
	it.Barrier()
	for k, rank := range ranks {
		ranks[k] = t.words[rank/radix%tileKeys] + rank%radix
	}
	it.Barrier()
	for k, word := range words {
		t.words[ranks[k]%tileKeys] = word
	}
	it.Barrier()
}

// A counter counts from this bit up. Each item also adds a bit of its own below, where the sums of all rounds fit.
const countShift = 20

// rank finds how many of the team's earlier keys have each key's digit, and puts the place of its counter above that
// byte. What a round adds to a counter shows which items have that digit, in whatever order they came.
func (t *tile) rank(it kernel.Item, ranks, words *hand, bit uint) {
	l := uint(uint8(it.Local().X))
	own := uint32(1) << (l % teamItems)
	round := func(k int) {
		at := uint32(l/teamItems*radix) + words[k]>>bit%radix
		counter, before := &t.words[at%tileKeys], uint32(0)
		if k > 0 {
			before = *counter
			it.Barrier()
		}
		atomic.AddUint32(counter, 1<<countShift+own)
		it.Barrier()
		ranks[k] = at*radix + before>>countShift + uint32(bits.OnesCount32((*counter-before)&(own-1)))
	}
	// A loop with barriers is not unrolled, and would keep the hands out of registers.
	twice(0, 8, func(k int) { twice(k, 4, func(k int) { twice(k, 2, func(k int) { twice(k, 1, round) }) }) })
}

func twice(k, step int, f func(k int)) {
	f(k)
	f(k + step)
}

// scanCounts replaces each counter with the number of keys that have a lower digit, or that digit in an earlier team.
func (t *tile) scanCounts(it kernel.Item) (before, total int) {
	l := uint(uint8(it.Local().X))
	var sum uint32
	for team := range uint(teamItems) {
		sum += *t.own(l, team) >> countShift
	}
	*t.sums.of(l) = sum
	t.sums.scan(it)
	start := t.sums.teams[l/teamItems] + *t.sums.of(l)
	next := start
	for team := range uint(teamItems) {
		counter := t.own(l, team)
		*counter, next = next, next+*counter>>countShift
	}
	return int(start), int(sum)
}
