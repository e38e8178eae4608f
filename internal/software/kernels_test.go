package software_test

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

func flag64(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// inRange returns x, or 0 if Go would leave its conversion to an integer open.
func inRange[T kernel.Float](x, least, limit T) T {
	if x >= least && x < limit {
		return x
	}
	return 0
}

type pair[T kernel.Float] struct{ x, y T }

//gokernel:foreach
func doubles(p pair[float64]) [24]float64 {
	x, y := p.x, p.y
	a, b := math.Float64bits(x), math.Float64bits(y)
	return [...]float64{
		x + y, x - y, x * y, x / y, math.Sqrt(x), math.FMA(x, y, -float64(x*y)), math.FMA(x, x, y), -x,
		min(x, y), max(x, y), math.Max(x, y), math.Min(x, y),
		math.Floor(x), math.Ceil(x), math.Round(x), math.RoundToEven(x), math.Copysign(math.Trunc(x), inRange(y, -1e300, 1e300)),
		flag64(x == y) + 2*flag64(x != y) + 4*flag64(x < y) + 8*flag64(x <= y), float64(float32(x)),
		float64(int64(a) >> (b % 64)), float64(a >> (b % 64)),
		float64(int64(inRange(x, -1<<63, 1<<63))), float64(uint64(inRange(x, 0, 1<<64))),
		float64(int32(inRange(x, -1<<31, 1<<31))) + float64(uint32(inRange(y, 0, 1<<32))),
	}
}

func flag32(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// Nothing here needs float64.
//
//gokernel:foreach
func singles(p pair[float32]) [24]float32 {
	x, y := p.x, p.y
	a, b, bits := float64(x), float64(y), math.Float32bits(x)
	whole, fraction := math.Modf(a)
	most := math.Inf(-1)
	for i := range bits % 3 {
		most = math.Max(most, float64(y*float32(i)))
	}
	return [...]float32{
		x / y, kernel.Sqrt(x), 1 / kernel.Sqrt(y), x / 1024,
		float32(a + b), float32(a * b), float32(a / b), float32(math.Sqrt(math.Abs(a))), float32(max(a-b, 0.1)),
		float32(math.Floor(a) - math.Ceil(b)), float32(whole), float32(fraction), float32(most),
		float32(int32(math.Round(float64(inRange(x, -1e9, 1e9))))),
		flag32(math.IsNaN(a)) + 2*flag32(math.IsInf(a, 0)) + 4*flag32(math.IsInf(a, 1)) + 8*flag32(math.IsInf(a, -1)),
		flag32(!math.IsNaN(a) && math.Signbit(a)), flag32(a < b) + 2*flag32(math.Abs(a) == b),
		flag32(a < 1+1e-10) + 2*flag32(a <= -1-1e-10) + 4*flag32(a > 1-1e-10) + 8*flag32(a >= -1+1e-10),
		flag32(a < 1e-300) + 2*flag32(a > -1e-300) + 4*flag32(a < 1e300) + 8*flag32(a == 0.1) + 16*flag32(a != 1e300),
		float32(float64(uint8(bits)) / 255), float32(float64(bits) / (1 << 32)), float32(float64(int32(bits))),
		float32(math.Mod(float64(inRange(x, -1e9, 1e9)), 3)), float32(-math.Min(a, 2)) + flag32(y == float32(math.NaN())),
	}
}

//gokernel:foreach
func random(seed uint64) float32 { return rand.New(rand.NewPCG(seed, 1)).Float32() }

//gokernel:foreach fastmath
func rough(x float32) [8]float32 {
	a, z, cubic := float64(x), complex(x, 2), 3.0
	product, quotient := z*complex(3, x), z/complex(3, x)
	return [...]float32{
		float32(1 / (1 + math.Exp(-a))), float32(math.Pow(a, 2.2)), float32(math.Pow(2, a) * math.Pow(a, -3)),
		float32(0.5 * a * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(a+0.044715*math.Pow(a, cubic))))),
		float32(math.Log2(a+1) + math.Cbrt(a)), real(product), imag(product), real(quotient),
	}
}

// The sum is in float64 for its precision, which fastmath leaves to it.
//
//gokernel:foreach fastmath
func wideSum(x float32) float32 {
	sum := float64(x) * (1 << 30)
	for range int(x) * 100 {
		sum += float64(x)
	}
	return float32(sum - float64(x)*(1<<30))
}

//gokernel:foreach
func sine(x float32) float32 { return float32(math.Sin(float64(x))) }

type totals struct {
	sum         int64
	any, parity uint64
	tickets     int64
}

//gokernel:kernel
func total(it kernel.Item, values []int64, t *totals, tickets []int64) {
	v := values[it.X()]
	atomic.AddInt64(&t.sum, v)
	atomic.OrUint64(&t.any, 1<<(v&62))
	kernel.AtomicXor(&t.parity, uint64(v))
	tickets[it.X()] = atomic.AddInt64(&t.tickets, 1)
}

//gokernel:kernel
func totalByGroup(it kernel.Item, values []int64, sum *int64) {
	part := kernel.Local[atomic.Int64](it)
	part.Add(values[it.X()])
	it.Barrier()
	if it.Local().X == 0 {
		atomic.AddInt64(sum, part.Load())
	}
}

// The sum may carry, since it is another argument than the counter.
//
//gokernel:kernel
func totalApart(it kernel.Item, values []int64, sum, next *int64, places []int64) {
	atomic.AddInt64(sum, values[it.X()])
	places[it.X()] = atomic.AddInt64(next, 1)
}

//gokernel:kernel
func greatest(it kernel.Item, values []int64, most *int64) {
	kernel.AtomicMax(most, values[it.X()])
}

//gokernel:intrinsic maxmag
func largerSize(x, y float64) float64 {
	if math.Abs(x) > math.Abs(y) {
		return x
	}
	return y
}

//gokernel:foreach
func largest(x float64) float64 { return largerSize(x, 2) }
