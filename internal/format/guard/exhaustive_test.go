package guard_test

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/internal/test/brute"
)

// Intervals end at the ends of a window, around its middle, and around 63 and 64, where shifts change.
var edges = []int{0, 1, 63, 64, 111, 125, 126, 127, 128, 129, 130, 131, 135, 136, 190, 191, 192, 193, 254, 255}

var (
	bytes   = brute.Around(0)
	windows = []brute.Window{bytes, brute.Ends(guard.Unknown), brute.Scaled(), brute.Around(3_037_000_500)} // √2⁶³
)

// exact is z if it did not overflow. The translator takes any other result than Unknown to mean that.
func exact(z int64, ok bool) guard.Interval {
	if !ok {
		return guard.Unknown
	}
	return guard.Point(z)
}

func when(ok bool, z int64) guard.Interval {
	if !ok {
		return brute.None
	}
	return guard.Point(z)
}

// meanings gives each operation on two numbers, in Go's own arithmetic.
var meanings = []struct {
	name  string
	op    guard.Op
	tight bool // on bytes, it gives no more than the results' hull
	apply func(x, y int64) guard.Interval
}{
	{"Add", guard.Add, true, func(x, y int64) guard.Interval { return exact(x+y, (x < 0) != (y < 0) || (x < 0) == (x+y < 0)) }},
	{"Sub", guard.Sub, true, func(x, y int64) guard.Interval { return exact(x-y, (x < 0) == (y < 0) || (x < 0) == (x-y < 0)) }},
	{"Mul", guard.Mul, true, func(x, y int64) guard.Interval {
		return exact(x*y, x == 0 || x*y/x == y && (x != -1 || y != math.MinInt64))
	}},
	{"Div", guard.Div, true, func(x, y int64) guard.Interval { return when(y != 0, x/nonzero(y)) }},
	{"Rem", guard.Rem, false, func(x, y int64) guard.Interval { return when(y != 0, x%nonzero(y)) }},
	{"Shl", guard.Shl, false, func(x, y int64) guard.Interval { return exact(x<<uint64(y), x<<uint64(y)>>uint64(y) == x) }},
	{"Shr", guard.Shr, false, func(x, y int64) guard.Interval { return guard.Point(x >> uint64(y)) }},
	{"And", guard.And, false, func(x, y int64) guard.Interval { return guard.Point(x & y) }},
	{"Or", guard.Or, false, func(x, y int64) guard.Interval { return guard.Point(x | y) }},
	{"Xor", guard.Xor, false, func(x, y int64) guard.Interval { return guard.Point(x ^ y) }},
	{"Min", guard.Min, true, func(x, y int64) guard.Interval { return guard.Point(min(x, y)) }},
	{"Max", guard.Max, true, func(x, y int64) guard.Interval { return guard.Point(max(x, y)) }},
	{"Union", guard.Union, true, func(x, y int64) guard.Interval { return guard.Interval{Lo: min(x, y), Hi: max(x, y)} }},
	{"Meet", guard.Meet, true, func(x, y int64) guard.Interval { return when(x == y, x) }},
	{"AtLeast", guard.AtLeast, true, func(x, y int64) guard.Interval { return when(x >= y, x) }},
	{"AtMost", guard.AtMost, true, func(x, y int64) guard.Interval { return when(x <= y, x) }},
	{"Above", guard.Above, true, func(x, y int64) guard.Interval { return when(x > y, x) }},
	{"Below", guard.Below, true, func(x, y int64) guard.Interval { return when(x < y, x) }},
	{"Except", guard.Except, true, func(x, y int64) guard.Interval { return when(x != y, x) }},
	{"IfNatural", guard.IfNatural, true, func(x, y int64) guard.Interval { return exact(x, y >= 0) }},
}

func nonzero(y int64) int64 {
	if y == 0 {
		return 1
	}
	return y
}

func TestOperationsAgainstBruteForce(t *testing.T) {
	for _, m := range meanings {
		t.Run(m.name, func(t *testing.T) {
			for _, xs := range windows {
				for _, ys := range windows {
					tight := m.tight && xs == bytes && ys == bytes
					brute.Pairs(&xs, &ys, edges, m.apply, func(a, b, want guard.Interval) {
						if got := guard.Apply(m.op, a, b); !want.Within(got) || tight && !got.Within(want) {
							t.Fatalf("%v and %v: got %v, want %v", a, b, got, want)
						}
					})
				}
			}
		})
	}
}

// The runtime passes the results of some steps to kernels, so arithmetic on single numbers must give a single number.
func TestEveryPairOfBytesIsExact(t *testing.T) {
	for _, m := range meanings {
		for _, x := range bytes {
			for _, y := range bytes {
				if (m.op == guard.Shl || m.op == guard.Shr) && (y < 0 || y > 63) || m.op == guard.Rem && y == 0 {
					continue
				}
				if got, want := guard.Apply(m.op, guard.Point(x), guard.Point(y)), m.apply(x, y); !got.Within(want) || !want.Within(got) {
					t.Fatalf("%s of %d and %d: got %v, want %v", m.name, x, y, got, want)
				}
			}
		}
	}
}

