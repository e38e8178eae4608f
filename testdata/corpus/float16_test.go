package corpus

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// shortFloatInputs has every 16-bit pattern, and the float32s at and beside each value and each tie of both formats.
func shortFloatInputs() (in []uint32) {
	for bits := 0; bits < 1<<16; bits += 1 << 16 / scaled(1<<16) {
		half, next := kernel.Float16FromBits(uint16(bits)).Float32(), kernel.Float16FromBits(uint16(bits+1)).Float32()
		in = append(in, uint32(bits))
		for _, x := range []uint32{math.Float32bits(half), math.Float32bits((half + next) / 2), uint32(bits) << 16, uint32(bits)<<16 | 0x8000} {
			in = append(in, x-1, x, x+1)
		}
	}
	return in
}

// withPlainNaNs gives all NaNs the same bits.
func (s shortFloats) withPlainNaNs() shortFloats {
	if x := s.half.Float32(); x != x {
		s.half = kernel.Float16FromBits(0x7fff)
	}
	if x := math.Float32frombits(s.fromHalf); x != x {
		s.fromHalf = 0x7fffffff
	}
	return s
}

func TestShortFloats(t *testing.T) {
	q, in := open(t), shortFloatInputs()
	exact, fast := make([]shortFloats, len(in)), make([]shortFloats, len(in))
	launchExactShortFloats(q, runtime.Range(len(in)), exact, in)
	launchFastShortFloats(q, runtime.Range(len(in)), fast, in)
	wait(t, q)
	for i, bits := range in {
		if want := convertShortFloats(bits); exact[i] != want || fast[i].withPlainNaNs() != want.withPlainNaNs() {
			t.Fatalf("%#08x gives %x, and %x under fastmath; want %x", bits, exact[i], fast[i], want)
		}
	}
}
