package lower

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/verbs"
)

// Package fmt walks an operand by reflection, and this file does that at generation. The numbers and strings that it
// finds go to fmt's own code, so the text is Go's.

// Operands hold interfaces, and those hold more, to this depth.
const maxPrintedInterfaces = 4

// The verbs that a string takes, and that call a method Error or String.
const textVerbs = "vsqxX"

// A style is how one operand is printed. It holds no IR value.
type style struct {
	verbs.Piece
	fmt   *ssa.Package
	wraps bool // %w is allowed

	goSyntax, names bool // %#v and %+v
	noMethods       bool // within an unexported field or a complaint

	outer      []types.Type // the values that this one lies in, up to the nearest interface
	interfaces int
}

func (c *printCall) style(piece verbs.Piece) style {
	s := style{Piece: piece, fmt: c.fmt, wraps: c.name == "Errorf"}
	if piece.Verb == 'v' || piece.Verb == 'w' {
		s.goSyntax, s.names = piece.Has('#'), piece.Has('+')
		s.Flags = strings.NewReplacer("#", "", "+", "").Replace(s.Flags)
	}
	return s
}

// verbsOf returns the verbs that a number, bool or string takes.
func verbsOf(t types.Type) string {
	switch {
	case is(t, types.IsBoolean):
		return "vt"
	case is(t, types.IsInteger):
		return "vdboOxXcqU"
	case is(t, types.IsNumeric):
		return "vbgGxXfFeE"
	case is(t, types.IsString):
		return textVerbs
	}
	return ""
}

// method returns the method by which a t prints itself, or nil.
func (s style) method(t types.Type) *types.Func {
	candidates := []types.Type{s.named("Formatter")}
	switch {
	case s.noMethods || s.Verb == 'w' && (!s.wraps || !types.AssignableTo(t, errorType)):
		return nil
	case s.goSyntax:
		candidates = append(candidates, s.named("GoStringer"))
	case strings.ContainsRune(textVerbs+"w", s.Verb):
		candidates = append(candidates, errorType, s.named("Stringer"))
	}
	for _, c := range candidates {
		if iface := c.Underlying().(*types.Interface); types.Implements(t, iface) {
			return iface.Method(0)
		}
	}
	return nil
}

// operandText returns the text of a piece's operand. It may be memory that the operand or its method gave.
func (l *Lowering) operandText(c *printCall, piece verbs.Piece) val {
	o, s := c.operands[piece.Operand], c.style(piece)
	numbers := slices.Concat(l.number(c, piece.Width), l.number(c, piece.Precision))
	l.checkSpliced(c, piece, numbers[0], numbers[1])
	return l.choose(l.isNil(o.val), func() val {
		switch {
		case s.Verb != 'v' && s.Verb != 'T' && s.Verb != verbs.Extra:
			return l.literal("%!" + string(s.Verb) + "(<nil>)")
		case s.Plain():
			return l.literal("<nil>")
		}
		p := l.newPrinter(s, numbers)
		p.call("padString", l.literal("<nil>"))
		return p.text()
	}, func() val {
		return l.typeSwitch(interfaceOf(o.static), []val{o.val, numbers}, l.shape(stringType), func(t types.Type, operands []val) val {
			return l.valueText(s, t, l.unbox(operands[0], t), operands[1])
		})
	})
}

func interfaceOf(t types.Type) types.Type {
	if types.IsInterface(t) {
		return t
	}
	return anyType
}

// number returns a width or a precision.
func (l *Lowering) number(c *printCall, n verbs.Number) val {
	if !n.Starred {
		return val{l.Int(int64(n.Value))}
	}
	o := c.operands[n.Value]
	if !types.Identical(o.static, types.Typ[types.Int]) {
		l.refuse("fmt takes only an int for a * on a device; convert it in the call", "calls fmt."+c.name)
		return l.unknown(types.Typ[types.Int])
	}
	return l.unbox(o.val, o.static)
}

func (l *Lowering) valueText(s style, t types.Type, v, numbers val) val {
	l.reached.Printed[t] = true
	if isReflectValue(t) && s.Verb != 'T' { // fmt prints what such an operand holds, and does not call its String method
		l.refuse("fmt cannot print a reflect.Value on a device; print the value that it came from", fmt.Sprintf("prints it with %%%c", s.Verb))
		return l.unknown(stringType)
	}
	if m := s.method(t); s.Plain() && !s.goSyntax && strings.ContainsRune("vsw", s.Verb) {
		if m != nil && m.Name() != "Format" {
			return l.unlessNil(t, m, v, func() val { return l.literal("<nil>") }, func() val { return l.callMethod(t, m, []val{v}) })
		} else if m == nil && s.Verb != 'w' && is(t, types.IsString) {
			return v
		}
	}
	p := l.newPrinter(s, numbers)
	switch s.Verb {
	case 'T':
		p.call("fmtS", l.literal(p.l.typeName(t)))
	case 'p':
		p.refuse("an address")
	case verbs.Extra:
		p.write(p.l.typeName(t) + "=")
		p.Verb = 'v'
		fallthrough
	default:
		p.value(t, v)
	}
	return p.text()
}

