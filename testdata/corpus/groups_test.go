package corpus

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

func randomInts[T uint8 | int32 | int64](n int) []T {
	r := rand.New(rand.NewPCG(8, uint64(n)))
	s := make([]T, n)
	for i := range s {
		s[i] = T(r.IntN(2000) - 1000)
	}
	return s
}

func TestPlaces(t *testing.T) {
	q, out := open(t), make([][6]kernel.Dim, 6*4*9)
	launchPlaces(q, runtime.Range(6, 4, 9).Group(2, 4, 3), out)
	wait(t, q)
	for i, got := range out {
		x, y, z := i%6, i/6%4, i/24
		if want := [6]kernel.Dim{{x, y, z}, {6, 4, 9}, {x % 2, y, z % 3}, {x / 2, 0, z / 3}, {2, 4, 3}, {3, 1, 3}}; got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestBarriers(t *testing.T) {
	for _, c := range []struct{ group, active int }{{1, 1}, {7, 7}, {40, 40}, {40, 33}, {8, 0}} {
		beside(t, func(q *runtime.Queue) []int64 {
			s := randomInts[int64](3 * c.group)
			for i := range s {
				s[i] <<= 50
			}
			launchCooperate(q, runtime.Range(len(s)).Group(c.group), 5, c.active, -1, s)
			return s
		})
	}
}

func TestFaultBetweenBarriers(t *testing.T) {
	q := open(t)
	launchCooperate(q, runtime.Range(120).Group(40), 5, 40, 77, randomInts[int64](120))
	err := q.Wait(context.Background())
	if f, ok := errors.AsType[*runtime.Fault](err); !ok || f.Item.X != 77 || f.Message != "integer divide by zero" {
		t.Errorf("got %v", err)
	}
}

func TestDifferentBarriers(t *testing.T) {
	q := open(t)
	launchDiverge(q, runtime.Range(4).Group(2), []int64{5, 6, -7, -8})
	wait(t, q)
	for _, s := range [][]int64{{5, -6}, {5, -6, 7, 8, 1, 1, 1, 1}, {1, 1, 1, 1, -1}, {-1, 1, 1, 1, 1}} {
		launchDiverge(q, runtime.Range(len(s)).Group(len(s)), s)
		if got := outcome(q); !strings.HasPrefix(got, "groups.go:") || !strings.Contains(got, "barrier") {
			t.Errorf("in a group of %d: got %q", len(s), got)
		}
	}
}

func TestLastItemStores(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int64 {
		out := make([]int64, 99)
		launchLastItemStores(q, runtime.Range(len(out)).Group(33), randomInts[int32](4*len(out)), out)
		return out
	})
}

func TestGroupFolds(t *testing.T) {
	for _, group := range []int{3, 37, 64} {
		beside(t, func(q *runtime.Queue) [][5]float32 {
			out := make([][5]float32, 2*group)
			launchGroupFolds(q, runtime.Range(len(out)).Group(group), randomInts[int32](len(out)), out)
			return out
		})
	}
}

// orWideAtomics is for kernels with 64-bit atomics that software cannot stand in for. A device that lacks them must refuse
// such a kernel with its line, and the next one runs it.
func orWideAtomics(t *testing.T) runtime.Option {
	return runtime.Fallback(func(from, _ *runtime.Device, why error) {
		if from.Info().Atomics64 || !regexp.MustCompile(`needs 64-bit atomics.* at .*\.go:\d+`).MatchString(why.Error()) {
			t.Error(why)
		}
	})
}

func TestAtomicResults(t *testing.T) {
	for _, v := range []int64{0, 6, -3, 1<<31 + 9, -1 << 63} {
		beside(t, func(q *runtime.Queue) []lone {
			s := make([]lone, 4)
			for i := range 2 {
				s[i].i32, s[i].u32, s[i].i64, s[i].u64, s[i].ptr = -5, 1<<32-2, 1<<63-1, 1<<63, 12
			}
			launchAtomicResults(q, runtime.Range(len(s)), s, v)
			return s
		}, orWideAtomics(t))
	}
}

func TestContendedAtomics(t *testing.T) {
	beside(t, func(q *runtime.Queue) []tally {
		groups := scaled(60)
		tallies := make([]tally, 1+groups)
		launchContend(q, runtime.Range(64*groups).Group(64), randomInts[int32](64*groups), &tallies[0], tallies[1:])
		return tallies
	}, orWideAtomics(t))
}

func TestAddedVectors(t *testing.T) {
	for start := range 3 { // aligned, not at all, and by half
		beside(t, func(q *runtime.Queue) [2][]float32 {
			r := rand.New(rand.NewPCG(3, 4))
			var both [2][]float32
			for i := range both {
				for k := range 1024 + start {
					both[i] = append(both[i], float32(r.NormFloat64())*[]float32{1, 1e-39, 1e-30, 1e30}[k/64%4])
				}
			}
			kept := runtime.Keep(q, both[0])
			t.Cleanup(func() { runtime.Release(kept) })
			launchAddVectors(q, runtime.Range(256), both[0][start:], both[1], 0)
			runtime.Get(q, both[0])
			return both
		})
	}
}
