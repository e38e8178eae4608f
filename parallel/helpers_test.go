package parallel_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

func TestMain(m *testing.M) { os.Exit(rig.Audit(m)) }

// A fixture is a queue, and the lengths to try on it.
type fixture struct {
	*testing.T
	q       *runtime.Queue
	random  *rand.Rand
	lengths []int
	slow    bool // each item is interpreted, or a goroutine
}

// open returns a fixture whose groups have that many items, or as many as suit the device if items is 0.
func open(t *testing.T, items int32) fixture {
	t.Helper()
	// The general variants give the same results, but several times slower.
	general := map[string]bool{}
	q, err := runtime.Open(runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent && e.Variant == "general" {
			general[e.Kernel] = true
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	collective.TestItems.Store(items)
	t.Cleanup(func() {
		collective.TestItems.Store(0)
		if err := q.Close(); err != nil {
			t.Error(err)
		}
		if len(general) > 0 && q.Device().Kind() != runtime.Go && *long == 0 {
			t.Errorf("these kernels ran with all their checks: %v", slices.Sorted(maps.Keys(general)))
		}
	})
	// Around a run, a tile and a span.
	r := fixture{t, q, rand.New(rand.NewPCG(1, uint64(items))), []int{0, 1, 2, 17, 255, 2049, 4095, 4096, 4097, 32769}, false}
	switch {
	case testing.Short() || items > 0 && q.Device().Kind() == runtime.Go:
		r.lengths, r.slow = []int{17, 4133}, true
	case q.Device().Kind() == runtime.GPU:
		r.lengths = append(r.lengths, 131073, 1<<20+3)
	default:
		r.lengths = append(r.lengths, 131073+r.random.IntN(4096))
	}
	return r
}

func (r fixture) wait() {
	r.Helper()
	if err := r.q.Wait(r.Context()); err != nil {
		r.Fatal(err)
	}
}

// refused checks that Wait returns an error with those words.
func (r fixture) refused(words string) {
	r.Helper()
	if err := r.q.Wait(r.Context()); err == nil || !strings.Contains(err.Error(), words) {
		r.Errorf("got error %v, want one with %q", err, words)
	}
}

func isFloat[T parallel.Number]() bool { return T(1)/2 != 0 }

func generate[T any](n int, element func(i int) T) []T {
	s := make([]T, n+1)[1:] // off the allocation's alignment
	for i := range s {
		s[i] = element(i)
	}
	return s
}

// exact returns numbers whose sums do not depend on the order: any integers, or small whole floats.
func exact[T parallel.Number](r fixture, n int) []T {
	return generate(n, func(int) T {
		if isFloat[T]() {
			return T(r.random.IntN(17) - 8)
		}
		return T(r.random.Uint64())
	})
}

// awkward returns numbers of all magnitudes and both signs, with repeats, and each special value now and then.
func awkward[T parallel.Number](r fixture, n int, special ...float64) []T {
	special = append(special, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 1e-45, -5e-324)
	return generate(n, func(int) T {
		switch {
		case !isFloat[T]():
			return T(int64(r.random.Uint64()) >> (r.random.IntN(9) * 7))
		case r.random.IntN(8) == 0:
			return T(special[r.random.IntN(len(special))])
		default:
			return T(math.Ldexp(r.random.NormFloat64(), r.random.IntN(60)-30))
		}
	})
}

var nans = []float64{math.NaN(), math.Copysign(math.NaN(), -1)}

// identical tells -0 from +0, and takes all NaNs for one.
func identical[T parallel.Number](a, b T) bool {
	x, y := float64(a), float64(b)
	return a == b && math.Signbit(x) == math.Signbit(y) || math.IsNaN(x) && math.IsNaN(y)
}

func equal[T comparable](a, b T) bool { return a == b }

func expect[T any](r fixture, what string, n int, got, want []T, same func(a, b T) bool) {
	r.Helper()
	what = fmt.Sprintf("%s of %d", what, n)
	if len(got) != len(want) {
		r.Fatalf("%s: got %d elements, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !same(got[i], want[i]) {
			r.Fatalf("%s: element %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}