// The translator simplifies a program by what it gives for all launches at once, which must hold what it gives for one.
func TestWiderOperandsGiveAWiderResult(t *testing.T) {
	for _, w := range windows[:2] {
		var nested [][2]guard.Interval // an interval, and that without its first or last edge
		for i, lo := range edges {
			nested = append(nested, [2]guard.Interval{guard.Point(w[lo]), brute.None})
			for j := i + 1; j < len(edges); j++ {
				r := guard.Interval{Lo: w[lo], Hi: w[edges[j]]}
				nested = append(nested, [2]guard.Interval{r, {Lo: w[edges[i+1]], Hi: r.Hi}}, [2]guard.Interval{r, {Lo: r.Lo, Hi: w[edges[j-1]]}})
			}
		}
		for op := guard.Add; op <= guard.Require; op++ {
			for _, a := range nested {
				for _, b := range nested {
					if op == guard.Fit { // the one exception: it is harder to fit into less
						b[1] = b[0]
					}
					if wide := guard.Apply(op, a[0], b[0]); !guard.Apply(op, a[1], b[0]).Within(wide) || !guard.Apply(op, a[0], b[1]).Within(wide) {
						t.Fatalf("operation %d gives %v for %v and %v, and more for %v or %v", op, wide, a[0], b[0], a[1], b[1])
					}
				}
			}
		}
	}
}

func TestFitAndRequireAskForEveryNumber(t *testing.T) {
	results := make([]guard.Interval, 3)
	for _, w := range windows {
		brute.Pairs(&w, &w, edges, func(x, y int64) guard.Interval { return when(x == y, x) }, func(a, b, shared guard.Interval) {
			want := guard.Unknown
			if shared == a {
				want = a
			}
			p := guard.Program{{guard.Const, a.Lo, a.Hi}, {guard.Const, b.Lo, b.Hi}, {guard.Require, 0, 1}}
			if got, holds := guard.Apply(guard.Fit, a, b), p.Holds(nil, results); got != want || holds != (shared == a) {
				t.Fatalf("%v in %v: Fit gives %v, and Require %v", a, b, got, holds)
			}
		})
	}
}

func TestEmptyOperands(t *testing.T) {
	some, negative := guard.Interval{Lo: 2, Hi: 9}, guard.Interval{Lo: -1, Hi: 9}
	for _, none := range []guard.Interval{brute.None, {Lo: math.MaxInt64, Hi: math.MinInt64}} {
		for op := guard.Add; op <= guard.Require; op++ {
			left, right := guard.Apply(op, none, some), guard.Apply(op, some, none)
			if ok := op == guard.Union && left == some && right == some || op == guard.Fit && left.Empty() && right == guard.Unknown ||
				op != guard.Union && op != guard.Fit && left.Empty() && right.Empty(); !ok {
				t.Errorf("operation %d with %v on the left gives %v, and on the right %v", op, none, left, right)
			}
		}
		// The emptiness may itself rest on the condition.
		if got := guard.Apply(guard.IfNatural, none, negative); got != guard.Unknown {
			t.Errorf("a failed condition gives %v, want Unknown", got)
		}
	}
}

func TestReciprocalOfEveryByte(t *testing.T) {
	dividends := brute.Ends(guard.Interval{Lo: 0, Hi: math.MaxInt32})
	for _, divisors := range []brute.Window{bytes, brute.Around(1 << 16), brute.Around(1 << 30), brute.Around(1 << 31)} {
		for _, d := range divisors {
			m, s := guard.Apply(guard.Reciprocal, guard.Point(d), guard.Point(d)), guard.Apply(guard.Log2, guard.Point(d), guard.Point(d))
			if two := (guard.Interval{Lo: d, Hi: d + 1}); guard.Apply(guard.Reciprocal, two, two) != guard.Unknown {
				t.Fatalf("%v has a reciprocal", two)
			}
			if d < 1 || d > math.MaxInt32 {
				if m != guard.Unknown || s != guard.Unknown {
					t.Fatalf("%d: got %v and %v, want Unknown", d, m, s)
				}
				continue
			}
			for _, x := range append(dividends[:], d-1, d, math.MaxInt32/d*d-1, math.MaxInt32/d*d) {
				if got := x * m.Lo >> (31 + s.Lo); got != x/d || m.Hi > math.MaxUint32 || m.Lo != m.Hi || s.Lo != s.Hi {
					t.Fatalf("%d / %d with multiplier %v and shift %v: got %d", x, d, m, s, got)
				}
			}
		}
	}
}
