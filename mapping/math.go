package mapping

import "strings"

// A builtin is a function on floats that OpenCL computes with Go's special cases.
// Package math has it on float64, and package kernel on either width.
type builtin struct {
	name   string
	c      string
	native string // the name of a faster and rougher function of one float32, if there is one
	exact  bool   // float32 gives the bits of the float64 result, rounded
}

// Unlike fmax and fmin, Go orders the zeros, and gives NaN for NaN unless the other operand is the extreme.
const (
	greater = "($0 == $1 ? (signbit($0) ? $1 : $0) : $0 > $1 || $0 == INFINITY ? $0 : $1 > $0 || $1 == INFINITY ? $1 : $0 + $1)"
	lesser  = "($0 == $1 ? (signbit($0) ? $0 : $1) : $0 < $1 || $0 == -INFINITY ? $0 : $1 < $0 || $1 == -INFINITY ? $1 : $0 + $1)"
)

var builtins = []builtin{
	{name: "Ceil", c: "ceil($0)", exact: true},
	{name: "Copysign", c: "copysign($0, $1)", exact: true},
	{name: "Floor", c: "floor($0)", exact: true},
	{name: "Round", c: "round($0)", exact: true},
	{name: "RoundToEven", c: "rint($0)", exact: true},
	{name: "Sqrt", c: "sqrt($0)", native: "native_sqrt", exact: true},
	{name: "Trunc", c: "trunc($0)", exact: true},
	{name: "Mod", c: "fmod($0, $1)", exact: true},
	{name: "FMA", c: "fma($0, $1, $2)"},

	{name: "Acosh", c: "acosh($0)"},
	{name: "Asinh", c: "asinh($0)"},
	{name: "Atan", c: "atan($0)"},
	{name: "Atan2", c: "atan2($0, $1)"},
	{name: "Atanh", c: "atanh($0)"},
	{name: "Cos", c: "cos($0)", native: "native_cos"},
	{name: "Cosh", c: "cosh($0)"},
	{name: "Erf", c: "erf($0)"},
	{name: "Erfc", c: "erfc($0)"},
	{name: "Exp", c: "exp($0)", native: "native_exp"},
	{name: "Exp2", c: "exp2($0)", native: "native_exp2"},
	{name: "Expm1", c: "expm1($0)"},
	{name: "Hypot", c: "hypot($0, $1)"},
	{name: "Log", c: "log($0)", native: "native_log"},
	{name: "Log1p", c: "log1p($0)"},
	{name: "Sin", c: "sin($0)", native: "native_sin"},
	{name: "Sinh", c: "sinh($0)"},
	{name: "Tan", c: "tan($0)"},
	{name: "Tanh", c: "tanh($0)"},
}

// approximate reports whether devices may differ in the result's last bits.
func (b builtin) approximate() bool { return !b.exact && b.name != "FMA" && b.name != "Remainder" }

// signature returns the function's signature on the type t.
func (b builtin) signature(t string) string {
	operands := t
	for _, operand := range []string{"$1", "$2"} {
		if strings.Contains(b.c, operand) {
			operands += ", " + t
		}
	}
	return "func(" + operands + ") " + t
}

// row returns the function's row on the type t.
func (b builtin) row(t string) Row {
	r := Row{Name: b.name, Signature: b.signature(t), C: b.c, Single: b.c, SingleExact: b.exact, Approximate: b.approximate()}
	if b.native != "" && (t == "T" || !b.exact) {
		r.Native = b.native + "($0)"
	}
	return r
}

// mathRows covers package math. The rest of it is translated from its source.
func mathRows() []Row {
	const (
		unary  = "func(float64) float64"
		binary = "func(float64, float64) float64"
	)
	rows := []Row{
		{Name: "Float32bits", Signature: "func(float32) uint32", Primitive: Bitcast},
		{Name: "Float32frombits", Signature: "func(uint32) float32", Primitive: Bitcast},
		{Name: "Float64bits", Signature: "func(float64) uint64", Primitive: Bitcast},
		{Name: "Float64frombits", Signature: "func(uint64) float64", Primitive: Bitcast},
		{Name: "Abs", Signature: unary, C: "fabs($0)", Single: "fabs($0)", SingleExact: true},
		{Name: "Pow", Signature: binary, Go: StandInPath + ".Pow", Approximate: true},
		{Name: "Max", Signature: binary, C: greater, Fast: "fmax($0, $1)", Single: greater, SingleExact: true},
		{Name: "Min", Signature: binary, C: lesser, Fast: "fmin($0, $1)", Single: lesser, SingleExact: true},
	}
	for _, b := range builtins {
		rows = append(rows, b.row("float64"))
	}
	return in("math", rows...)
}
