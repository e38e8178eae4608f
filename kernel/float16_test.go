package kernel_test

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/kernel"
)

// The corpus compares the devices with Go. These tests compare Go with the formats' definitions.

type shortFormat struct {
	fraction, bias int
	widen          func(uint16) float32
	narrow         func(float32) uint16
}

var shortFormats = map[string]shortFormat{
	"Float16": {
		10, 15,
		func(bits uint16) float32 { return kernel.Float16FromBits(bits).Float32() },
		func(x float32) uint16 { return kernel.ToFloat16(x).Bits() },
	},
	"BFloat16": {
		7, 127,
		func(bits uint16) float32 { return kernel.BFloat16FromBits(bits).Float32() },
		func(x float32) uint16 { return kernel.ToBFloat16(x).Bits() },
	},
}

func (f shortFormat) infinity() int { return (2*f.bias + 1) << f.fraction }

// value takes the infinity for one more finite number, as rounding does.
func (f shortFormat) value(bits int) float64 {
	exponent, digits := bits>>f.fraction, bits&(1<<f.fraction-1)
	if exponent > 0 {
		digits += 1 << f.fraction
	}
	return math.Ldexp(float64(digits), max(exponent, 1)-f.bias-f.fraction)
}

func TestShortFloatsWidenExactly(t *testing.T) {
	for name, f := range shortFormats {
		for bits := range 1 << 16 {
			size, got := bits&0x7fff, f.widen(uint16(bits))
			want := f.value(size)
			if size == f.infinity() {
				want = math.Inf(1)
			}
			if size > f.infinity() && !math.IsNaN(float64(got)) || size <= f.infinity() && math.Abs(float64(got)) != want ||
				int(math.Float32bits(got)>>31) != bits>>15 || f.narrow(got) != uint16(bits) {
				t.Fatalf("%s %#04x widens to %v, and comes back as %#04x", name, bits, got, f.narrow(got))
			}
		}
	}
}

func TestShortFloatsRoundToNearestEven(t *testing.T) {
	for name, f := range shortFormats {
		check := func(x float32, want int) {
			if got, negated := f.narrow(x), f.narrow(-x); int(got) != want || int(negated) != want|0x8000 {
				t.Fatalf("%s: ±%x gives %#04x and %#04x, want %#04x", name, x, got, negated, want)
			}
		}
		for below := range f.infinity() {
			tie := float32((f.value(below) + f.value(below+1)) / 2)
			check(math.Nextafter32(tie, 0), below)
			check(tie, below+below%2)
			check(math.Nextafter32(tie, math.MaxFloat32), below+1)
		}
		check(math.SmallestNonzeroFloat32, 0)
		check(math.MaxFloat32, f.infinity())
		if got := f.narrow(math.Float32frombits(0x7f800001)); int(got) <= f.infinity() {
			t.Errorf("%s: a NaN with only low bits gives %#04x", name, got)
		}
	}
}
