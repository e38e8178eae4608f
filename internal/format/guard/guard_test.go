package guard_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/internal/format/guard"
)

// number returns integers of every magnitude, and often one at an edge.
func number(r *rand.Rand) int64 {
	edges := []int64{0, 1, -1, 2, 63, 64, math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64}
	if r.IntN(3) == 0 {
		return edges[r.IntN(len(edges))]
	}
	return int64(r.Uint64()) >> r.IntN(64)
}

func around(r *rand.Rand, x int64) guard.Interval {
	if r.IntN(3) == 0 {
		return guard.Point(x)
	}
	return guard.Interval{Lo: min(x, number(r)), Hi: max(x, number(r))}
}

func TestEveryResultLiesInItsInterval(t *testing.T) {
	for _, m := range meanings {
		r := rand.New(rand.NewPCG(1, uint64(m.op)))
		for range 20_000 {
			x, y := number(r), number(r)
			a, b := around(r, x), around(r, y)
			if got, want := guard.Apply(m.op, a, b), m.apply(x, y); !want.Within(got) {
				t.Fatalf("%s of %d in %v and %d in %v gives %v, outside %v", m.name, x, a, y, b, want, got)
			}
		}
	}
}

func TestProductIsExactOrUnknown(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		x, y := number(r), number(r)
		want := guard.Unknown
		if z := new(big.Int).Mul(big.NewInt(x), big.NewInt(y)); z.IsInt64() {
			want = guard.Point(z.Int64())
		}
		if got := guard.Apply(guard.Mul, guard.Point(x), guard.Point(y)); got != want {
			t.Fatalf("%d × %d: got %v, want %v", x, y, got, want)
		}
	}
}

func TestReciprocalDivides(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 20_000 {
		d := max(1, int64(r.Int32()>>r.IntN(31)))
		m, s := guard.Apply(guard.Reciprocal, guard.Point(d), guard.Point(d)).Lo, guard.Apply(guard.Log2, guard.Point(d), guard.Point(d)).Lo
		for _, x := range []int64{0, d - 1, d, math.MaxInt32, math.MaxInt32/d*d - 1, int64(r.Int32())} {
			if got := x * m >> (31 + s); got != x/d || m > math.MaxUint32 {
				t.Fatalf("%d / %d with multiplier %d: got %d", x, d, m, got)
			}
		}
	}
}

// Stored programs give operations by number, so this one is written that way: input 0 is below input 1.
func TestStoredProgram(t *testing.T) {
	p := guard.Program{{1, 0, 0}, {1, 1, 0}, {3, 1, 0}, {0, 1, math.MaxInt64}, {25, 2, 3}}
	if !p.Valid(2) || p.Valid(1) || (guard.Program{{2, 0, 0}}).Valid(0) {
		t.Error("Valid must accept the program, and refuse a missing input and a step that names itself")
	}
	for _, c := range []struct {
		index, length int64
		want          bool
	}{{9, 10, true}, {10, 10, false}, {math.MinInt64, 1, false}} {
		if got := p.Holds([]int64{c.index, c.length}, make([]guard.Interval, len(p))); got != c.want {
			t.Errorf("%d < %d: got %v", c.index, c.length, got)
		}
	}
}
