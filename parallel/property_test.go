package parallel_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/parallel"
)

// A CPU takes long to build the kernels for a GPU's plan, so by default only one type tries that.
var allGroups = flag.Bool("allgroups", false, "force a GPU's plan for every type")

type (
	celsius float32
	id      int16
)

// TestProperties compares each primitive with serial Go, for each type.
func TestProperties(t *testing.T) {
	properties[int](t, false)
	properties[int8](t, false)
	properties[int16](t, false)
	properties[int32](t, true)
	properties[int64](t, false)
	properties[uint](t, false)
	properties[uint8](t, false)
	properties[uint16](t, false)
	properties[uint32](t, false)
	properties[uint64](t, false)
	properties[uintptr](t, false)
	properties[float32](t, false)
	properties[float64](t, false)
	properties[celsius](t, false)
	properties[id](t, false)
}

func properties[T parallel.Number](t *testing.T, grouped bool) {
	run := func(name string, items int32) {
		t.Run(reflect.TypeFor[T]().Name()+"/"+name, func(t *testing.T) {
			r := open(t, items)
			for _, n := range r.lengths {
				for _, check := range []func(fixture, int){
					checkSums[T], checkProduct[T], checkScans[T], checkExtremes[T], checkFillAndCopy[T],
					checkSort[T], checkTopK[T], checkHistogram[T], checkCompact[T],
				} {
					check(r, n)
				}
			}
		})
	}
	run("device", 0)
	if grouped || *allGroups {
		run("groups", 256)
	}
}

func checkSums[T parallel.Number](r fixture, n int) {
	x, y, got, want := exact[T](r, n), exact[T](r, n), []T{7, 7}, []T{0, 0}
	for i := range x {
		want[0] += x[i]
		want[1] += x[i] * y[i]
	}
	parallel.Sum(r.q, &got[0], x)
	parallel.Dot(r.q, &got[1], x, y)
	r.wait()
	expect(r, "Sum and Dot", n, got, want, identical)
}

func checkProduct[T parallel.Number](r fixture, n int) {
	got, want := []T{7}, []T{1}
	factors := generate(n, func(i int) T {
		if isFloat[T]() {
			return T([]float64{4, -0.5, 0.5}[i%3])
		}
		return T(r.random.Uint64() | 1) // even ones would soon make it 0
	})
	for _, x := range factors {
		want[0] *= x
	}
	parallel.Product(r.q, &got[0], factors)
	r.wait()
	expect(r, "Product", n, got, want, identical)
}

func checkScans[T parallel.Number](r fixture, n int) {
	src, want := exact[T](r, n), make([]T, n+1)
	for i, x := range src {
		want[i+1] = want[i] + x
	}
	inclusive, exclusive := exact[T](r, n), exact[T](r, n)
	inclusiveInPlace, exclusiveInPlace := slices.Clone(src), slices.Clone(src)
	parallel.Scan(r.q, inclusive, src)
	parallel.ExclusiveScan(r.q, exclusive, src)
	parallel.Scan(r.q, inclusiveInPlace, inclusiveInPlace)
	parallel.ExclusiveScan(r.q, exclusiveInPlace, exclusiveInPlace)
	r.wait()
	expect(r, "Scan", n, inclusive, want[1:], equal)
	expect(r, "ExclusiveScan", n, exclusive, want[:n], equal)
	expect(r, "Scan in place", n, inclusiveInPlace, want[1:], equal)
	expect(r, "ExclusiveScan in place", n, exclusiveInPlace, want[:n], equal)
}

func checkExtremes[T parallel.Number](r fixture, n int) {
	if n == 0 {
		return
	}
	// In distinct each extreme occurs once, so no element can be missed unseen.
	distinct := generate(n, func(i int) T { return T(10 + i%50) })
	distinct[r.random.IntN(n)], distinct[n-1] = 3, 100
	inputs := [][]T{distinct, awkward[T](r, n)}
	if isFloat[T]() {
		zeros := generate(n, func(int) T { return T(math.Copysign(0, r.random.NormFloat64())) })
		inputs = append(inputs, zeros, awkward[T](r, n, nans...))
	}
	for _, src := range inputs {
		got := make([]T, 2)
		parallel.Min(r.q, &got[0], src)
		parallel.Max(r.q, &got[1], src)
		r.wait()
		expect(r, "Min and Max", n, got, []T{slices.Min(src), slices.Max(src)}, identical)
	}
}