// unlessNil lowers a call of a method that prints v. Fmt shows a nil pointer as such if its method panics.
func (l *Lowering) unlessNil(t types.Type, m *types.Func, v val, null, call func() val) val {
	if _, pointer := t.Underlying().(*types.Pointer); !pointer || !followsReceiver(l.config.Func.Prog.LookupMethod(t, m.Pkg(), m.Name())) {
		return call()
	}
	return l.choose(l.isNil(v), null, call)
}

// followsReceiver reports whether a method follows its receiver before it has any effect.
func followsReceiver(fn *ssa.Function) bool {
	if pkg := declaring(fn); pkg != nil {
		pkg.Build()
	}
	if len(fn.Blocks) == 0 {
		return false
	}
	for _, instr := range fn.Blocks[0].Instrs {
		switch instr := instr.(type) {
		case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.UnOp:
			if *instr.Operands(nil)[0] == fn.Params[0] {
				return true
			}
		case *ssa.Call:
			return instr.Call.Value.Name() == "ssa:wrapnilchk"
		case *ssa.Store:
			if !isFresh(instr.Addr) {
				return false
			}
		}
	}
	return false
}

// A printer is fmt's formatter of numbers and strings, its buffer, and the style in which it prints.
type printer struct {
	style
	l                 *Lowering
	formatter, buffer val
}

func (l *Lowering) newPrinter(s style, numbers val) printer {
	p := printer{s, l, l.zeroed(s.named("fmt"), l.Int(1), "formatter"), l.zeroed(s.named("buffer"), l.Int(1), "buffer")}
	p.call("init", p.buffer)
	for _, flag := range []struct {
		name string
		on   bool
	}{
		{"minus", s.Has('-')}, {"plus", s.Has('+')}, {"sharp", s.Has('#')}, {"space", s.Has(' ')}, {"zero", s.Has('0')},
		{"sharpV", s.goSyntax}, {"plusV", s.names}, {"widPresent", s.Width.Present}, {"precPresent", s.Precision.Present},
	} {
		p.set(flag.name, l.Bool(flag.on))
	}
	width, precision := numbers[0], numbers[1]
	outside := func(n *ir.Value, least int64) *ir.Value {
		return l.Binary(ir.Or, l.Binary(ir.Lt, n, l.Int(least)), l.Binary(ir.Lt, l.Int(verbs.Largest), n))
	}
	badWidth, badPrecision := outside(width, -verbs.Largest), outside(precision, 0)
	l.when(badWidth, func() { p.write("%!(BADWIDTH)"); p.set("widPresent", l.Bool(false)) })
	l.when(badPrecision, func() { p.write("%!(BADPREC)"); p.set("precPresent", l.Bool(false)) })
	width = l.Select(badWidth, l.Int(0), width)
	l.when(l.Binary(ir.Lt, width, l.Int(0)), func() { p.set("minus", l.Bool(true)); p.set("zero", l.Bool(false)) })
	p.set("wid", l.Binary(ir.Max, width, l.Op(ir.Neg, ir.I64, width)))
	p.set("prec", l.Select(badPrecision, l.Int(0), precision))
	return p
}

func (s style) named(name string) types.Type { return s.fmt.Type(name).Type() }

// field returns the address and the type of a field of one of fmt's own types.
func (p printer) field(at val, typeName, name string) (val, types.Type) {
	t := p.named(typeName)
	_, indexes, _ := types.LookupFieldOrMethod(t, true, p.fmt.Pkg, name)
	if indexes == nil {
		panic("this version of package fmt has no field " + name)
	}
	for _, i := range indexes {
		at, t = p.l.field(at, p.l.layout(t).Fields[i]), t.Underlying().(*types.Struct).Field(i).Type()
	}
	return at, t
}

func (p printer) set(name string, x *ir.Value) {
	at, t := p.field(p.formatter, "fmt", name)
	p.l.store(at, t, val{x})
}

func (p printer) text() val { return p.l.load(p.buffer, p.named("buffer"))[:3:3] }

func (p printer) callOn(typeName, method string, args ...val) {
	p.l.call(closure{fn: p.fmt.Prog.LookupMethod(types.NewPointer(p.named(typeName)), p.fmt.Pkg, method)}, args, nil, false)
}

// call calls a method of the formatter.
func (p printer) call(method string, args ...val) {
	p.callOn("fmt", method, append([]val{p.formatter}, args...)...)
}

func (p printer) write(text string) { p.callOn("buffer", "writeString", p.buffer, p.l.literal(text)) }

func (p printer) refuse(what string) {
	p.l.refuse("fmt cannot print "+what+" on a device as Go does; print its parts, or give the operand's type a String method",
		fmt.Sprintf("prints it with %%%c", p.Verb))
}

// in returns the printer for the parts of a t.
func (p printer) in(t types.Type) printer {
	p.outer = append(slices.Clip(p.outer), t)
	return p
}

