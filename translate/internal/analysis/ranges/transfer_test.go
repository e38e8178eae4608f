package ranges_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/internal/test/brute"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// These tests hold the rule for each operation to Go's own arithmetic, on every pair of 8-bit operands. For a wider
// type, the 256 operands are those at its ends and in its middle.

var edges = []int{0, 1, 7, 8, 64, 126, 127, 128, 129, 130, 136, 191, 254, 255}

var integers = []ir.Type{ir.I8, ir.U8, ir.I16, ir.U16, ir.I32, ir.U32, ir.I64, ir.U64}

// inGo computes an operation in a type, and reports whether Go allows its operands. Convert converts x to the type.
func inGo(op ir.Op, t ir.Type, x, y int64) (int64, bool) {
	return [...]func(ir.Op, int64, int64) (int64, bool){
		ir.I8: compute[int8], ir.I16: compute[int16], ir.I32: compute[int32], ir.I64: compute[int64],
		ir.U8: compute[uint8], ir.U16: compute[uint16], ir.U32: compute[uint32], ir.U64: compute[uint64],
	}[t](op, x, y)
}

func compute[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](op ir.Op, a, b int64) (int64, bool) {
	x, y := T(a), T(b)
	if (op == ir.Div || op == ir.Rem) && y == 0 || (op == ir.Shl || op == ir.Shr) && y < 0 {
		return 0, false
	}
	switch op {
	case ir.Add:
		x += y
	case ir.Sub:
		x -= y
	case ir.Mul:
		x *= y
	case ir.Div:
		x /= y
	case ir.Rem:
		x %= y
	case ir.And:
		x &= y
	case ir.Or:
		x |= y
	case ir.Xor:
		x ^= y
	case ir.Shl:
		x <<= y
	case ir.Shr:
		x >>= y
	case ir.Min:
		x = min(x, y)
	case ir.Max:
		x = max(x, y)
	case ir.Neg:
		x = -x
	case ir.Not:
		x = ^x
	case ir.Convert:
	default:
		if op == ir.Eq && x == y || op == ir.Ne && x != y || op == ir.Lt && x < y || op == ir.Le && x <= y {
			return 1, true
		}
		return 0, true
	}
	return int64(x), true
}

// A transfer is code that uses x and y, whose ranges the launch chooses.
type transfer struct {
	*irtest.Case
	*ranges.Analysis
	window brute.Window
}

func newTransfer(t *testing.T, typ ir.Type, window brute.Window, code string, args ...any) transfer {
	t.Helper()
	c := irtest.Parse(t, strings.ReplaceAll(`
		global a elem=1
		input xlo T
		input xhi T
		input ylo T
		input yhi T
		p bool = load &a 0
		q bool = load &a 1
		x T = select p xlo xhi
		y T = select q ylo yhi
	`, "T", typ.String())+fmt.Sprintf(code, args...))
	return transfer{c, ranges.Analyze(c.Func, ranges.NewTerms()), window}
}

// compare evaluates a term as the runtime would, for many ranges of x and y, beside the hull of op on their numbers.
func (f transfer) compare(t *testing.T, what string, term *ranges.Term, op func(x, y int64) guard.Interval, ok func(got, want guard.Interval) bool) {
	t.Helper()
	p := ranges.NewProgram()
	step := p.Add(term, func(in format.Input) int64 { return in.Offset / 8 })
	inputs, results := make([]int64, 4), make([]guard.Interval, len(p.Steps))
	brute.Pairs(&f.window, &f.window, edges, op, func(a, b, want guard.Interval) {
		inputs[0], inputs[1], inputs[2], inputs[3] = a.Lo, a.Hi, b.Lo, b.Hi
		if p.Steps.Holds(inputs, results); !ok(results[step], want) || !ok(term.Always(), want) {
			t.Fatalf("%s, for x in %v and y in %v: got %v, and %v for any launch; the truth is %v\n%s",
				what, a, b, results[step], term.Always(), want, f.Text)
		}
	})
}

func covers(got, want guard.Interval) bool { return want.Within(got) }

func when(z int64, ok bool) guard.Interval {
	if !ok {
		return brute.None
	}
	return guard.Point(z)
}

func windowsOf(t ir.Type) []brute.Window {
	if t.Size() == 8 {
		return []brute.Window{brute.Ends(guard.Unknown), brute.Scaled()}
	}
	return []brute.Window{brute.Ends(ranges.TypeRange(t))}
}

