package parallel

import "github.com/gokernel/gokernel/kernel"

// Items that walk an odd number of elements each use different banks of local memory. So an item's run of keys is one
// short of a power of two, and the counters have a row to spare.
const (
	scatterItems = radix // an item for each digit
	scatterRun   = 15    // four bits can count them
	tileKeys     = scatterItems * scatterRun
	tileRoom     = 4096 // a mask then bounds an index
	counterRows  = 8
	teamItems    = 16 // the square root of scatterItems

	scatterBytes = 4*tileRoom/scatterItems + 4*(counterRows+1) + 8 // of local memory for each item, but for what Split spares
)

// A tile is a group's local memory. Past the end of the input it holds the greatest key, which a stable sort leaves last.
type tile struct {
	keys [tileRoom]uint32

	// A column for each item. The low half of row d counts the four-bit digit d, and the high half d+counterRows.
	counters [(counterRows + 1) * scatterItems]uint32
	teams    [teamItems]uint32
	totals   [teamItems][teamItems + 1]uint32

	places [radix]int        // places[d]+i is the place of the sorted tile's key i, whose digit is d
	edges  [radix + 1]uint16 // the keys with the digit d lie from edges[d] to edges[d+1] in the sorted tile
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

func (t *tile) storeWhole(l uint, dst []uint32, count, bit uint, flip uint32) {
	for k := range uint(scatterRun) {
		i := k*scatterItems + l
		key := t.key(i)
		if to := t.places[digit(key, bit)] + int(i); i < count {
			store(dst, to, key^flip)
		}
	}
}

// sort sorts the tile stably by four bits. It ends with a barrier.
func (t *tile) sort(it kernel.Item, bit uint) {
	l := uint(uint8(it.Local().X))
	var keys, ranks [scatterRun]uint32
	var counts uint64 // four bits for each digit
	for k := range uint(scatterRun) {
		keys[k] = t.keys[l*scatterRun+k]
		at := keys[k] >> (bit % 32) & 15 * 4
		ranks[k] = uint32(counts>>at) & 15
		counts += 1 << at
	}
	for row := range uint(counterRows) {
		t.counters[row*scatterItems+l] = uint32(counts)>>(4*row)&15 | uint32(counts>>32)>>(4*row)&15<<16
	}
	t.counters[counterRows*scatterItems+l] = 0
	it.Barrier()
	t.scanCounters(it)
	for k, key := range keys {
		d := key >> (bit % 32) & 15
		before := t.counters[uint(d%counterRows)*scatterItems+l] >> (d / counterRows * 16)
		t.keys[(before+ranks[k])%tileRoom] = key
	}
	it.Barrier()
}

// scanCounters replaces each count with the number of keys that have a lower digit, or that digit in an earlier column.
// It ends with a barrier.
func (t *tile) scanCounters(it kernel.Item) {
	l := uint(uint8(it.Local().X))
	var sum uint32
	for k := range uint(counterRows + 1) {
		sum += t.counters[l*(counterRows+1)+k]
	}
	before, total := t.scanItems(it, sum)
	before += total << 16 // the high halves come after all the low ones
	for k := range uint(counterRows + 1) {
		counter := &t.counters[l*(counterRows+1)+k]
		*counter, before = before, before+*counter
	}
	it.Barrier()
}

// scanItems returns the sum of the earlier items' values, and that of all. One item scans for each team, so that two
// barriers are enough.
func (t *tile) scanItems(it kernel.Item, value uint32) (before, total uint32) {
	l := uint(uint8(it.Local().X))
	own := &t.totals[l/teamItems][l%teamItems]
	*own = value
	it.Barrier()
	if l < teamItems {
		var sum uint32
		for k := range teamItems {
			t.totals[l][k], sum = sum, sum+t.totals[l][k]
		}
		t.teams[l] = sum
	}
	it.Barrier()
	for team := range uint(teamItems) {
		if team == l/teamItems {
			before = total
		}
		total += t.teams[team]
	}
	return before + *own, total
}

// end returns where the keys with the digit d end, among the first count of the sorted tile.
func (t *tile) end(d, count, bit uint) uint16 {
	var end uint
	for step := uint(tileRoom / 2); step > 0; step /= 2 {
		if next := min(end+step, count); uint(digit(t.key(next-1), bit)) <= d {
			end = next
		}
	}
	return uint16(end)
}
