package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

// A shortFloats is what one word gives as each kind of 16-bit float.
type shortFloats struct {
	half      kernel.Float16
	brain     kernel.BFloat16
	fromHalf  uint32
	fromBrain uint32
}

func convertShortFloats(bits uint32) shortFloats {
	x := math.Float32frombits(bits)
	return shortFloats{
		kernel.ToFloat16(x), kernel.ToBFloat16(x),
		math.Float32bits(kernel.Float16FromBits(uint16(bits)).Float32()), math.Float32bits(kernel.BFloat16FromBits(uint16(bits)).Float32()),
	}
}

//gokernel:kernel
func exactShortFloats(it kernel.Item, out []shortFloats, in []uint32) {
	out[it.X()] = convertShortFloats(in[it.X()])
}

//gokernel:kernel fastmath
func fastShortFloats(it kernel.Item, out []shortFloats, in []uint32) {
	out[it.X()] = convertShortFloats(in[it.X()])
}
