package corpus

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// teamData is what each kernel for a schedule takes. It reads the first two slices, and writes the others.
type teamData struct {
	ints    []int32
	floats  []float32
	out     []int32
	results []float32
	bins    []int32 // m of them
	totals  *teamTotals
	n, m    int
}

type teamTotals struct {
	sum         int64
	least, most int32
	bits        uint64
}

func rowAt[T any](all []T, i, n int) []T { return all[i*n : (i+1)*n] }

//gokernel:kernel
func rowProducts(it kernel.Item, d teamData) {
	var sum float32
	other := rowAt(d.floats, it.X(), d.n)
	for i, v := range rowAt(d.floats, it.Y(), d.n) {
		sum += float32(v * other[i])
	}
	d.results[it.Y()*it.Size().X+it.X()] += max(sum, 0)
}

//gokernel:kernel
func shortestPaths(it kernel.Item, d teamData) {
	size := it.Size()
	best, via := int32(5000), -1
	for k := range d.n {
		if way := d.ints[k*size.Y+it.Y()] + d.ints[k*size.X+it.X()]; way < best {
			best, via = way, k
		}
	}
	d.out[it.Y()*size.X+it.X()] = best<<8 + int32(via)
}

//gokernel:kernel
func nearestRow(it kernel.Item, d teamData) {
	own, least, nearest := rowAt(d.ints, it.X(), d.n), int32(1<<30), -1
	for c := range d.m {
		var distance int32
		for i, v := range rowAt(d.ints, c, d.n) {
			distance += kernel.Abs(v + own[i])
		}
		if distance < least {
			least, nearest = distance, c
		}
	}
	d.out[it.X()] = int32(nearest)
}

//gokernel:kernel
func firstMaximum(it kernel.Item, d teamData) {
	best, at, least := float32(-9), -1, float32(9)
	for i, v := range rowAt(d.floats, it.X(), d.n) {
		if v > best {
			best, at = v, i
		}
		least = min(least, v)
	}
	d.out[it.X()], d.results[2*it.X()], d.results[2*it.X()+1] = int32(at), best, least
}

//gokernel:kernel
func centreRow(it kernel.Item, d teamData) {
	var sum float32
	out := rowAt(d.results, it.X(), d.n)
	for i, v := range rowAt(d.floats, it.X(), d.n) {
		out[i] = float32(v * 0.1)
		sum += out[i]
	}
	for i := range out {
		out[i] -= sum
	}
}

//gokernel:kernel
func columnTotals(it kernel.Item, d teamData) {
	var sum, bits int32
	for i := range d.n {
		v := d.ints[i*it.Size().X+it.X()]
		sum, bits = sum+v, bits^v
	}
	d.out[it.X()] = sum*31 + bits
}

//gokernel:kernel
func hashInPlace(it kernel.Item, d teamData) {
	row, hash := rowAt(d.out, it.X(), d.n), int32(17)
	for i, v := range row {
		hash = (hash ^ v) * 16777619
		row[i] = hash
	}
}

//gokernel:kernel
func countKeys(it kernel.Item, d teamData) {
	atomic.AddInt32(&d.bins[d.ints[it.X()]+1000], 1)
}

//gokernel:kernel
func gatherTotals(it kernel.Item, d teamData) {
	v := d.ints[it.Y()*it.Size().X+it.X()]
	if v < -900 {
		return
	}
	atomic.AddInt64(&d.totals.sum, int64(v)<<24)
	kernel.AtomicMin(&d.totals.least, v)
	kernel.AtomicMax(&d.totals.most, v)
	atomic.OrUint64(&d.totals.bits, 1<<uint32(v))
}

// The last loop ends only for a sum that an item has, and not for that of a thread past the range.
//
//gokernel:kernel
func oddPart(it kernel.Item, d teamData) {
	var sum uint32
	for _, v := range rowAt(d.ints, it.X(), d.n) {
		sum += uint32(v & 0xff)
	}
	for sum%2 == 0 {
		sum /= 2
	}
	d.out[it.X()] = int32(sum)
}

//gokernel:kernel
func fourSums(it kernel.Item, d teamData) {
	row, i := rowAt(d.floats, it.X(), d.n), 0
	var a, b, c, e float32
	for ; i+3 < len(row); i += 4 {
		a, b, c, e = a+row[i], b+row[i+1], c+row[i+2], e+row[i+3]
	}
	for ; i < len(row); i++ {
		a += row[i]
	}
	d.results[it.X()] = a + b + c + e
}

//gokernel:kernel
func rotateRowTriples(it kernel.Item, d teamData) {
	row := rowAt(d.out, it.X(), d.n)
	for i := range len(row) / 3 {
		row[3*i], row[3*i+1], row[3*i+2] = row[3*i+1], row[3*i+2], row[3*i]+int32(i)
	}
}

//gokernel:kernel
func maskedImageSum(it kernel.Item, d teamData) {
	var sum int32
	width := d.n / d.m
	for y := range d.m {
		for x := range width {
			if at := it.X()*d.n + y*width + x; d.floats[at] > 0 {
				sum += d.ints[at]
			}
		}
	}
	d.out[it.X()] = sum
}

//gokernel:kernel
func rowAngles(it kernel.Item, d teamData) {
	var both, first, second int32
	other := rowAt(d.ints, it.X(), d.n)
	for i, v := range rowAt(d.ints, it.Y(), d.n) {
		both, first, second = both+v*other[i], first+v*v, second^other[i]
	}
	d.out[it.Y()*it.Size().X+it.X()] = both - 3*first + 5*second
}
