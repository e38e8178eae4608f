package eval

import (
	"go/token"
	"go/types"
	"math"
	"math/cmplx"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A number is a numeric type. Its zero value stands for any other type.
type number struct {
	bits                   int
	signed, float, complex bool
}

var sizes = types.SizesFor("gc", "amd64")

func numberOf(t types.Type) number {
	b, ok := types.Default(t).Underlying().(*types.Basic)
	if !ok || b.Info()&types.IsNumeric == 0 {
		return number{}
	}
	info := b.Info()
	return number{8 * int(sizes.Sizeof(b)), info&types.IsInteger != 0 && info&types.IsUnsigned == 0, info&types.IsFloat != 0, info&types.IsComplex != 0}
}

func (n number) integer() bool { return n.bits > 0 && !n.float && !n.complex }

func (n number) wrap(x uint64) Word { return Word{N: x & (math.MaxUint64 >> (64 - n.bits))} }

func (n number) extend(x uint64) int64 {
	if n.signed {
		return int64(x) << (64 - n.bits) >> (64 - n.bits)
	}
	return int64(x)
}

func (n number) toFloat(w Word) float64 {
	if n.bits == 32 {
		return float64(math.Float32frombits(uint32(w.N)))
	}
	return math.Float64frombits(w.N)
}

// fromFloat gives every NaN the bits of one that amd64 computes, so that all hosts generate the same.
func (n number) fromFloat(f float64) Word {
	if f != f {
		f = math.Float64frombits(0xfff8 << 48)
	}
	if n.bits == 32 {
		return Word{N: uint64(math.Float32bits(float32(f)))}
	}
	return Word{N: math.Float64bits(f)}
}

func (n number) split(v Value) (re, im float64) {
	part := number{bits: n.bits / 2}
	if n.bits == 64 {
		return part.toFloat(v[0]), part.toFloat(Word{N: v[0].N >> 32})
	}
	return part.toFloat(v[0]), part.toFloat(v[1])
}

func (n number) join(re, im float64) Value {
	part := number{bits: n.bits / 2}
	if n.bits == 64 {
		return Value{{N: part.fromFloat(re).N | part.fromFloat(im).N<<32}}
	}
	return Value{part.fromFloat(re), part.fromFloat(im)}
}

// plain returns a word that must not be an address.
func (m *Machine) plain(w Word) uint64 {
	if w.To != nil {
		m.fail(usesAddress)
	}
	return w.N
}

func (c *code) binary(b *ssa.BinOp, out operand) op {
	m, t, n := c.m, b.X.Type(), numberOf(b.X.Type())
	x, y := c.operand(b.X), c.operand(b.Y)
	switch {
	case n.integer():
		count := numberOf(b.Y.Type())
		return func(fr *frame) {
			if p, q := fr.word(x), fr.word(y); p.To != nil || q.To != nil {
				fr.words[out.from] = m.addresses(b, p, q)
			} else {
				fr.words[out.from] = m.integers(b.Op, n, n.extend(p.N), count.extend(q.N), count.signed)
			}
		}
	case n.float:
		return func(fr *frame) { fr.words[out.from] = n.floats(b.Op, fr.word(x), fr.word(y)) }
	case b.Op == token.EQL || b.Op == token.NEQ:
		return func(fr *frame) { fr.words[out.from] = boolean(m.equal(t, fr.get(x), fr.get(y)) == (b.Op == token.EQL)) }
	case n.complex:
		return func(fr *frame) { copy(fr.get(out), m.complexes(b.Op, n, fr.get(x), fr.get(y))) }
	case b.Op == token.ADD:
		return func(fr *frame) { copy(fr.get(out), m.newString(m.text(fr.get(x))+m.text(fr.get(y)))) }
	}
	return func(fr *frame) {
		fr.words[out.from] = compare(b.Op, strings.Compare(m.text(fr.get(x)), m.text(fr.get(y))), 0)
	}
}

func compare[T int | int64 | uint64 | float64](op token.Token, x, y T) Word {
	switch op {
	case token.EQL:
		return boolean(x == y)
	case token.NEQ:
		return boolean(x != y)
	case token.LSS:
		return boolean(x < y)
	case token.LEQ:
		return boolean(x <= y)
	case token.GTR:
		return boolean(x > y)
	default:
		return boolean(x >= y)
	}
}

func (m *Machine) integers(op token.Token, n number, x, y int64, ySigned bool) Word {
	var r int64
	switch op {
	case token.ADD:
		r = x + y
	case token.SUB:
		r = x - y
	case token.MUL:
		r = x * y
	case token.QUO, token.REM:
		if y == 0 {
			m.fail("divides by zero")
		}
		if r = int64(uint64(x) / uint64(y)); n.signed {
			r = x / y
		}
		if op == token.REM {
			r = x - r*y
		}
	case token.AND:
		r = x & y
	case token.OR:
		r = x | y
	case token.XOR:
		r = x ^ y
	case token.AND_NOT:
		r = x &^ y
	case token.SHL, token.SHR:
		switch {
		case ySigned && y < 0:
			m.fail("shifts by a negative count")
		case op == token.SHL:
			r = x << uint64(y)
		case n.signed:
			r = x >> uint64(y)
		default:
			r = int64(uint64(x) >> uint64(y))
		}
	default:
		if n.signed {
			return compare(op, x, y)
		}
		return compare(op, uint64(x), uint64(y))
	}
	return n.wrap(uint64(r))
}

// addresses computes with a uintptr that was a pointer, as far as the result is the same wherever objects lie.
func (m *Machine) addresses(b *ssa.BinOp, x, y Word) Word {
	switch comparison := numberOf(b.Type()).bits == 0; {
	case b.Op == token.ADD && x.To == nil:
		return y.plus(int64(x.N))
	case b.Op == token.ADD && y.To == nil:
		return x.plus(int64(y.N))
	case b.Op == token.XOR && y == Word{}: // it hides a pointer from escape analysis
		return x
	case b.Op == token.SUB && y.To == nil:
		return x.plus(-int64(y.N))
	case b.Op == token.SUB && x.To == y.To:
		return Word{N: x.N - y.N}
	case comparison && x.To == y.To:
		return compare(b.Op, x.N, y.N)
	case comparison && x.To != nil && y.To != nil && testsOverlap(b.Parent()):
		return compare(b.Op, x.To.id, y.To.id)
	}
	m.fail(usesAddress)
	return Word{}
}

// testsOverlap reports whether fn says of two slices that they overlap, which holds in any order of objects.
func testsOverlap(fn *ssa.Function) bool {
	return strings.Contains(strings.ToLower(fn.Name()), "overlap") && len(fn.Params) == 2 && fn.Signature.Results().Len() == 1
}

// floats works in float64. For these operations, rounding that to float32 gives float32's own result.
func (n number) floats(op token.Token, p, q Word) Word {
	x, y := n.toFloat(p), n.toFloat(q)
	var r float64
	switch op {
	case token.ADD:
		r = x + y
	case token.SUB:
		r = x - y
	case token.MUL:
		r = x * y
	case token.QUO:
		r = x / y
	default:
		return compare(op, x, y)
	}
	if x != x {
		return p
	} else if y != y {
		return q
	}
	return n.fromFloat(r)
}

// complexes multiplies and divides in float64, as Go does. The conversions keep the host from fusing.
func (m *Machine) complexes(op token.Token, n number, x, y Value) Value {
	a, b := n.split(x)
	c, d := n.split(y)
	switch op {
	case token.ADD:
		return n.join(a+c, b+d)
	case token.SUB:
		return n.join(a-c, b-d)
	case token.MUL:
		return n.join(float64(a*c)-float64(b*d), float64(a*d)+float64(b*c))
	default:
	}
	var q complex128
	if math.Abs(c) >= math.Abs(d) {
		r := d / c
		divisor := c + float64(r*d)
		q = complex((a+float64(b*r))/divisor, (b-float64(a*r))/divisor)
	} else {
		r := c / d
		divisor := d + float64(r*c)
		q = complex((float64(a*r)+b)/divisor, (float64(b*r)-a)/divisor)
	}
	if cmplx.IsNaN(q) {
		q = complex(a, b) / complex(c, d) // Go's corrections for zeros and infinities
	}
	return n.join(real(q), imag(q))
}

func (m *Machine) unary(op token.Token, t types.Type, x Value) Value {
	switch n := numberOf(t); {
	case op == token.NOT:
		return Value{{N: x[0].N ^ 1}}
	case op == token.XOR:
		return Value{n.wrap(^m.plain(x[0]))}
	case n.complex:
		re, im := n.split(x)
		return n.join(-re, -im)
	case n.float:
		return Value{{N: x[0].N ^ 1<<(n.bits-1)}}
	default:
		return Value{n.wrap(-m.plain(x[0]))}
	}
}
