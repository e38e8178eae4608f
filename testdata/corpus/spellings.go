package corpus

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// These loops along a row may leave early, or keep a check.

//gokernel:kernel
func hashUpToMark(it kernel.Item, d teamData) {
	h := int32(it.X())
	for _, v := range rowAt(d.ints, it.X(), d.n) {
		if int(uint32(v)>>8)%d.m == 0 {
			break
		}
		h = h*31 + v
	}
	d.out[it.X()] = h
}

//gokernel:kernel
func findBackwards(it kernel.Item, d teamData) {
	var sum float32
	for i := d.n - 1; i >= 0; i-- {
		if sum += d.floats[it.X()*d.n+i]; sum > float32(d.m) {
			d.out[it.X()] = int32(i)
			return
		} else if sum < -float32(d.m) {
			break
		}
	}
	d.results[it.X()] = sum
}

//gokernel:kernel
func translateRow(it kernel.Item, d teamData) {
	table := d.floats[:d.m]
	for i := range d.n {
		v := d.ints[it.X()*d.n+i]
		d.results[it.X()*d.n+i] = table[v-v>>6<<6] // the guard cannot see that this is below 64
	}
}

// These products take a row and a column from one index.

//gokernel:kernel
func flatProduct(it kernel.Item, d teamData) {
	row, column, sum := it.X()/d.m, it.X()%d.m, int32(0)
	for k := range d.n {
		sum += d.ints[row*d.n+k] * d.ints[k*d.m+column]
	}
	d.out[it.X()] += sum + int32(column)
}

//gokernel:kernel
func flatDistances(it kernel.Item, d teamData) {
	const width = 64
	farthest := int32(it.X())
	for k, v := range rowAt(d.ints, it.X()%width, d.n) {
		farthest = max(farthest, v-d.ints[it.X()/width*d.n+k])
	}
	d.out[it.X()] = farthest
}

// Adjacent results lie along Y.
//
//gokernel:kernel
func turnedProduct(it kernel.Item, d teamData) {
	var sum int32
	for k, v := range rowAt(d.ints, it.X(), d.n) {
		sum += v * (d.ints[it.Y()*d.n+k] + 1)
	}
	d.out[it.X()*it.Size().Y+it.Y()] = sum
}

// The second sum has a term for each dimension.
//
//gokernel:kernel
func overlap(it kernel.Item, d teamData) {
	shared, total := int32(0), int32(it.X())
	for k := range d.n {
		a, b := d.ints[it.X()*d.n+k], d.ints[it.Y()*d.n+k]
		shared += min(a, b)
		total += a + b>>3
	}
	d.out[it.Y()*it.Size().X+it.X()] = shared ^ total
}

//gokernel:kernel
func discountBackwards(it kernel.Item, d teamData) {
	var h int32
	for i := d.n - 1; i >= 0; i-- {
		h = 3*h + d.ints[it.X()*d.n+i] - d.ints[i]
		d.out[it.X()*d.n+i] = h
	}
}

type visit struct {
	ward    uint8
	grade   int8
	minutes int16
	cost    int32
}

//gokernel:kernel
func totalVisits(it kernel.Item, totals []int32, visits []visit, least int) {
	if v := visits[it.X()]; int(v.minutes) > least {
		atomic.AddInt32(&totals[v.ward&7], v.cost+int32(v.grade))
	}
}
