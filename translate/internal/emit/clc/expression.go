package clc

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/emit/quirk"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

var ctypes = map[ir.Type]string{
	ir.Bool: "bool", ir.I8: "char", ir.I16: "short", ir.I32: "int", ir.I64: "long", ir.U8: "uchar", ir.U16: "ushort",
	ir.U32: "uint", ir.U64: "ulong", ir.F32: "float", ir.F64: "f64", ir.Ref: "uint", ir.Ptr: "ulong",
}

func (p *printer) ctype(t ir.Type) string {
	if t == ir.F64 {
		p.need(format.Float64)
		p.use("f64", float64Code)
	}
	return ctypes[t]
}

// storedType is the type in memory and in parameters, where OpenCL has no bool.
func (p *printer) storedType(t ir.Type) string {
	if t == ir.Bool {
		return "uchar"
	}
	return p.ctype(t)
}

// expression returns v's variable, or its computation.
func (p *printer) expression(v *ir.Value) string {
	if v.Op.IsLeaf() || p.inlined[v] {
		return p.compute(v)
	}
	return p.name(v)
}

var simple = regexp.MustCompile(`^[\w.]+$`)

func parenthesised(text string) string {
	if simple.MatchString(text) {
		return text
	}
	return "(" + text + ")"
}

// operand is expression, in parentheses if an operator could split it.
func (p *printer) operand(v *ir.Value) string { return parenthesised(p.expression(v)) }

func (p *printer) operands(values []*ir.Value) (list []string) {
	for _, v := range values {
		list = append(list, p.operand(v))
	}
	return list
}

func (p *printer) literal(v *ir.Value) string {
	t, n := v.Type, v.Int
	switch {
	case t == ir.Bool:
		return strconv.FormatBool(n != 0)
	case t.IsFloat():
		return p.floatLiteral(v)
	case t == ir.I64 && n == math.MinInt64:
		return "LONG_MIN"
	case t == ir.I32 && n == math.MinInt32:
		return "INT_MIN"
	case t == ir.I64:
		return fmt.Sprint(n, "L")
	case t == ir.U64 || t == ir.Ptr:
		return fmt.Sprint(uint64(n), "UL")
	case t == ir.U32:
		return fmt.Sprint(n, "U")
	case t.Size() < 4:
		return fmt.Sprintf("(%s)%d", p.ctype(t), n) // so that an overloaded function sees the type
	}
	return fmt.Sprint(n)
}

func (p *printer) floatLiteral(v *ir.Value) string {
	x, name := v.Float(), p.ctype(v.Type)
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return fmt.Sprintf("as_%s(%s)", name, p.literal(&ir.Value{Type: v.Type.Unsigned(), Int: v.Int}))
	}
	text := strconv.FormatFloat(x, 'g', -1, int(v.Type.Bits()))
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	if v.Type == ir.F32 {
		return text + "f"
	}
	return "F64(" + text + ")"
}

var operators = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.Rem: "%", ir.And: "&", ir.Or: "|", ir.Xor: "^",
	ir.Shl: "<<", ir.Shr: ">>", ir.Eq: "==", ir.Ne: "!=", ir.Lt: "<", ir.Le: "<=",
}

