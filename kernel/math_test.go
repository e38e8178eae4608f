package kernel_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/kernel"
)

// The corpus compares each function with OpenCL's. These are the Go bodies that do more than call package math.

func TestFMARoundsOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	twice := 0
	for range 20_000 {
		// Products just beside half a unit of z are where rounding twice goes wrong.
		d := float32(r.IntN(300)) * 0x1p-23
		x, y, z := 1+d, (1-d)*0x1p-24*float32(2*r.IntN(2)-1), 1+float32(r.IntN(1000))*0x1p-23
		sum := new(big.Float).SetPrec(200).Mul(big.NewFloat(float64(x)), big.NewFloat(float64(y)))
		want, _ := sum.Add(sum, big.NewFloat(float64(z))).Float32()
		if got := kernel.FMA(x, y, z); got != want {
			t.Fatalf("FMA(%x, %x, %x) = %x, want %x", x, y, z, got, want)
		}
		if float32(math.FMA(float64(x), float64(y), float64(z))) != want {
			twice++
		}
	}
	if twice == 0 {
		t.Error("no input tells one rounding from two")
	}
}

func TestExactValues(t *testing.T) {
	minusZero, inf, nan := math.Copysign(0, -1), math.Inf(1), math.NaN()
	for name, c := range map[string][2]float64{
		"Abs(-0)":       {kernel.Abs(minusZero), 0},
		"Abs(-3)":       {float64(kernel.Abs(-3)), 3},
		"Abs(MinInt8)":  {float64(kernel.Abs(int8(-128))), -128},
		"SinPi(-3)":     {kernel.SinPi(-3.0), minusZero},
		"SinPi(1e15+½)": {kernel.SinPi(1e15 + 0.5), 1},
		"CosPi(1.5)":    {kernel.CosPi(1.5), 0},
		"CosPi(-7)":     {kernel.CosPi(-7.0), -1},
		"TanPi(1)":      {kernel.TanPi(1.0), minusZero},
		"TanPi(1.5)":    {kernel.TanPi(1.5), -inf},
		"AcosPi(-1)":    {kernel.AcosPi(-1.0), 1},
		"Exp10(22)":     {kernel.Exp10(22.0), 1e22},
		"Exp10(450)":    {kernel.Exp10(450.0), inf},
		"Exp10(-450)":   {kernel.Exp10(-450.0), 0},
		"Rsqrt(-0)":     {kernel.Rsqrt(minusZero), -inf},
		"FMax(NaN, 1)":  {kernel.FMax(nan, 1), 1},
		"FMin(1, NaN)":  {kernel.FMin(1, nan), 1},
		"Degrees(π)":    {kernel.Degrees(math.Pi), 180},
		"Radians(180)":  {kernel.Radians(180.0), math.Pi},
	} {
		if math.Float64bits(c[0]) != math.Float64bits(c[1]) {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
}
