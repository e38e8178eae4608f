package interp

import (
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// tileProduct runs a thread's share of an [ir.TileProduct].
func (t *thread) tileProduct(in *instruction, ref, offset int64) {
	factors, _ := in.aux.(ir.Factors)
	if own := t.values[in.args[3]]; own != int64(t.number) {
		t.trap(in, "thread %d takes the sums of thread %d", t.number, own)
	}
	// Only the sums' Ref has its targets noted.
	onTiles := *in
	onTiles.targets = nil
	rows, rowTaint := t.factor(&onTiles, factors, 0)
	columns, columnTaint := t.factor(&onTiles, factors, 1)
	for n := range ir.ProductSums {
		at, column := offset+int64(n)*in.operand.Size(), columns[n/len(rows)]
		sum, from := t.load(in, ref, at, in.operand)
		for i, x := range rows[n%len(rows)] {
			if in.operand == ir.F32 {
				sum = singleBits(single(sum) + float32(x*column[i]))
			} else {
				sum += int64(x * column[i])
			}
		}
		t.store(in, ref, at, in.operand, sum, from|rowTaint|columnTaint)
	}
}

// factor loads the elements of each of the thread's places in a tile. A float32 holds any, and any product of bytes.
func (t *thread) factor(in *instruction, factors ir.Factors, side int) (places [][]float32, from taint) {
	f := factors[side]
	ofThread, ofN := factors.Digits(side)
	placeStep, iterationStep := f.Steps()
	for n := range ir.ProductPlaces[side] {
		place, elements := digitSum(int(t.number), ofThread)+digitSum(n, ofN), make([]float32, f.Iterations())
		for i := range elements {
			bits, stale := t.load(in, t.values[in.z], int64(side*ir.FactorBytes+place*placeStep+i*iterationStep), f.Type())
			switch from |= stale; f.Encoding {
			case ir.Float16:
				elements[i] = kernel.Float16FromBits(uint16(bits)).Float32()
			case ir.BFloat16:
				elements[i] = kernel.BFloat16FromBits(uint16(bits)).Float32()
			default:
				elements[i] = float32(bits)
			}
		}
		places = append(places, elements)
	}
	return places, from
}

func digitSum(x int, digits []ir.Digit) (sum int) {
	for _, d := range digits {
		sum += x / d.Unit % d.Base * d.Weight
	}
	return sum
}
