package parallel

import (
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/internal/algo"
	"github.com/gokernel/gokernel/kernel"
)

// The sort takes a byte of the key at a time, the least significant first. Each pass counts the digits of every
// span, scans the counts, and scatters. See Satish, Harris and Garland, "Designing efficient sorting algorithms for
// manycore GPUs", and for ranking with packed counters Merrill and Grimshaw, "High performance and scalable radix
// sorting".

const radix = 256

func digit[W word](key W, shift uint) uint8 { return uint8(key >> (shift % bitsOf[W]())) }

// countDigits writes how often each span has each digit to counts[digit*groups+group]. Given a selection, it counts
// only the keys that have its higher digits.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func countDigits[W word](it kernel.Item, counts []uint64, src []W, span int, by order[W], shift uint, only *selection) {
	bins := kernel.Local[[radix]uint32](it)
	l, items := it.Local().X, it.GroupSize().X
	var mask, prefix W
	if only != nil {
		mask, prefix = ^W(radix-1)<<shift, W(only.key)
	}
	start, end := bounds(it, span, len(src))
	if alone(it) {
		for i := start; i < end; i++ {
			if key := by.key(src[i]); key&mask == prefix {
				bins[digit(key, shift)]++
			}
		}
	} else {
		visit(it, src, start, end, func(bits W) {
			if key := by.key(bits); key&mask == prefix {
				atomic.AddUint32(&bins[digit(key, shift)], 1)
			}
		})
	}
	it.Barrier()
	for d := l; d < radix; d += items {
		counts[d*it.Groups().X+it.Group().X] = uint64(bins[d])
	}
}

// visit shares src[start:end] among the group's items. Each loads several elements before it uses one, which hides
// the memory's latency.
func visit[T Number](it kernel.Item, src []T, start, end int, use func(T)) {
	items := it.GroupSize().X
	i := start + it.Local().X
	for ; i < end-3*items; i += 4 * items {
		a, b, c, d := src[i], src[i+items], src[i+2*items], src[i+3*items]
		use(a)
		use(b)
		use(c)
		use(d)
	}
	for ; i < end; i += items {
		use(src[i])
	}
}

// scatterAlone moves a span's keys and values to their places, which begin at starts[digit*groups+group].
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func scatterAlone[W word](it kernel.Item, dst, src []W, values cargo, starts []uint64, span int, by order[W], shift uint) {
	var next [radix]int
	for d := range next {
		next[d] = int(starts[d*it.Groups().X+it.Group().X])
	}
	loaded := values.loaded()
	for i, end := bounds(it, span, len(src)); i < end; i++ {
		to := &next[digit(by.key(src[i]), shift)]
		store(dst, *to, src[i])
		if loaded {
			values.move(*to, i)
		}
		*to++
	}
}

// scatter is scatterAlone for a group. It first sorts each tile in local memory, so that its writes come in runs.
// originsEach is runOf[W] if there are values, and otherwise 0.
//
//gokernel:kernel types=uint8,uint16,uint32,uint64
func scatter[W word](it kernel.Item, dst, src []W, values cargo, starts []uint64, span int, by order[W], shift uint, originsEach int) {
	run, l, items := runOf[W](), it.Local().X, it.GroupSize().X
	t := tile[W]{
		keys:     kernel.LocalSlice[W](it, padded(items*run)),
		origins:  kernel.LocalSlice[uint16](it, padded(items*originsEach)),
		counters: kernel.LocalSlice[uint32](it, items*counterRows),
		totals:   kernel.LocalSlice[uint32](it, items),
	}
	places, ends := kernel.Local[[radix]int](it), kernel.Local[[radix]uint16](it)
	for d := l; d < radix; d += items {
		places[d] = int(starts[d*it.Groups().X+it.Group().X])
	}
	for base, end := bounds(it, span, len(src)); base < end; base += items * run {
		count := min(end-base, items*run)
		for k := range run {
			t.keys[padded(k*items+l)] = src[min(base+k*items+l, len(src)-1)]
		}
		it.Barrier()
		for bit := shift; bit-shift < 8; bit += 4 {
			t.sort(it, count, by, bit, bit == shift)
		}

		// Make places[d]+i the place of the tile's key i, whose digit is d.
		for i := l; i < count; i += items {
			d, previous := digit(by.key(t.keys[padded(i)]), shift), digit(by.key(t.keys[padded(max(i-1, 0))]), shift)
			if d != previous {
				places[d] -= i
				ends[previous] = uint16(i)
			}
			if i == count-1 {
				ends[d] = uint16(count)
			}
		}
		it.Barrier()
		for i := l; i < count; i += items {
			bits := t.keys[padded(i)]
			to := places[digit(by.key(bits), shift)] + i
			store(dst, to, bits)
			if len(t.origins) > 0 {
				values.move(to, base+int(load(t.origins, padded(i))))
			}
		}
		it.Barrier()
		for d := l; d < radix; d += items {
			places[d] += int(ends[d])
			ends[d] = 0
		}
	}
}