func (p *printer) compute(v *ir.Value) string {
	if text := p.optional(v); text != "" {
		return text
	}
	switch v.Op {
	case ir.Const:
		return p.literal(v)
	case ir.Static:
		return strconv.Itoa(p.number(v.Obj))
	case ir.Input:
		return p.input(v)
	case ir.Computed:
		return p.computed(int(v.Int), v.Type)
	case ir.GlobalID, ir.LocalID, ir.GroupID:
		return p.place(v.Op, v.Int)
	case ir.Load, ir.LoadHeader:
		return p.load(v)
	case ir.Atomic:
		return p.atomic(v)
	case ir.Address:
		return p.address(v)
	case ir.Claim:
		return p.claimMemory(v)
	case ir.Faulted:
		return "atomic_add((volatile global uint*)" + p.faultRecord() + ", 0) != 0"
	case ir.StackTop:
		return p.stackTop()
	case ir.Param:
		return fmt.Sprint("param", v.Int)
	case ir.Result:
		return resultName(v.Args[0], v.Int)
	case ir.Convert:
		return p.conversion(v.Type, v.Args[0])
	case ir.Builtin:
		return p.builtin(v)
	case ir.Select:
		return expand("$0 ? $1 : $2", p.operand(v.Args[0]), p.choice(v, v.Args[1], p.operand), p.choice(v, v.Args[2], p.operand))
	default:
	}
	args := p.operands(v.Args)
	switch v.Op {
	case ir.Bitcast:
		return fmt.Sprintf("as_%s(%s)", p.ctype(v.Type), p.expression(v.Args[0]))
	case ir.Elem:
		return fmt.Sprintf("(long)((ulong)%s + (ulong)%s * %d)", args[0], args[1], v.Int)
	case ir.Pack:
		return fmt.Sprintf("(ulong)%s << %d | (ulong)%s", args[0], format.OffsetBits, args[1])
	case ir.RefOf:
		return fmt.Sprintf("(uint)(%s >> %d)", args[0], format.OffsetBits)
	case ir.OffsetOf:
		return fmt.Sprintf("(long)(%s & %#xUL)", args[0], 1<<format.OffsetBits-1)
	case ir.Only:
		return args[0]
	case ir.Lane:
		return p.lane(v)
	default:
	}
	switch {
	case v.Op.IsCompare() || v.Type == ir.Bool && v.Op != ir.Not:
		for i, a := range v.Args {
			if operand := (quirk.Operand{Of: v, Value: a}); p.hidden[operand] {
				args[i] = p.opaque(v, a)
			} else if p.clamps[operand] {
				args[i] = p.compared(v, a)
			}
		}
		return args[0] + " " + operators[v.Op] + " " + args[1]
	case v.Type == ir.Bool:
		return "!" + args[0]
	case v.Type.IsFloat():
		return p.floatArithmetic(v.Op, v.Type, args...)
	}
	return p.integerArithmetic(v, args)
}

func (p *printer) builtin(v *ir.Value) string {
	f, _ := v.Aux.(*ir.Function)
	if f.Helper.Name != "" {
		p.use(f.Helper.Name, f.Helper.Code)
	}
	return fmt.Sprintf("(%s)(%s)", p.ctype(v.Type), expand(f.C, p.builtinOperands(v)...))
}

func (p *printer) builtinOperands(v *ir.Value) (args []string) {
	f, _ := v.Aux.(*ir.Function)
	for _, a := range v.Args {
		text := p.operand(a)
		if a.Type.IsFloat() && quirk.CallsLibrary(f.C) {
			text = p.unknown(a.Type, text)
		}
		args = append(args, text)
	}
	return args
}

func (p *printer) conversion(to ir.Type, x *ir.Value) string {
	if x.Type.IsFloat() && to.IsInt() {
		// Out of range, a cast is undefined in C, and Go only leaves the result open.
		return fmt.Sprintf("convert_%s_sat(%s)", p.ctype(to), p.unknown(x.Type, p.expression(x)))
	}
	if to.IsInt() && to.Size() < 4 && p.inlined[x] && x.Op == ir.Convert && x.Type == ir.I32 && x.Args[0].Type == ir.F32 {
		return p.cast(to, p.include(quirk.LowBits)+"("+p.expression(x.Args[0])+")")
	}
	if to.IsInt() && to.Size() < 4 && x.Type.Size() == 8 {
		return p.include(quirk.NarrowWide(p.ctype(to))) + "(" + p.expression(x) + ")"
	}
	return p.cast(to, p.operand(x))
}

// floatArithmetic returns an operation on floats. The operands of one on float32s are in parentheses.
func (p *printer) floatArithmetic(op ir.Op, t ir.Type, args ...string) string {
	template := "$0 " + operators[op] + " $1"
	switch op {
	case ir.Neg:
		template = "-$0"
	case ir.Min, ir.Max:
		return p.extreme(op, t) + expand("($0, $1)", args...)
	default:
	}
	if t == ir.F64 {
		return p.macro("d_"+op.String(), template, args...)
	}
	return expand(template, args...)
}

