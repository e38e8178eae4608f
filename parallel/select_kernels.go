package parallel

import (
	"math/bits"
	"sort"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/collective/algo"
	"github.com/gokernel/gokernel/kernel"
)

// A selection is the search for the key of a given rank, a digit at a time from the most significant.
type selection struct {
	key  uint64 // the digits found so far
	rank uint64 // counts from 1, among the keys with those digits

	before, equal atomic.Int64 // how many keys collect has taken
}

// narrow finds the next digit, from the inclusive scan of countDigits. A rank other than 0 starts a new search.
//
//gokernel:kernel
func narrow(_ kernel.Item, s *selection, ends []uint64, shift uint, rank uint64) {
	if rank != 0 {
		s.key, s.rank = 0, rank
		s.before.Store(0)
		s.equal.Store(0)
	}
	groups := len(ends) / radix
	digit := sort.Search(radix, func(d int) bool { return load(ends, (d+1)*groups-1) >= s.rank })
	s.key |= uint64(digit) << shift
	s.rank -= load(ends, digit*groups-1)
}

// collect takes k of the n keys, in any order: those before the selected one, and enough that equal it.
// The mask has a one for each bit of a key.
//
//gokernel:kernel
func collect(it kernel.Item, keys keyRoutes, n, k, span int, by order[uint64], mask uint64, s *selection) {
	wanted, start := int64(s.rank), it.Group().X*span
	for i, end := start+it.Local().X, min(start+span, n); i < end; i += it.GroupSize().X {
		x := keys.load(i)
		switch key := by.key(x) & mask; {
		case key < s.key:
			keys.store(int(s.before.Add(1)-1), x)
		case key == s.key && wanted > 0:
			if taken := s.equal.Add(1); taken <= wanted {
				keys.store(k-int(taken), x)
			} else {
				wanted = 0
			}
		}
	}
}

func oneIf(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

//gokernel:kernel
func countKept(it kernel.Item, counts []uint64, keep []bool, span int) {
	var count uint64
	keep = part(it, keep, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(keep)); i += step {
		count += oneIf(keep[i])
	}
	if count, first := finish(it, count, add[uint64]); first {
		counts[it.Group().X] = count
	}
}

// keptRun is how many flags of a tile an item of moveKept takes.
const keptRun = 16

// moveKept moves each span's kept values to their places, which end at ends[group], and gives their number in all.
//
//gokernel:kernel
func moveKept(it kernel.Item, values cargo, n *int, keep []bool, ends []uint64, span int) {
	l, items := it.Local().X, it.GroupSize().X
	if it.X() == 0 {
		*n = int(ends[len(ends)-1])
	}
	to := int(load(ends, it.Group().X-1))
	base := it.Group().X * span
	end := min(base+span, len(keep))
	if alone(it) {
		for ; base < end; base += 64 {
			for set := flags(keep, base, min(base+64, end)); set != 0; set &= set - 1 {
				values.move(to, base+bits.TrailingZeros64(set))
				to++
			}
		}
		return
	}

	// Listing a tile's kept values first lets neighbouring items write neighbouring places.
	list, totals := kernel.LocalSlice[uint16](it, items*keptRun), kernel.LocalSlice[int32](it, items)
	for ; base < end; base += items * keptRun {
		set := flags(keep, base+l*keptRun, min(base+(l+1)*keptRun, end))
		own := bits.OnesCount64(set)
		algo.Spread(it, totals, int32(own), items, add[int32])
		listed := int(totals[items-1])
		for at := int(totals[l]) - own; set != 0; at, set = at+1, set&(set-1) {
			store(list, at, uint16(l*keptRun+bits.TrailingZeros64(set)))
		}
		it.Barrier()
		for i := l; i < listed; i += items {
			values.move(to+i, base+int(load(list, i)))
		}
		to += listed
	}
}

// flags returns at most 64 flags as bits, from the lowest.
func flags(keep []bool, start, end int) (set uint64) {
	for i := start; i < end; i++ {
		set |= oneIf(keep[i]) << (uint(i-start) & 63)
	}
	return set
}
