package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

// tensorData is what each kernel for tensor cores takes. An operand has pitch elements from one row to the next.
type tensorData struct {
	signed   []int8
	unsigned []uint8
	halves   []kernel.Float16
	brains   []kernel.BFloat16
	words    []uint16
	picks    []uint8

	out     []int32
	results []float32

	depth, pitch, width int
}

//gokernel:kernel fastmath
func brainRows(it kernel.Item, d tensorData) {
	var sum float32
	for k := range d.depth {
		sum += d.brains[it.Y()*d.pitch+k].Float32() * math.Float32frombits(uint32(d.words[it.X()*d.pitch+k])<<16)
	}
	d.results[it.Y()*d.width+it.X()] = max(sum, -20)
}

// flatBrainProduct sums in memory, and has one index for its row and column.
//
//gokernel:kernel fastmath
func flatBrainProduct(it kernel.Item, d tensorData) {
	row, col := it.X()/d.width, it.X()%d.width
	for k, v := range d.brains[row*d.pitch:][:d.depth] {
		d.results[it.X()] -= v.Float32() * kernel.BFloat16FromBits(d.words[k*d.pitch+col]).Float32()
	}
}

//gokernel:kernel fastmath
func turnedHalfColumns(it kernel.Item, d tensorData) {
	sum := float32(it.X())
	for k := range d.depth {
		sum = kernel.FMA(d.halves[k*d.pitch+it.Y()].Float32(), d.halves[(k+1)*d.pitch+it.X()].Float32(), sum)
	}
	d.results[it.X()*it.Size().Y+it.Y()] = sum
}

// pickedByteRows loads the place of one row, and keeps a check after its loop.
//
//gokernel:kernel
func pickedByteRows(it kernel.Item, d tensorData) {
	sum, first := int32(math.MaxInt32), int(d.picks[it.Y()]&15)*d.pitch
	for k := range d.depth {
		sum += int32(d.signed[first+k]) * int32(int8(d.unsigned[it.X()*d.pitch+k]))
	}
	d.out[it.Y()*d.width+it.X()] = sum / int32(d.picks[it.X()])
}

//gokernel:kernel
func mixedByteColumns(it kernel.Item, d tensorData) {
	sum := 0
	for k := range d.depth {
		sum += int(d.unsigned[k*d.pitch+it.Y()]) * int(d.signed[k*d.pitch+it.X()])
	}
	d.out[it.Y()*d.width+it.X()] = int32(sum >> 1)
}

// scatteredBytes has an operand with no adjacent elements.
//
//gokernel:kernel
func scatteredBytes(it kernel.Item, d tensorData) {
	var sum uint32
	for k := range d.depth {
		sum += uint32(d.unsigned[it.Y()*d.pitch+2*k]) * uint32(d.unsigned[k*d.pitch+it.X()])
	}
	d.out[it.Y()*d.width+it.X()] = int32(sum)
}

// orderedBrainRows must keep its order.
//
//gokernel:kernel
func orderedBrainRows(it kernel.Item, d tensorData) {
	var sum float32
	for k := range d.depth {
		sum += d.brains[it.Y()*d.pitch+k].Float32() * d.brains[it.X()*d.pitch+k].Float32()
	}
	d.results[it.Y()*d.width+it.X()] = sum
}

// halvesByBrains has no instruction.
//
//gokernel:kernel fastmath
func halvesByBrains(it kernel.Item, d tensorData) {
	var sum float32
	for k := range d.depth {
		sum += d.halves[it.Y()*d.pitch+k].Float32() * d.brains[it.X()*d.pitch+k].Float32()
	}
	d.results[it.Y()*d.width+it.X()] = sum
}

// wrappedByteRows loses the high bits of its products.
//
//gokernel:kernel
func wrappedByteRows(it kernel.Item, d tensorData) {
	var sum int32
	for k := range d.depth {
		sum += int32(d.signed[it.Y()*d.pitch+k] * d.signed[it.X()*d.pitch+k])
	}
	d.out[it.Y()*d.width+it.X()] = sum
}
