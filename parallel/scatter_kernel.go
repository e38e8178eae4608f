package parallel

import (
	"math/bits"

	"github.com/gokernel/gokernel/internal/algo"
	"github.com/gokernel/gokernel/kernel"
)

// Items that walk an odd number of elements each use different banks of local memory. So an item's run of keys is one
// short of a power of two, and the counters have a row to spare.
const (
	scatterItems = radix // an item for each digit
	scatterRun   = 15
	tileKeys     = scatterItems * scatterRun
	tileRoom     = 4096 // a mask then bounds an index
	counterRows  = 17

	scatterBytes = 4*tileRoom/scatterItems + 2*counterRows + 4 // of local memory, for each item
)

// keyRoutes has a route for the width of the keys, and empty ones for the others. One kernel then serves all widths,
// which keeps the generated files small.
type keyRoutes struct {
	of8  route[uint8]
	of16 route[uint16]
	of32 route[uint32]
	of64 route[uint64]
}

func routesOf[W word](dst, src []W) (r keyRoutes) {
	to, from := memoryOf(dst), memoryOf(src)
	switch bitsOf[W]() {
	case 8:
		r.of8 = routeOf[uint8](to, from, 1)
	case 16:
		r.of16 = routeOf[uint16](to, from, 1)
	case 32:
		r.of32 = routeOf[uint32](to, from, 1)
	default:
		r.of64 = routeOf[uint64](to, from, 1)
	}
	return r
}

// scatter is scatterAlone for a group, over n keys. It first sorts each tile in local memory, so that its writes come
// in runs.
//
// If whole, the keys are 32-bit integers without values, and the tile holds them. Otherwise it holds each key's origin
// in the tile and, in the low byte, its digit.
//
//gokernel:kernel
func scatter(it kernel.Item, keys keyRoutes, values cargo, starts []uint64, n, span int, by order[uint64], shift uint, whole bool) {
	l, t := uint(uint8(it.Local().X)), kernel.Local[tile](it)
	t.places[l] = int(starts[int(l)*it.Groups().X+it.Group().X])
	bit := shift * uint(oneIf(whole))
	for base, end := it.Group().X*span, min((it.Group().X+1)*span, n); base < end; base += tileKeys {
		count := uint(min(max(end-base, 1), tileKeys))
		if whole {
			t.loadWhole(l, rest(keys.of32.src, base), uint32(by.flip))
		} else {
			for i := l; i < tileKeys; i += scatterItems {
				t.keys[i] = uint32(i)<<8 | (radix - 1)
				if i < count {
					t.keys[i] = uint32(i)<<8 | uint32(digit(by.key(keys.load(base+int(i))), shift))
				}
			}
		}
		it.Barrier()
		for half := bit; half-bit < 8; half += 4 {
			t.sort(it, half)
		}
		t.place(it, count, bit)
		for i := l; i < count && whole; i += scatterItems {
			store(keys.of32.dst, t.places[digit(t.key(i), bit)]+int(i), t.key(i)^uint32(by.flip))
		}
		for i := l; i < count && !whole; i += scatterItems {
			to, from := t.places[uint8(t.key(i))]+int(i), base+int(t.key(i)>>8)
			keys.store(to, keys.load(from))
			values.move(to, from)
		}
		it.Barrier()
		t.places[l] += int(t.ends[l])
		t.ends[l] = 0
	}
}

func (r *keyRoutes) load(i int) uint64 {
	return uint64(load(r.of8.src, i)) | uint64(load(r.of16.src, i)) | uint64(load(r.of32.src, i)) | load(r.of64.src, i)
}

func (r *keyRoutes) store(i int, key uint64) {
	store(r.of8.dst, i, uint8(key))
	store(r.of16.dst, i, uint16(key))
	store(r.of32.dst, i, uint32(key))
	store(r.of64.dst, i, key)
}

// A tile is a group's local memory. Past the end of the input it holds the greatest key, which a stable sort leaves last.
type tile struct {
	keys     [tileRoom]uint32
	counters [counterRows * scatterItems]uint16 // a row for each digit of four bits, and a column for each item
	totals   [scatterItems]uint32
	places   [radix]int    // where the next key with each digit goes
	ends     [radix]uint16 // where the keys with each digit end in the sorted tile
}

func (t *tile) key(i uint) uint32 { return t.keys[i%tileRoom] }

func (t *tile) loadWhole(l uint, src []uint32, flip uint32) {
	if len(src) >= tileKeys { // with no branch between them, the loads overlap
		full := (*[tileKeys]uint32)(src)
		for k := range uint(scatterRun) {
			t.keys[k*scatterItems+l] = full[k*scatterItems+l] ^ flip
		}
		return
	}
	for i := l; i < tileKeys; i += scatterItems {
		t.keys[i] = ^uint32(0)
		if i < uint(len(src)) {
			t.keys[i] = src[i] ^ flip
		}
	}
}

// sort sorts the tile stably by four bits. It ends with a barrier.
func (t *tile) sort(it kernel.Item, bit uint) {
	// Two counters share a word, so neighbouring items take every other column.
	column := uint(bits.RotateLeft8(uint8(it.Local().X), 1))
	for row := range uint(counterRows) {
		t.counters[row*scatterItems+column] = 0
	}
	counter := func(key uint32) *uint16 { return &t.counters[uint(key>>(bit%32)&15)*scatterItems+column] }
	var keys, ranks [scatterRun]uint32
	for k := range uint(scatterRun) {
		keys[k] = t.keys[column*scatterRun+k]
		ranks[k] = uint32(*counter(keys[k]))
		*counter(keys[k]) = uint16(ranks[k] + 1)
	}
	it.Barrier()
	t.scanCounters(it)
	for k, key := range keys {
		t.keys[(ranks[k]+uint32(*counter(key)))%tileRoom] = key
	}
	it.Barrier()
}

// scanCounters replaces each count with the number of keys that have a lower digit, or that digit in an earlier column.
func (t *tile) scanCounters(it kernel.Item) {
	l := uint(uint8(it.Local().X))
	var sum uint32
	for k := range uint(counterRows) {
		sum += uint32(t.counters[l*counterRows+k])
	}
	algo.Spread(it, t.totals[:], sum, scatterItems, add[uint32])
	before := t.totals[l] - sum
	for k := range uint(counterRows) {
		counter := &t.counters[l*counterRows+k]
		*counter, before = uint16(before), before+uint32(*counter)
	}
	it.Barrier()
}

// place makes places[d]+i the place of the sorted tile's key i, whose digit is d. It ends with a barrier.
func (t *tile) place(it kernel.Item, count, bit uint) {
	l := uint(it.Local().X)
	for i := l + 1; i < count; i += scatterItems {
		if d, previous := digit(t.key(i), bit), digit(t.key(i-1), bit); d != previous {
			t.places[d] -= int(i)
			t.ends[previous] = uint16(i)
		}
	}
	if l == 0 {
		t.ends[digit(t.key(count-1), bit)] = uint16(count)
	}
	it.Barrier()
}
