package lower

import (
	"fmt"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file holds Go's run-time checks, in Go's words, apart from those of method calls and type assertions.

const nilDereference = "invalid memory address or nil pointer dereference"

func (l *Lowering) checkSite(cond *ir.Value, site *ir.Site, values ...*ir.Value) {
	if cond.Is(1) || l.caught(cond, site) {
		return
	}
	if site != ir.Unreachable {
		l.refuseIfRecovered(cond)
	}
	l.Emit(ir.Value{Op: ir.Check, Aux: site, Args: append(val{cond}, values...)})
}

func (l *Lowering) check(cond *ir.Value, what, message string) {
	l.checkSite(cond, &ir.Site{What: what, Parts: []format.Part{{Text: message}}})
}

// fail faults, and ends the path.
func (l *Lowering) fail(what, message string) {
	l.check(l.Bool(false), what, message)
	l.stop()
}

func (l *Lowering) isNil(v val) *ir.Value { return l.Binary(ir.Eq, v[0], l.Ref(nil)) }

func (l *Lowering) checkNotNil(v val) { l.check(l.Not(l.isNil(v)), "nil pointer", nilDereference) }

// pointer returns a pointer that is about to be followed.
func (l *Lowering) pointer(p ssa.Value) val {
	v := l.value(p)
	switch p.(type) {
	case *ssa.Alloc, *ssa.FieldAddr, *ssa.IndexAddr:
	default:
		l.checkNotNil(v)
	}
	return v
}

func (l *Lowering) checkDivisor(y *ir.Value) {
	l.check(l.Binary(ir.Ne, y, l.Const(y.Type, 0)), "division", "integer divide by zero")
}

func (l *Lowering) checkShift(count *ir.Value) {
	l.check(l.Binary(ir.Le, l.Const(count.Type, 0), count), "shift", "negative shift amount")
}

// compareBound checks x against a bound that is not negative, and returns x as an int.
func (l *Lowering) compareBound(op ir.Op, x, bound *ir.Value, what string, words [4]string) *ir.Value {
	site := &ir.Site{What: what, Parts: []format.Part{{Text: words[0], Kind: format.Uint}, {Text: words[1], Kind: format.Int}, {Text: words[2]}}}
	if x.Type.IsSigned() {
		site.Parts[0].Kind = format.Int
		site.Negative = []format.Part{site.Parts[0], {Text: words[3]}}
	}
	i := l.Convert(ir.I64, x)
	l.checkSite(l.Binary(op, l.Convert(ir.U64, i), l.Convert(ir.U64, bound)), site, i, bound)
	return i
}

func (l *Lowering) checkIndex(i, length *ir.Value) *ir.Value {
	return l.compareBound(ir.Lt, i, length, "index", [4]string{"index out of range [", "] with length ", "", "]"})
}

// checkBound checks a bound of a slice expression. The message is before, x, between, the limit and after; for a
// negative x it is before, x and short.
func (l *Lowering) checkBound(x, limit *ir.Value, before, between, after, short string) *ir.Value {
	return l.compareBound(ir.Le, x, limit, "slice bounds", [4]string{"slice bounds out of range " + before, between, after, short})
}

func (l *Lowering) checkMake(length, capacity *ir.Value) *ir.Value {
	n := l.Convert(ir.I64, length)
	l.check(l.Binary(ir.Le, l.Int(0), n), "make", "makeslice: len out of range")
	l.check(l.Binary(ir.Le, n, capacity), "make", "makeslice: cap out of range")
	return n
}

func (l *Lowering) checkConversion(want int64, length *ir.Value) {
	l.checkSite(l.Binary(ir.Le, l.Int(want), length), &ir.Site{What: "conversion to an array", Parts: []format.Part{
		{Text: "cannot convert slice with length ", Kind: format.Int},
		{Text: fmt.Sprintf(" to array or pointer to array with length %d", want)},
	}}, length)
}