// A tile is a group's keys in local memory.
type tile[W word] struct {
	keys    []W
	origins []uint16 // where in the tile each key was at first; empty without values

	// Each item has a column of counters. Digit d is in row d%8, in the low half of the word or the high one.
	counters []uint32
	totals   []uint32
}

// counterRows has a row to spare, since items that walk an odd number of words each use different banks.
const counterRows = 9

// padded spreads a tile's indexes, so that items at the starts of their runs use different banks of local memory.
func padded(i int) int { return i + i>>5 }

// runOf returns how many keys of a tile each item takes.
func runOf[W word]() int {
	if unsafe.Sizeof(W(0)) == 8 {
		return 8
	}
	return 16
}

// scatterBytes returns at least the local memory that scatter needs for each item.
func scatterBytes[W word]() int {
	return (runOf[W]()+1)*(int(unsafe.Sizeof(W(0)))+2) + 4*(counterRows+1)
}

// sort sorts the first count keys stably by four bits. It ends with a barrier.
func (t tile[W]) sort(it kernel.Item, count int, by order[W], bit uint, first bool) {
	run, l, items := runOf[W](), it.Local().X, it.GroupSize().X
	for row := range counterRows {
		t.counters[row*items+l] = 0
	}
	var keys [16]W
	var notes [16]uint32 // from the top: the origin, the rank among the item's keys of that digit, and the digit
	for k := range run {
		i := l*run + k
		keys[k] = t.keys[padded(i)]
		d := uint32(digit(by.key(keys[k]), bit) & 15)
		if i >= count {
			d = 15
		}
		counter, half := &t.counters[int(d&7)*items+l], d&8*2
		notes[k] = *counter>>half&15<<4 | d
		*counter += 1 << half
	}
	if len(t.origins) > 0 {
		for k := range run {
			origin := uint32(l*run + k)
			if !first {
				origin = uint32(load(t.origins, padded(l*run+k)))
			}
			notes[k] |= origin << 8
		}
	}
	it.Barrier()
	t.scanCounters(it)
	for k := range run {
		note := notes[k]
		to := padded(int(t.counters[int(note&7)*items+l]>>(note&8*2)&0xffff + note>>4&15))
		store(t.keys, to, keys[k])
		store(t.origins, to, uint16(note>>8))
	}
	it.Barrier()
}

// scanCounters replaces each count with the number of keys that have a lower digit, or that digit in an earlier item.
func (t tile[W]) scanCounters(it kernel.Item) {
	l, items := it.Local().X, it.GroupSize().X
	var own uint32
	for k := range counterRows {
		own += t.counters[l*counterRows+k]
	}
	algo.Spread(it, t.totals, own, items, add[uint32])
	before := t.totals[l] - own + t.totals[items-1]<<16 // all low halves come before the high ones
	for k := range counterRows {
		counter := &t.counters[l*counterRows+k]
		*counter, before = before, before+*counter
	}
	it.Barrier()
}
