package parallel_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

// BenchmarkOverSerial times each primitive and its serial Go in turn, on plain slices of 2²⁰ elements, and reports
// the ratio of their medians. It is meant for GOKERNEL_DEVICE=go.
func BenchmarkOverSerial(b *testing.B) {
	b.Run("float32", overSerial[float32])
	b.Run("int", overSerial[int])
}

func overSerial[T parallel.Number](b *testing.B) {
	n := 1 << 20
	q, err := runtime.Open()
	if err != nil {
		b.Fatal(err)
	}
	src, dst := generate(n, func(int) T { return T(rand.IntN(1 << 20)) }), make([]T, n)
	keep, counts, kept := generate(n, func(int) bool { return rand.IntN(2) == 0 }), make([]int64, 100), new(int)
	compare := func(name string, ours, serial func()) {
		b.Run(name, func(b *testing.B) {
			var times [2][]time.Duration
			for b.Loop() {
				for i, side := range []func(){ours, serial} {
					start := time.Now()
					side()
					if err := q.Wait(b.Context()); err != nil {
						b.Fatal(err)
					}
					times[i] = append(times[i], time.Since(start))
				}
			}
			median := func(s []time.Duration) float64 { return float64(slices.Sorted(slices.Values(s))[len(s)/2]) }
			b.ReportMetric(median(times[0]), "ns/op")
			b.ReportMetric(median(times[0])/median(times[1]), "of-serial")
		})
	}

	compare("Sum", func() { parallel.Sum(q, &dst[0], src) }, func() {
		var total T
		for _, x := range src {
			total += x
		}
		dst[0] = total
	})
	compare("Product", func() { parallel.Product(q, &dst[0], src) }, func() {
		total := T(1)
		for _, x := range src {
			total *= x
		}
		dst[0] = total
	})
	compare("Dot", func() { parallel.Dot(q, &dst[0], src, src) }, func() {
		var total T
		for i, x := range src {
			total += x * src[i]
		}
		dst[0] = total
	})
	compare("Max", func() { parallel.Max(q, &dst[0], src) }, func() { dst[0] = slices.Max(src) })
	compare("Scan", func() { parallel.Scan(q, dst, src) }, func() {
		var total T
		for i, x := range src {
			total += x
			dst[i] = total
		}
	})
	compare("Fill", func() { parallel.Fill(q, dst, 7) }, func() {
		for i := range dst {
			dst[i] = 7
		}
	})
	compare("Copy", func() { parallel.Copy(q, dst, src) }, func() { copy(dst, src) })
	compare("Histogram", func() { parallel.Histogram(q, counts, src, 0, T(n-1)) }, func() {
		clear(counts)
		for _, x := range src {
			if x >= 0 && x < T(n) {
				counts[int(x*T(len(counts))/T(n))]++
			}
		}
	})
	compare("Compact", func() { parallel.Compact(q, dst, kept, src, keep) }, func() {
		to := dst[:0]
		for i, x := range src {
			if keep[i] {
				to = append(to, x)
			}
		}
	})
	sort := func() { slices.Sort(dst[:copy(dst, src)]) }
	compare("Sort", func() { parallel.Sort(q, dst[:copy(dst, src)]) }, sort)
	compare("TopK", func() { parallel.TopK(q, dst[:100], src) }, sort)
	if err := q.Close(); err != nil {
		b.Error(err)
	}
}