// extreme returns the function for Go's min or max of floats.
func (p *printer) extreme(op ir.Op, t ir.Type) string {
	name, beats, merge, native := "d_"+op.String(), "<", "|", ""
	if op == ir.Max {
		beats, merge = ">", "&"
	}
	if t == ir.F32 {
		name = "go_" + op.String() + "_float"
		native = "#ifdef GO_NAN_EXTREMES\n\tasm(\"" + op.String() + `.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
	return a;
#endif
`
	}
	return p.use(name, expand(`// Go gives NaN if either is NaN, and orders -0 below +0. OpenCL does neither.
$0 $1($0 a, $0 b)
{
`+native+`	return a == b ? as_$0(as_$4(a) $3 as_$4(b)) : a $2 b || !(a <= INFINITY) ? a : b;
}
`, p.ctype(t), name, beats, merge, ctypes[t.Unsigned()]))
}

// integerArithmetic works in an unsigned type of at least 32 bits wherever C's would overflow, or promote to int.
func (p *printer) integerArithmetic(v *ir.Value, args []string) string {
	t, wide, op := p.ctype(v.Type), "uint", operators[v.Op]
	if v.Type.Size() == 8 {
		wide = "ulong"
	}
	cut := func(text string) string {
		if v.Type.Size() < 4 {
			return p.cast(v.Type, "("+text+")")
		}
		return text
	}
	wrap := func(text string) string {
		if t == wide {
			return expand(text, append(args, "")...)
		}
		return p.cast(v.Type, "("+expand(text, append(args, "("+wide+")")...)+")")
	}
	if p.rotations[v] {
		args[1] = p.include(quirk.UnknownCount(p.launch())) + "(" + p.expression(v.Args[1]) + ")"
	}
	helper := func(name, code string, countType string) string {
		name = "go_" + name + "_" + t
		bits := fmt.Sprint(v.Type.Bits())
		if v.Type == ir.I16 && v.Op == ir.Div {
			return p.cast(v.Type, expand("((int)$0 / $1)", args...)) // in 32 bits, it cannot overflow
		}
		return p.use(name, expand(code, t, name, wide, bits, countType)) + expand("($0, $1)", args...)
	}
	switch {
	case v.Op == ir.Not:
		return cut("~" + args[0])
	case quirk.UnfoldsRemainder(v):
		return p.include(quirk.Opaque(t)) + expand("($0 % $1)", args...)
	case v.Op == ir.Neg:
		return wrap("-$1$0")
	case (v.Op == ir.Min || v.Op == ir.Max) && v.Type.Size() < 4:
		return expand("($0)$1($2, $3)", t, p.include(quirk.NarrowExtreme(v.Op.String())), args[0], args[1])
	case v.Op == ir.Min || v.Op == ir.Max:
		return fmt.Sprintf("%s((%s)%s, (%[2]s)%[4]s)", v.Op, t, args[0], args[1])
	case v.Op == ir.Shl && v.NoWrap:
		return wrap("$2$0 << $1")
	case v.Op == ir.Shl:
		return helper("shl", shiftNote+"$0 $1($0 x, $4 n) { return n < $3 ? ($0)(($2)x << n) : 0; }\n", "ulong")
	case v.Op == ir.Shr && !v.NoWrap && v.Type.IsSigned():
		return helper("shr", shiftNote+"$0 $1($0 x, $4 n) { return x >> (n < $3 ? n : $3 - 1); }\n", "ulong")
	case v.Op == ir.Shr && !v.NoWrap:
		return helper("shr", shiftNote+"$0 $1($0 x, $4 n) { return n < $3 ? x >> n : 0; }\n", "ulong")
	case v.Op == ir.Div && !v.NoWrap && v.Type.IsSigned():
		return helper("div", divisionNote+"$0 $1($0 x, $4 y) { return y == -1 ? ($0)-($2)x : x / y; }\n", t)
	case v.Op == ir.Rem && !v.NoWrap && v.Type.IsSigned():
		return helper("rem", divisionNote+"$0 $1($0 x, $4 y) { return y == -1 ? 0 : x % y; }\n", t)
	case v.Op <= ir.Mul && (!v.NoWrap || !v.Type.IsSigned()):
		return wrap("$2$0 " + op + " $2$1")
	}
	return cut(args[0] + " " + op + " " + args[1])
}

const (
	shiftNote    = "// Go shifts every bit out when the count reaches the width; OpenCL masks the count.\n"
	divisionNote = "// The least integer divided by -1 wraps in Go, and is undefined in C.\n"
)
