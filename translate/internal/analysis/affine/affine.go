// Package affine writes integers as polynomials, so that an address can be read as a function of the item's place
// and of a loop's iteration, with coefficients that the launch knows.
//
//	first i32 = mul width globalid0 nowrap
//	at i64 = elem 0 first [4]        // 4·width·globalid0
//	next i64 = elem at i [4]         // 4·width·globalid0 + 4·i
//
// It sees through helpers, methods and reslicing, since those are arithmetic by now. A value equals its polynomial
// modulo 2⁶⁴. One that is not such arithmetic, or that may wrap in fewer bits, is a variable of its own.
package affine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A larger polynomial is left as a variable.
const (
	maxTerms  = 32
	maxDegree = 4
)

// A Term is a constant times variables, which are in order of ID.
type Term struct {
	Times   int64
	Factors []*ir.Value
}

// A Polynomial is terms with different factors, in order, and none that is zero.
type Polynomial []Term

// Variable returns the polynomial that is v alone.
func Variable(v *ir.Value) Polynomial { return Polynomial{{1, []*ir.Value{v}}} }

// Number returns a constant.
func Number(n int64) Polynomial { return normal(Polynomial{{Times: n}}) }

func byID(a, b *ir.Value) int { return cmp.Compare(a.ID, b.ID) }

func normal(terms Polynomial) (p Polynomial) {
	slices.SortFunc(terms, func(a, b Term) int { return slices.CompareFunc(a.Factors, b.Factors, byID) })
	for _, t := range terms {
		if n := len(p) - 1; n >= 0 && slices.Equal(p[n].Factors, t.Factors) {
			p[n].Times += t.Times
		} else {
			p = append(p, t)
		}
	}
	return slices.DeleteFunc(p, func(t Term) bool { return t.Times == 0 })
}

// Plus returns p + q.
func (p Polynomial) Plus(q Polynomial) Polynomial { return normal(slices.Concat(p, q)) }

// Minus returns p - q.
func (p Polynomial) Minus(q Polynomial) Polynomial { return p.Plus(q.Times(Number(-1))) }

// Times returns p × q.
func (p Polynomial) Times(q Polynomial) (product Polynomial) {
	for _, a := range p {
		for _, b := range q {
			factors := slices.Concat(a.Factors, b.Factors)
			slices.SortFunc(factors, byID)
			product = append(product, Term{a.Times * b.Times, factors})
		}
	}
	return normal(product)
}

// Constant returns p's value, if it has no variable.
func (p Polynomial) Constant() (int64, bool) {
	if len(p) == 0 {
		return 0, true
	}
	return p[0].Times, len(p) == 1 && len(p[0].Factors) == 0
}

// Key returns the same text for equal polynomials of one function, and for no others.
func (p Polynomial) Key() string {
	var key []byte
	for _, t := range p {
		key = fmt.Appendf(key, "%+d", t.Times)
		for _, v := range t.Factors {
			key = fmt.Appendf(key, "*%d", v.ID)
		}
	}
	return string(key)
}

// Has reports whether some variable of p passes the test.
func (p Polynomial) Has(test func(*ir.Value) bool) bool {
	return slices.ContainsFunc(p, func(t Term) bool { return slices.ContainsFunc(t.Factors, test) })
}

// Linear writes p as rest + slope × v. It reports false if p has a higher power of v.
func (p Polynomial) Linear(v *ir.Value) (rest, slope Polynomial, ok bool) {
	for _, t := range p {
		others := slices.DeleteFunc(slices.Clone(t.Factors), func(w *ir.Value) bool { return w == v })
		switch len(t.Factors) - len(others) {
		case 0:
			rest = append(rest, t)
		case 1:
			slope = append(slope, Term{t.Times, others})
		default:
			return nil, nil, false
		}
	}
	return rest, normal(slope), true
}

// An Analysis holds the polynomials that have been asked for. An entry that is made beforehand, such as a loop
// counter's start plus its step times the iteration, stands for that value in the others.
type Analysis map[*ir.Value]Polynomial

// Of returns the polynomial of an integer.
func (a Analysis) Of(v *ir.Value) Polynomial {
	p, ok := a[v]
	if !ok {
		p = a.expand(v, v.Type.Size() == 8 || v.NoWrap && v.Type.IsSigned() && v.Op != ir.Shl)
		if len(p) > maxTerms || slices.ContainsFunc(p, func(t Term) bool { return len(t.Factors) > maxDegree }) {
			p = Variable(v)
		}
		a[v] = p
	}
	return p
}

// Low returns a polynomial that has the same lowest byte as v. So it sees through one operation that may wrap.
func (a Analysis) Low(v *ir.Value) Polynomial { return a.expand(v, true) }

func (a Analysis) expand(v *ir.Value, exact bool) Polynomial {
	switch {
	case v.Op == ir.Const:
		return Number(v.Int)
	case v.Op == ir.Elem:
		return a.Of(v.Args[0]).Plus(a.Of(v.Args[1]).Times(Number(v.Int)))
	case v.Op == ir.Convert && v.Args[0].Type.IsInt() && (exact || v.Type.Holds(v.Args[0].Type)):
		return a.Of(v.Args[0])
	case v.Op == ir.Add && exact:
		return a.Of(v.Args[0]).Plus(a.Of(v.Args[1]))
	case v.Op == ir.Sub && exact:
		return a.Of(v.Args[0]).Minus(a.Of(v.Args[1]))
	case v.Op == ir.Mul && exact:
		return a.Of(v.Args[0]).Times(a.Of(v.Args[1]))
	case v.Op == ir.Shl && exact && v.Args[1].Op == ir.Const:
		return a.Of(v.Args[0]).Times(Number(1 << uint64(v.Args[1].Int)))
	}
	return Variable(v)
}