func checkFillAndCopy[T parallel.Number](r fixture, n int) {
	src, value := awkward[T](r, n, nans...), awkward[T](r, 1)[0]
	filled, copied := exact[T](r, n), exact[T](r, n)
	parallel.Fill(r.q, filled, value)
	parallel.Copy(r.q, copied, src)
	r.wait()
	expect(r, "Fill", n, filled, slices.Repeat([]T{value}, n), identical)
	expect(r, "Copy", n, copied, src, identical)
}

func checkSort[T parallel.Number](r fixture, n int) {
	src, wantPlaces := awkward[T](r, n, nans...), generate(n, func(i int) int32 { return int32(i) })
	sorted, keys, places := slices.Clone(src), slices.Clone(src), slices.Clone(wantPlaces)
	parallel.Sort(r.q, sorted)
	parallel.SortPairs(r.q, keys, places)
	r.wait()
	slices.SortFunc(wantPlaces, func(a, b int32) int { return cmp.Or(cmp.Compare(src[a], src[b]), int(a-b)) })
	want := generate(n, func(i int) T { return src[wantPlaces[i]] })
	expect(r, "Sort", n, sorted, want, identical)
	expect(r, "SortPairs' keys", n, keys, want, identical)
	expect(r, "SortPairs' values", n, places, wantPlaces, equal)
}

func checkTopK[T parallel.Number](r fixture, n int) {
	src := awkward[T](r, n, nans...)
	want := slices.Sorted(slices.Values(src))
	slices.Reverse(want)
	ks := []int{r.random.IntN(n + 1), min(n, 1), n}
	if testing.Short() {
		ks = ks[:1]
	}
	for _, k := range ks {
		got := exact[T](r, k)
		parallel.TopK(r.q, got, src)
		r.wait()
		expect(r, "TopK", n, got, want[:k], func(a, b T) bool { return cmp.Compare(a, b) == 0 })
	}
}

func checkHistogram[T parallel.Number](r fixture, n int) {
	src, ends := awkward[T](r, n, nans...), awkward[T](r, 2)
	lo, hi := slices.Min(ends), slices.Max(ends)
	if isFloat[T]() {
		lo, hi = T(-1-r.random.IntN(100)), T(r.random.IntN(100))
	}
	if n > 2 {
		src[0], src[n-1] = lo, hi
	}
	for _, bins := range []int{1 + r.random.IntN(300), 5000} {
		compareHistogram(r, src, lo, hi, bins)
	}
}

func compareHistogram[T parallel.Number](r fixture, src []T, lo, hi T, bins int) {
	got, want := exact[int64](r, bins), make([]int64, bins)
	parallel.Histogram(r.q, got, src, lo, hi)
	r.wait()
	for _, x := range src {
		if lo <= x && x <= hi {
			want[binOf(x, lo, hi, bins)]++
		}
	}
	expect(r, fmt.Sprint("Histogram from ", lo, " to ", hi), len(src), got, want, equal)
}

func binOf[T parallel.Number](x, lo, hi T, bins int) int {
	if isFloat[T]() {
		rough := (float64(x) - float64(lo)) / (float64(hi) - float64(lo)) * float64(bins)
		if math.Abs(rough-math.Round(rough)) > 1e-6 {
			return int(rough)
		}
		place := new(big.Rat).Sub(rational(x), rational(lo))
		place.Mul(place, rational(bins)).Quo(place, new(big.Rat).Sub(rational(hi), rational(lo)))
		return min(int(new(big.Int).Div(place.Num(), place.Denom()).Int64()), bins-1)
	}
	var offset, width big.Int
	offset.SetUint64(uint64(x)-uint64(lo)).Mul(&offset, big.NewInt(int64(bins)))
	width.SetUint64(uint64(hi)-uint64(lo)).Add(&width, big.NewInt(1))
	return int(offset.Div(&offset, &width).Int64())
}

func checkCompact[T parallel.Number](r fixture, n int) {
	compact(r, awkward[T](r, n), exact[T](r, n), identical)
}

func compact[T any](r fixture, src, dst []T, same func(a, b T) bool) {
	for _, share := range []float64{0, r.random.Float64(), 1} {
		keep := generate(len(src), func(int) bool { return r.random.Float64() < share })
		want, wantCount, count := slices.Clone(dst), 0, []int{-1}
		for i, x := range src {
			if keep[i] {
				want[wantCount] = x
				wantCount++
			}
		}
		parallel.Compact(r.q, dst, &count[0], src, keep)
		r.wait()
		expect(r, "Compact's count", len(src), count, []int{wantCount}, equal)
		expect(r, "Compact", len(src), dst, want, same)
	}
}
