package lower

import (
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

const (
	searchDepth = 6  // operations between an operand and the float32 that it comes from
	maxExponent = 64 // of a power that becomes products
)

// These functions of package math are Go code, since programs count on their exact results for whole numbers. That code
// works on a float64's bits, and could not be narrowed.
var translatedMath = []string{"Acos", "Asin", "Cbrt", "Log10", "Log2", "Pow"}

// roughMath lowers one of those as a built-in, if the kernel has fastmath and the operands show that it is not meant
// for whole numbers. Otherwise it returns nil.
func (l *Lowering) roughMath(fn *ssa.Function, args []val) *ir.Value {
	f := declared(fn)
	if !l.config.FastMath || f == nil || f.Pkg() == nil || f.Pkg().Path() != "math" ||
		!slices.Contains(translatedMath, f.Name()) || l.config.Intrinsics[f] != "" {
		return nil
	}
	operands := slices.Concat(args...)
	if !slices.ContainsFunc(operands, func(x *ir.Value) bool { return measured(x, searchDepth) }) {
		return nil
	}
	if y := operands[len(operands)-1].Current(); f.Name() == "Pow" && y.Op == ir.Const {
		if power := l.power(operands[0], y.Float()); power != nil {
			return power
		}
	}
	row, _ := mapping.Generic(f.Name())
	return l.apply(row, ir.F64, operands...)
}

// measured reports whether a float64 comes from a float32, a quotient or a fraction, within that many operations.
func measured(x *ir.Value, depth int) bool {
	switch x = x.Current(); {
	case x.Type != ir.F64:
		return x.Type == ir.F32
	case x.Op == ir.Const:
		return x.Float() != math.Trunc(x.Float())
	}
	return x.Op == ir.Div || depth > 0 && slices.ContainsFunc(x.Args, func(a *ir.Value) bool { return measured(a, depth-1) })
}

// power returns x to the y by products or a root, or nil if there is no such short form.
func (l *Lowering) power(x *ir.Value, y float64) *ir.Value {
	one := l.Float(ir.F64, 1)
	switch {
	case y < 0:
		if p := l.power(x, -y); p != nil {
			return l.Binary(ir.Div, one, p)
		}
	case y == 0:
		return one
	case y == 0.5:
		root, _ := mapping.Generic("Sqrt")
		return l.apply(root, ir.F64, x)
	case y == 1:
		return x
	case y > maxExponent || y != math.Trunc(y):
	case math.Mod(y, 2) == 1:
		return l.Binary(ir.Mul, x, l.power(x, y-1))
	default:
		return l.power(l.Binary(ir.Mul, x, x), y/2)
	}
	return nil
}
