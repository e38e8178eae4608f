package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

const lateYield = "yield function called after range loop exit"

// runtimeWords holds Go's messages for the panics that go/ssa words in its own way, or that are linked in.
var runtimeWords = map[string]string{
	lateYield:                              "range function continued iteration after function for loop body returned false",
	"iterator call did not preserve panic": "range function recovered a loop body panic and did not resume panicking",
	"math/bits.divideError":                "integer divide by zero",
	"math/bits.overflowError":              "integer overflow",
}

func (l *Lowering) panicking(p *ssa.Panic) {
	defer l.stop()
	if call, ok := beforeInterface(p.X).(*ssa.Call); ok && panicOf(call) == p {
		l.panicFormatted(l.newPrintCall(call.Call.StaticCallee(), call, l.valuesOf(call.Call.Args)))
		return
	}
	x := p.X
	if c, ok := x.(*ssa.ChangeInterface); ok {
		x = c.X
	}
	switch x := x.(type) {
	case *ssa.MakeInterface:
		if c, ok := x.X.(*ssa.Const); ok && !p.Pos().IsValid() && c.Value != nil && c.Value.Kind() == constant.String {
			if words, ok := runtimeWords[constant.StringVal(c.Value)]; ok {
				if constant.StringVal(c.Value) == lateYield && !l.iterating(p.Parent()) {
					words = "range function continued iteration after whole loop exit"
				}
				l.fail("range over a function", words)
				return
			}
		}
		if t := l.typeOf(x.X); types.Identical(t, stringType) {
			parts, values := l.joined(x.X)
			l.checkSite(l.Bool(false), &ir.Site{What: "panic", Parts: parts}, values...)
		} else {
			l.panicWith(t, l.value(x.X))
		}
		return
	case *ssa.UnOp:
		if g, ok := x.X.(*ssa.Global); ok && runtimeWords[g.String()] != "" {
			l.fail("panic", runtimeWords[g.String()])
			return
		}
	}
	v := l.value(x)
	l.check(l.Not(l.isNil(v)), "panic", "panic called with nil argument")
	l.typeSwitch(l.typeOf(x), []val{v}, nil, func(t types.Type, operands []val) val {
		l.panicWith(t, l.unbox(operands[0], t))
		l.stop()
		return nil
	})
}

// iterating reports whether the current code runs within the call of the iterator to which a loop gave its body.
func (l *Lowering) iterating(body *ssa.Function) bool {
	for fr, at := range l.callers() {
		if fr.fn != body.Parent() {
			continue
		}
		if call, ok := at.(*ssa.Call); ok && len(call.Call.Args) == 1 {
			if yield, ok := call.Call.Args[0].(*ssa.MakeClosure); ok && yield.Fn == body {
				return true
			}
		}
	}
	return false
}

// joined returns a + b as two parts of a message, so that the sum needs no memory.
func (l *Lowering) joined(s ssa.Value) ([]format.Part, val) {
	if sum, ok := s.(*ssa.BinOp); ok && sum.Op == token.ADD {
		left, x := l.joined(sum.X)
		right, y := l.joined(sum.Y)
		return slices.Concat(left, right), slices.Concat(x, y)
	}
	return []format.Part{{Kind: format.String}}, l.value(s)
}

func (l *Lowering) panicWith(t types.Type, v val) {
	for _, name := range []string{"Error", "String"} {
		obj, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
		if m, ok := obj.(*types.Func); ok && m.Signature().Params().Len() == 0 && m.Signature().Results().Len() == 1 &&
			types.Identical(m.Signature().Results().At(0).Type(), stringType) {
			t, v = stringType, l.callMethod(t, m, []val{v})
			break
		}
	}
	if kind := l.partKind(t); kind != "" {
		l.checkSite(l.Bool(false), &ir.Site{What: "panic", Parts: []format.Part{{Kind: kind}}}, v...)
		return
	}
	l.check(l.Bool(false), "panic", "a value of type "+runtimeName(t))
}

// partKind returns how a message shows a t, or "" if it cannot.
func (l *Lowering) partKind(t types.Type) format.PartKind {
	single := l.layout(t).Align == 4
	switch {
	case is(t, types.IsBoolean):
		return format.Bool
	case is(t, types.IsString):
		return format.String
	case is(t, types.IsUnsigned):
		return format.Uint
	case is(t, types.IsInteger):
		return format.Int
	case is(t, types.IsFloat) && single:
		return format.Float32
	case is(t, types.IsFloat):
		return format.Float
	case is(t, types.IsComplex) && single:
		return format.Complex64
	case is(t, types.IsComplex):
		return format.Complex128
	}
	return ""
}

func (l *Lowering) printing(args []ssa.Value, operands []val, line bool) {
	site := &ir.Site{What: "print"}
	for i, a := range args {
		part := format.Part{Kind: l.partKind(l.typeOf(a))}
		if part.Kind == "" {
			l.refuse("print takes only numbers, bools and strings on a device; print the fields or elements", "prints a "+runtimeName(l.typeOf(a)))
			return
		}
		if line && i > 0 {
			part.Text = " "
		}
		site.Parts = append(site.Parts, part)
	}
	if line {
		site.Parts = append(site.Parts, format.Part{Text: "\n"})
	}
	l.Emit(ir.Value{Op: ir.Print, Aux: site, Args: slices.Concat(operands...)})
}
