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

	// How many keys collect has taken, in earlier launches and in this one. Some devices have only 32-bit atomics.
	before, equal       int
	newBefore, newEqual uint32
}

// narrow finds the next digit, from the inclusive scan of countDigits. A rank other than 0 starts a new search.
//
//gokernel:kernel
func narrow(_ kernel.Item, s *selection, ends []uint64, shift uint, rank uint64) {
	if rank != 0 {
		*s = selection{rank: rank}
	}
	groups := len(ends) / radix
	digit := sort.Search(radix, func(d int) bool { return load(ends, (d+1)*groups-1) >= s.rank })
	s.key |= uint64(digit) << shift
	s.rank -= load(ends, digit*groups-1)
}

// collect fills dst in any order: with the keys before the selected one, and enough that equal it.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func collect[W word](it kernel.Item, dst, src []W, span int, by order[W], s *selection) {
	last, front, back, wanted := W(s.key), s.before, len(dst)-s.equal, int(s.rank)-s.equal
	src = part(it, src, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(src)); i += step {
		x := src[i]
		switch key := by.key(x); {
		case key < last:
			store(dst, front+int(atomic.AddUint32(&s.newBefore, 1)-1), x)
		case key == last && wanted > 0:
			if taken := int(atomic.AddUint32(&s.newEqual, 1)); taken <= wanted {
				store(dst, back-taken, x)
			} else {
				wanted = 0
			}
		}
	}
}

// settle prepares a selection for another launch of collect.
//
//gokernel:kernel
func settle(_ kernel.Item, s *selection) {
	*s = selection{key: s.key, rank: s.rank, before: s.before + int(s.newBefore), equal: s.equal + int(s.newEqual)}
}

func oneIf(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// markRun is how many marks an item takes at a time.
const markRun = 16

// matches returns a bit for each mark of a run that equals wanted, from the lowest.
func matches(marks []uint8, run int, wanted uint8) (set uint32) {
	start := run * markRun
	if start >= 0 && start <= len(marks)-markRun {
		for k, mark := range marks[start : start+markRun] {
			set |= oneIf(mark == wanted) << k
		}
		return set
	}
	for k, mark := range rest(marks, start) {
		set |= oneIf(mark == wanted) << (uint(k) % markRun)
	}
	return set
}

// runsOf returns the runs of a group's span.
func runsOf(it kernel.Item, marks []uint8, span int) (first, end int) {
	g := it.Group().X
	return g * (span / markRun), min((g+1)*(span/markRun), (len(marks)+markRun-1)/markRun)
}

//gokernel:kernel
func countMarked(it kernel.Item, counts []uint64, marks []uint8, wanted uint8, span int) {
	var count uint64
	first, end := runsOf(it, marks, span)
	for run := first + it.Local().X; run < end; run += it.GroupSize().X {
		count += uint64(bits.OnesCount32(matches(marks, run, wanted)))
	}
	if count, first := finish(it, count, add[uint64]); first {
		store(counts, it.Group().X, count)
	}
}

// moveMarked gives each span's marked values and their indexes their places, which end at ends[group], and gives their
// number in all.
//
//gokernel:kernel
func moveMarked(it kernel.Item, values cargo, indexes []int, n *int, marks []uint8, wanted uint8, ends []uint64, span int) {
	l, items := it.Local().X, it.GroupSize().X
	if it.X() == 0 {
		*n = int(load(ends, len(ends)-1))
	}
	to := int(load(ends, it.Group().X-1))
	run, end := runsOf(it, marks, span)
	if alone(it) {
		for ; run < end; run++ {
			for set := matches(marks, run, wanted); set != 0; set &= set - 1 {
				from := run*markRun + bits.TrailingZeros32(set)
				values.move(to, from)
				store(indexes, to, from)
				to++
			}
		}
		return
	}

	// Listing a tile's marked values first lets neighbouring items write neighbouring places.
	list, totals := kernel.LocalSlice[uint16](it, items*markRun), kernel.LocalSlice[int32](it, items)
	for ; run < end; run += items {
		var set uint32
		if run+l < end {
			set = matches(marks, run+l, wanted)
		}
		own := bits.OnesCount32(set)
		algo.Spread(it, totals, int32(own), items, add[int32])
		listed := int(totals[items-1])
		for at := int(totals[l]) - own; set != 0; at, set = at+1, set&(set-1) {
			store(list, at, uint16(l*markRun+bits.TrailingZeros32(set)))
		}
		it.Barrier()
		for i := l; i < listed; i += items {
			from := run*markRun + int(load(list, i))
			values.move(to+i, from)
			store(indexes, to+i, from)
		}
		to += listed
	}
}
