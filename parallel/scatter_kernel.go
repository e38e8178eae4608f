package parallel

import "github.com/gokernel/gokernel/kernel"

// These kernels are scatterAlone for groups. Each group first sorts a tile in local memory, so that its writes come in
// runs. Two tiles make a strip and share its counts: one's runs begin where the strip's do, and the other's end where
// the strip's do.
//
// No check may stay in them, even without a guard. Barriers that a fault could skip become one loop, which some drivers
// take minutes to compile.

// scatterWords is for 32-bit integers without values, of which there are less than 2³².
//
//gokernel:kernel
func scatterWords(it kernel.Item, dst, src []uint32, c census, flip uint32, shift uint) {
	l, t, bit := uint(uint8(it.Local().X)), kernel.Local[tile](it), shift%32
	if it.GroupSize().X != scatterItems {
		keys := cargo{words: route[uint32]{dst, src, 1}}
		t.scatterStrip(it, &keys, new(cargo), &c, len(src), order[uint64]{flip: uint64(flip)}, shift)
		return
	}
	var words hand
	if src = part(it, src, tileKeys); len(src) >= tileKeys { // with no branch between them, the loads overlap
		for k := range uint(handKeys) {
			words[k] = src[origin(l, k)] ^ flip
		}
	} else {
		for k := range uint(handKeys) {
			words[k] = ^uint32(0) // a stable sort leaves this last
			if i := origin(l, k); i < uint(len(src)) {
				words[k] = src[i] ^ flip
			}
		}
	}
	t.sort(it, &words, bit, len(src), &c)
	if len(src) < tileKeys {
		for k := uint(0); k*scatterItems+l < uint(len(src)); k++ {
			store(dst, t.place(l, k, *t.own(l, k)>>bit), *t.own(l, k)^flip)
		}
		return
	}
	var places hand
	for k := range uint(handKeys) {
		words[k] = *t.own(l, k)
		places[k] = uint32(t.places[uint8(words[k]>>bit)]) + uint32(k*scatterItems+l)
	}
	for k, word := range words {
		store(dst, int(places[k]), word^flip)
	}
}

// scatter sorts labels, which n keys and their values then follow. Keys are a cargo too, so one kernel serves all
// widths, which keeps the generated files small. Those of 64 bits can also be read as words.
//
//gokernel:kernel
func scatter(it kernel.Item, keys, values cargo, c census, n int, by order[uint64], shift uint) {
	l, t := uint(uint8(it.Local().X)), kernel.Local[tile](it)
	if it.GroupSize().X != scatterItems {
		t.scatterStrip(it, &keys, &values, &c, n, by, shift)
		return
	}
	base := it.Group().X * tileKeys
	labels, count := hand{}, uint(min(max(n-base, 0), tileKeys))
	t.label(it, &labels, &keys, base, count, by, shift)
	t.sort(it, &labels, 0, int(count), &c)

	for k := uint(0); k*scatterItems+l < count && (keys.words.width != 1 || values.loaded() && values.words.width != 1); k++ {
		label := *t.own(l, k)
		to, from := t.place(l, k, label), base+int(origin(uint(uint8(label>>8)), uint(label>>16)))
		keys.longs.move(to, from)
		keys.bytes.move(to, from)
		if values.words.width != 1 {
			values.move(to, from)
		}
	}
	for k := range uint(handKeys) {
		labels[k] = *t.own(l, k)
	}
	t.follow(it, &labels, &keys.words, base, count)
	t.follow(it, &labels, &values.words, base, count)
}

// place returns where an item's word of the sorted tile goes, given its digit in the low byte.
func (t *tile) place(l, k uint, digit uint32) int {
	return t.places[uint8(digit)] + int(k*scatterItems+l)
}

// fill puts the first word of each of an item's values in its column.
func (t *tile) fill(l uint, src []uint32, base, width int) {
	src = rest(src, base*width)
	for k := range uint(handKeys) {
		*t.own(l, k) = load(src, int(origin(l, k))*width)
	}
}

// label gives each key of a hand a word: its place in the tile's columns, and then its digit. Past the end of the input
// that is the greatest, which a stable sort leaves last. It leaves the tile zero, and ends with a barrier.
func (t *tile) label(it kernel.Item, labels *hand, keys *cargo, base int, count uint, by order[uint64], shift uint) {
	l := uint(uint8(it.Local().X))
	t.fill(l, keys.words.src, base, keys.words.width) // in the loop below, each load would wait for the last
	for k := range uint(handKeys) {
		own, d := t.own(l, k), uint8(radix-1)
		if i := origin(l, k); i < count {
			d = digit(by.key(keys.key(base+int(i), *own)), shift)
		}
		*own = uint32(k<<16|l<<8) | uint32(d)
	}
	for k := range uint(handKeys) {
		labels[k], *t.own(l, k) = *t.own(l, k), 0
	}
	it.Barrier()
}

// follow moves values of one word as their labels have been sorted. They pass through the tile, since picking them out
// of global memory would read each line of the cache many times.
func (t *tile) follow(it kernel.Item, labels *hand, r *route[uint32], base int, count uint) {
	if r.width != 1 {
		return
	}
	l := uint(uint8(it.Local().X))
	t.fill(l, r.src, base, 1)
	it.Barrier()
	for k, label := range labels {
		if uint(k)*scatterItems+l < count {
			store(r.dst, t.place(l, uint(k), label), t.words[label>>8%tileKeys])
		}
	}
	it.Barrier()
}

// key returns a key's bits, given its first word if it has any.
func (c *cargo) key(i int, first uint32) uint64 {
	switch {
	case c.words.width == 1:
		return uint64(first)
	case c.words.width == 2:
		return uint64(first) | uint64(load(c.words.src, 2*i+1))<<32
	case c.bytes.width == 1:
		return uint64(load(c.bytes.src, i))
	}
	return uint64(load(c.bytes.src, 2*i)) | uint64(load(c.bytes.src, 2*i+1))<<8
}

// scatterStrip is for a driver that allows no full groups. One item then takes the whole strip.
func (t *tile) scatterStrip(it kernel.Item, keys, values *cargo, c *census, n int, by order[uint64], shift uint) {
	if it.Local().X != 0 || it.Group().X&1 != 0 {
		return
	}
	next, strip := &t.places, it.Group().X>>1
	for d := range next {
		next[d] = c.start(strip, d)
	}
	for from := strip * c.strip; from < min((strip+1)*c.strip, n); from++ {
		to := &next[digit(by.key(keys.key(from, load(keys.words.src, from*keys.words.width))), shift)]
		keys.move(*to, from)
		values.move(*to, from)
		*to++
	}
}
