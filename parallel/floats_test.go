package parallel_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/parallel"
)

// Equal terms round the same way each time, so their errors add up.
func TestSumsKeepSixDigits(t *testing.T) {
	r := open(t, 0)
	const n = 1_000_003
	for _, x := range []float32{0.1, 1.0 / 255, 0.7, 1e-3 + r.random.Float32()} {
		src, got, scanned, count := slices.Repeat([]float32{x}, n), make([]float32, 4), make([]float32, n), new(int)
		parallel.Sum(r.q, &got[0], src)
		parallel.Dot(r.q, &got[1], src, slices.Repeat([]float32{1}, n))
		parallel.SumSegments(r.q, got[2:3], src, []int{0, n})
		parallel.SumByKey(r.q, make([]int32, 1), got[3:], count, make([]int32, n), src)
		parallel.Scan(r.q, scanned, src)
		r.wait()
		for i, sum := range append(got, scanned[n-1]) {
			if want := float64(x) * n; math.Abs(float64(sum)/want-1) > 1e-6 {
				t.Errorf("%s of %d times %v is %v, want %.8g", []string{"Sum", "Dot", "SumSegments", "SumByKey", "Scan"}[i], n, x, sum, want)
			}
		}
	}
}

func TestSumsKeepInfinities(t *testing.T) {
	r, inf := open(t, 0), float32(math.Inf(1))
	for _, c := range [][3]float32{{inf, 1, inf}, {3e38, 3e38, inf}, {-inf, -inf, -inf}, {inf, -inf, inf * 0}} {
		src, got := slices.Repeat([]float32{1}, 100), make([]float32, 2)
		src[20], src[70] = c[0], c[1]
		parallel.Sum(r.q, &got[0], src)
		parallel.Dot(r.q, &got[1], src, slices.Repeat([]float32{1}, len(src)))
		r.wait()
		expect(r, "Sum and Dot", len(src), got, []float32{c[2], c[2]}, identical)
	}
}

func TestScanCanBeSearched(t *testing.T) {
	eachPlan(t, func(r fixture) {
		checkSearchable[float32](r, 40_000)
		if !r.slow {
			checkSearchable[float32](r, 9_000_001) // it has all four levels of carries
		}
	})
	checkSearchable[float64](open(t, 0), 300_000)
}

func TestFloatScansIgnoreThePlan(t *testing.T) {
	t.Run("float32", checkScanByPlans[float32])
	t.Run("float64", checkScanByPlans[float64])
}

func checkScanByPlans[F float32 | float64](t *testing.T) {
	const n = 40_003
	r := open(t, 1)
	src := generate(n, func(int) F { return F(r.random.NormFloat64()) })
	alone, together := make([]F, n), make([]F, n)
	parallel.Scan(r.q, alone, src)
	r.wait()
	r = open(t, 16)
	parallel.Scan(r.q, together, src)
	r.wait()
	expect(r, "Scan", n, together, alone, identical)
}

func checkSearchable[F float32 | float64](r fixture, n int) {
	weights := generate(n, func(i int) F {
		if i/3000%3 == 1 || r.random.IntN(3) == 0 {
			return 0
		}
		return F(math.Ldexp(r.random.Float64(), -r.random.IntN(60)))
	})
	inclusive, exclusive := make([]F, n), slices.Clone(weights)
	parallel.Scan(r.q, inclusive, weights)
	parallel.ExclusiveScan(r.q, exclusive, exclusive)
	r.wait()
	expect(r, "ExclusiveScan", n, exclusive[1:], inclusive[:n-1], equal)
	want := 0.0
	for i, weight := range weights {
		want += float64(weight)
		if before, after := exclusive[i], inclusive[i]; after < before || weight == 0 && after != before || math.Abs(float64(after)-want) > 1e-6*want {
			r.Fatalf("of %d, sum %d goes from %v to %v with the weight %v; want %v", n, i, before, after, weight, want)
		}
	}
}

func TestHistogramAroundEdges(t *testing.T) {
	r := open(t, 0)
	for _, ends := range [][2]float64{{0, 1}, {-1, 2}, {-0.1, 0.7}, {-1e-30, 1e30}, {1e6, 1e6 + 1}, {-3e-42, 1e-40}, {-1e38, 2e38}} {
		for _, bins := range []int{1, 3, 14, 49, 100 + r.random.IntN(100)} {
			checkEdges(r, float32(ends[0]), float32(ends[1]), bins, math.Nextafter32)
			checkEdges(r, ends[0], ends[1], bins, math.Nextafter)
		}
	}
	checkEdges(r, -5e-324, 1e308, 10, math.Nextafter)
}

func checkEdges[F float32 | float64](r fixture, lo, hi F, bins int, next func(x, toward F) F) {
	var src []F
	for k := range bins + 1 {
		edge := new(big.Rat).Sub(rational(hi), rational(lo))
		near, _ := edge.Mul(edge, big.NewRat(int64(k), int64(bins))).Add(edge, rational(lo)).Float64()
		src = append(src, F(near), next(F(near), F(math.Inf(-1))), next(F(near), F(math.Inf(1))))
	}
	compareHistogram(r, src, lo, hi, bins)
}

func rational[T parallel.Number](x T) *big.Rat { return new(big.Rat).SetFloat64(float64(x)) }
