package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel exactmath
func exactly(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = exactCase(name, a[it.X()], b[it.X()])
}

// These are Go's bits on amd64, where it fuses nothing. Its assembly for Log differs only on subnormals.
func exactCase(name string, a, b uint64) uint64 {
	x, y := math.Float64frombits(a), float64(b%100_000)/997
	switch name {
	case "angles":
		return mix(word(math.Sin(x)), word(math.Tan(y)), word(math.Atan2(x, y)), word(kernel.Cos(float32(y))))
	case "logarithms":
		return mix(word(math.Log(y)), word(math.Log1p(y)), word(math.Expm1(y)), word(math.Floor(x)))
	case "wholePowers": // Pow recurses, and calls built-ins
		return mix(word(math.Pow(x, float64(b%7)-3)), word(math.Pow(y, float64(a%5))))
	}
	panic(noSuchCase)
}