func (p printer) value(t types.Type, v val) {
	l := p.l
	l.reached.Printed[t] = true
	if types.IsInterface(t) {
		p.dynamic(t, v)
		return
	}
	if m := p.method(t); m != nil {
		l.unlessNil(t, m, v, func() val { p.write("<nil>"); return nil }, func() val { p.byMethod(t, m, v); return nil })
		return
	}
	if p.Verb == 'w' && !types.Identical(t, types.NewSlice(byteType)) && !p.wrapped(t) {
		p.complain(t, v)
		return
	}
	if slices.ContainsFunc(p.outer, func(u types.Type) bool { return types.Identical(t, u) }) {
		p.refuse("a " + runtimeName(t) + ", which holds more of its own type,")
		return
	}
	if l.layout(t).Items {
		p.refuse("a kernel.Item")
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		p.fields(t, u, v)
	case *types.Slice, *types.Array:
		p.elements(t, v)
	case *types.Pointer:
		p.pointer(t, v)
	default:
		if verbsOf(t) == "" {
			p.refuse("a " + runtimeName(t))
		} else if strings.ContainsRune(verbsOf(t), p.Verb) {
			p.basic(t, v)
		} else {
			p.complain(t, v)
		}
	}
}

// wrapped refuses %#w of an error, the one case in which %w reaches a value's parts.
func (p printer) wrapped(t types.Type) bool {
	if !p.wraps || !types.AssignableTo(t, errorType) {
		return false
	}
	p.refuse("an error's fields")
	return true
}

func (p printer) byMethod(t types.Type, m *types.Func, v val) {
	l := p.l
	if p.Verb == 'w' {
		p.Verb = 'v'
	}
	switch m.Name() {
	case "Format":
		state := l.zeroed(p.named("pp"), l.Int(1), "state")
		flags, formatter := p.field(state, "pp", "fmt")
		l.copyOne(flags, p.formatter, formatter)
		l.callMethod(t, m, []val{v, l.makeInterface(types.NewPointer(p.named("pp")), state), {l.Const(ir.I32, int64(p.Verb))}})
		p.callOn("buffer", "write", p.buffer, l.load(p.field(state, "pp", "buf")))
	case "GoString":
		p.call("fmtS", l.callMethod(t, m, []val{v}))
	default:
		p.basic(stringType, l.callMethod(t, m, []val{v}))
	}
}

// complain prints a value that its verb does not fit.
func (p printer) complain(t types.Type, v val) {
	p.write("%!" + string(p.Verb) + "(" + p.l.typeName(t) + "=")
	p.Verb, p.noMethods, p.outer = 'v', true, nil
	p.value(t, v)
	p.write(")")
}

func (p printer) basic(t types.Type, v val) {
	l := p.l
	digits := l.literal("0123456789abcdefx")
	if p.Verb == 'X' {
		digits = l.literal("0123456789ABCDEFX")
	}
	switch {
	case is(t, types.IsBoolean):
		p.call("fmtBoolean", v)
	case is(t, types.IsInteger):
		p.integer(val{l.Convert(ir.U64, v[0])}, v[0].Type.IsSigned(), digits)
	case is(t, types.IsFloat):
		p.float(v[0])
	case is(t, types.IsComplex):
		p.write("(")
		p.float(v[0])
		p.set("plus", l.Bool(true))
		p.float(v[1])
		p.set("plus", l.Bool(p.Has('+')))
		p.write("i)")
	case p.Verb == 'x' || p.Verb == 'X':
		p.call("fmtSx", v, digits)
	case p.Verb == 'q' || p.goSyntax:
		p.call("fmtQ", v)
	default:
		p.call("fmtS", v)
	}
}

func (p printer) integer(u val, signed bool, digits val) {
	l := p.l
	if method := map[rune]string{'c': "fmtC", 'q': "fmtQc", 'U': "fmtUnicode"}[p.Verb]; method != "" {
		p.call(method, u)
		return
	}
	base := map[rune]int64{'v': 10, 'd': 10, 'b': 2, 'o': 8, 'O': 8, 'x': 16, 'X': 16}[p.Verb]
	if p.goSyntax && !signed {
		base = 16
		p.set("sharp", l.Bool(true))
		defer p.set("sharp", l.Bool(false))
	}
	p.call("fmtInteger", u, val{l.Int(base)}, val{l.Bool(signed)}, val{l.Const(ir.I32, int64(p.Verb))}, digits)
}

func (p printer) float(x *ir.Value) {
	l, verb, precision := p.l, p.Verb, int64(-1)
	switch verb {
	case 'v':
		verb = 'g'
	case 'F':
		verb, precision = 'f', 6
	case 'f', 'e', 'E':
		precision = 6
	}
	p.call("fmtFloat", val{l.Convert(ir.F64, x)}, val{l.Int(x.Type.Bits())}, val{l.Const(ir.I32, int64(verb))}, val{l.Int(precision)})
}