func TestArithmetic(t *testing.T) {
	for _, typ := range integers {
		for op := ir.Add; op <= ir.Not; op++ {
			operands := "x y"
			if op == ir.Neg || op == ir.Not {
				operands = "x"
			}
			for _, w := range windowsOf(typ) {
				f := newTransfer(t, typ, w, "z %s = %s %s", typ, op, operands)
				f.compare(t, "z", f.Of(f.Value("z")), func(x, y int64) guard.Interval { return when(inGo(op, typ, x, y)) }, covers)
			}
		}
	}
}

// Marks of no wrapping, and 32-bit arithmetic, rest on the range before a value is cut to its type.
func TestUnwrappedIsExactOrUnknown(t *testing.T) {
	for _, typ := range []ir.Type{ir.I8, ir.I32, ir.I64} {
		for _, op := range []ir.Op{ir.Add, ir.Sub, ir.Mul} {
			f := newTransfer(t, typ, windowsOf(typ)[0], "z %s = %s x y", typ, op)
			f.compare(t, "z", f.Unwrapped(f.Value("z")), func(x, y int64) guard.Interval {
				z, _ := inGo(op, ir.I64, x, y)
				about := float64(x) * float64(y)
				if op != ir.Mul {
					sign, _ := inGo(op, ir.I64, 0, 1)
					about = float64(x) + float64(sign)*float64(y)
				}
				if math.Abs(about-float64(z)) > 1<<62 {
					return guard.Unknown
				}
				return guard.Point(z)
			}, covers)
		}
	}
}

func TestConversions(t *testing.T) {
	for _, from := range integers {
		for _, to := range integers {
			f := newTransfer(t, from, windowsOf(from)[0], "z %s = convert x\nuse i64 = convert z", to)
			// At looks through the conversions that it takes to change nothing.
			both := f.Op(guard.Meet, f.Of(f.Value("z")), f.At(f.Value("z"), f.Before(f.Value("use"))))
			f.compare(t, "z", both, func(x, _ int64) guard.Interval { return when(inGo(ir.Convert, to, x, 0)) }, covers)
		}
	}
}

// A comparison narrows its operands after a branch, and may be proved.
func TestComparisons(t *testing.T) {
	for _, c := range []struct {
		from, in ir.Type // the operands', and the comparison's
		plus     int64   // added to x first
	}{
		{ir.I8, ir.I8, 0}, {ir.U8, ir.U8, 0}, {ir.I64, ir.I64, 0}, {ir.U64, ir.U64, 0},
		{ir.I8, ir.U8, 0}, {ir.I8, ir.U32, 0}, {ir.I32, ir.U64, 0}, {ir.U32, ir.I64, 0}, {ir.I64, ir.I8, 0},
		{ir.I8, ir.I8, 3}, {ir.U8, ir.U8, 250}, {ir.I64, ir.U64, -2},
	} {
		for op := ir.Eq; op <= ir.Le; op++ {
			left := "x"
			if c.plus != 0 {
				left = "sum"
			}
			f := newTransfer(t, c.from, windowsOf(c.from)[0], `
				sum %s = add x %d
				left %s = convert %s
				right %[3]s = convert y
				test bool = %[5]s left right
				if test goto yes else no
			yes:
				return
			no:`, c.from, c.plus, c.in, left, op)
			for truth, block := range []string{"no", "yes"} {
				taken := func(x, y int64) bool {
					x, _ = inGo(ir.Add, c.from, x, c.plus)
					z, _ := inGo(op, c.in, x, y)
					return z == int64(truth)
				}
				at := f.End(f.Block(block))
				f.compare(t, "x in "+block, f.At(f.Value("x"), at), func(x, y int64) guard.Interval { return when(x, taken(x, y)) }, covers)
				f.compare(t, "y in "+block, f.At(f.Value("y"), at), func(x, y int64) guard.Interval { return when(y, taken(x, y)) }, covers)
				f.compare(t, "the proof of "+block, f.Holds(f.Value("test"), truth == 1, ranges.Place{}),
					func(x, y int64) guard.Interval { return when(-1, !taken(x, y)) },
					func(got, failures guard.Interval) bool { return failures.Empty() || !got.Within(ranges.Natural) })
			}
		}
	}
}
