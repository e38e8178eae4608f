package corpus

import "github.com/gokernel/gokernel/kernel"

// overwriteViews is given three slices over the same bytes.
//
//gokernel:kernel
func overwriteViews(it kernel.Item, out, words []uint64, halves []uint16, doubles []float64) {
	i := it.X()
	words[i] = 1
	doubles[i] = -2
	out[3*i] = words[i]
	halves[4*i] = 7
	out[3*i+1] = words[i]
	before := doubles[i]
	words[i] = 0x4010 << 48
	out[3*i+2] = uint64(doubles[i] - before/before)
}

type (
	tagged struct {
		tag   uint16
		value float32
	}
	viewed struct {
		records []tagged
		rows    [][]uint32
	}
)

// sumThroughViews reaches the same bytes as a struct's field and through a slice of slices, in a loop.
//
//gokernel:kernel
func sumThroughViews(it kernel.Item, out []uint32, v viewed) {
	row, r := v.rows[it.X()], &v.records[it.X()]
	var sum uint32
	for k := range out[it.X()] {
		r.value = float32(k)
		sum += row[1] >> 20
	}
	out[it.X()] = sum
}

// sumThroughShiftedRows is given two rows of one type, of which the second starts within the first's element.
//
//gokernel:kernel
func sumThroughShiftedRows(_ kernel.Item, sum *uint32, rows [][]counted, n int) {
	first, second := &rows[0][0], &rows[1][0]
	var s uint32
	for k := range n {
		first.value = float32(k)
		s += second.count >> 20
	}
	*sum = s
}

type counted struct {
	count uint32
	value float32
}
