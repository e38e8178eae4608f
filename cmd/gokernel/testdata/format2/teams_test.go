package format2

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// A job launches one kernel, and returns the test of its result.
type job func(*runtime.Queue) (right func() bool)

func TestEachVariantIsTaken(t *testing.T) {
	for _, c := range []struct {
		variant, name string
		job           job
	}{
		{"general", "product", products(130, 30)},
		{"fast", "product", products(130, 30)},
		{"fused", "product", products(130, 30)},
		{"tiled", "product", products(130, 300)},
		{"spread", "columns", columnSums(130, 300)},
		{"spread", "several passes", columnSums(3, 1<<18+3)},
		{"split", "rows", rowSums(130, 300)},
		{"split", "larger tiles", rowSums(20011, 37)},
		{"split", "several passes", rowSums(1, 1<<20+3)},
		{"staged", "rows", rowSums(130, 300)},
		{"combined", "one address", tallies(20000)},
		{"combined", "a table", histograms(20000, 256)},
		{"packed", "records", drifts(1001)},
	} {
		t.Run(c.variant+"/"+c.name, func(t *testing.T) {
			t.Setenv("GOKERNEL_VARIANT", c.variant)
			var ran string
			q, err := runtime.Open(runtime.Observe(func(e runtime.Event) {
				if e.Kind == runtime.LaunchEvent {
					ran = e.Variant
				}
			}))
			if err != nil {
				t.Fatal(err)
			}
			right := c.job(q)
			if err := q.Close(); err != nil {
				t.Fatal(err)
			}
			if ran != c.variant && q.Device().Kind() != runtime.Go {
				t.Errorf("the %q variant ran", ran)
			}
			if !right() {
				t.Error("the result is wrong")
			}
		})
	}
}

// pattern returns n whole numbers that are small enough for exact float sums.
func pattern[T int32 | float32 | byte](n, period int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(i % period)
	}
	return s
}

func products(n, inner int) job {
	return func(q *runtime.Queue) func() bool {
		a, b := pattern[float32](n*inner, 7), pattern[float32](inner*n, 11)
		got, want := make([]float32, n*n), make([]float32, n*n)
		for i := range want {
			for k := range inner {
				want[i] += a[i/n*inner+k] * b[k*n+i%n]
			}
		}
		launchProduct(q, runtime.Range(n, n), got, a, b, inner)
		return func() bool { return slices.Equal(got, want) }
	}
}

func rowSums(n, width int) job {
	return func(q *runtime.Queue) func() bool {
		rows, got, want := pattern[int32](n*width, 101), make([]int32, n), make([]int32, n)
		for i, v := range rows {
			want[i/width] += v
		}
		launchSumRows(q, runtime.Range(n), got, rows, width)
		return func() bool { return slices.Equal(got, want) }
	}
}

func columnSums(n, height int) job {
	return func(q *runtime.Queue) func() bool {
		rows, got, want := pattern[int32](n*height, 101), make([]int32, n), make([]int32, n)
		for i, v := range rows {
			want[i%n] += v
		}
		launchSumColumns(q, runtime.Range(n), got, rows, height)
		return func() bool { return slices.Equal(got, want) }
	}
}

func tallies(n int) job {
	return func(q *runtime.Queue) func() bool {
		var total int32
		launchTally(q, runtime.Range(n), &total)
		return func() bool { return int(total) == n*(n-1)/2 }
	}
}

func histograms(n, bins int) job {
	return func(q *runtime.Queue) func() bool {
		keys, got, want := pattern[byte](n, 251), make([]uint32, bins), make([]uint32, bins)
		for _, k := range keys {
			want[k]++
		}
		launchHistogram(q, runtime.Range(n), got, keys)
		return func() bool { return slices.Equal(got, want) }
	}
}

func drifts(n int) job {
	return func(q *runtime.Queue) func() bool {
		var got, want []body
		for i := range int32(n) {
			speed := [3]int32{1, -2, i}
			got = append(got, body{[3]int32{i, 0, 5}, speed, 3})
			want = append(want, body{[3]int32{i + 3, -6, 5 + 3*i}, speed, 3})
		}
		launchDrift(q, runtime.Range(n), got)
		return func() bool { return slices.Equal(got, want) }
	}
}
