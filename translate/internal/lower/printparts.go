package lower

import (
	"go/types"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A printer walks the operands that have parts: structs, slices, arrays, pointers and interfaces.

// brackets returns what opens, parts and closes the fields or elements of a t.
func (p printer) brackets(t types.Type, plain string) (open, between, shut string) {
	switch {
	case !p.goSyntax:
		return plain[:1], " ", plain[1:]
	case p.outer == nil && types.Identical(t, types.NewSlice(byteType)):
		return "[]byte{", ", ", "}"
	}
	return p.l.typeName(t) + "{", ", ", "}"
}

func (p printer) fields(t types.Type, s *types.Struct, v val) {
	before, between, shut := p.brackets(t, "{}")
	if s.NumFields() == 0 {
		shut = before + shut
	}
	for i := range s.NumFields() {
		f, inner := s.Field(i), p.in(t)
		if p.names || p.goSyntax {
			before += f.Name() + ":"
		}
		p.write(before)
		// What an unexported field holds cannot be put in an interface, but for an embedded struct's exported fields.
		_, isStruct := f.Type().Underlying().(*types.Struct)
		if !f.Exported() && f.Embedded() && isStruct {
			inner.fields(f.Type(), f.Type().Underlying().(*types.Struct), p.l.fieldOf(v, t, i))
		} else {
			inner.noMethods = p.noMethods || !f.Exported()
			inner.value(f.Type(), p.l.fieldOf(v, t, i))
		}
		before = between
	}
	p.write(shut)
}

func (p printer) elements(t types.Type, v val) {
	l, e := p.l, element(t)
	if a, ok := t.Underlying().(*types.Array); ok {
		at := l.reserve(t, l.Int(1), "array")
		l.store(at, t, v)
		v = append(at, l.Int(a.Len()))
	}
	if types.Identical(e.Underlying(), byteType) && strings.ContainsRune(textVerbs[1:], p.Verb) {
		p.basic(stringType, v[:3])
		return
	}
	open, between, shut := p.brackets(t, "[]")
	l.choose(l.Binary(ir.And, l.Bool(p.goSyntax), l.isNil(v)), func() val {
		p.write(strings.TrimSuffix(open, "{") + "(nil)")
		return nil
	}, func() val {
		p.write(open)
		l.repeat(v[2], func(i *ir.Value) {
			l.when(l.Binary(ir.Ne, i, l.Int(0)), func() { p.write(between) })
			p.in(t).value(e, l.part(l.elem(v, i, e), e))
		})
		p.write(shut)
		return nil
	})
}

// pointer prints what an operand points to. Any other pointer would show as its address, unless it is nil.
func (p printer) pointer(t types.Type, v val) {
	l := p.l
	l.choose(l.isNil(v), func() val {
		switch {
		case p.goSyntax:
			p.write("(" + p.l.typeName(t) + ")(nil)")
		case p.Verb == 'v':
			p.call("padString", l.literal("<nil>"))
		case strings.ContainsRune("bodxX", p.Verb):
			p.basic(types.Typ[types.Uintptr], val{l.Const(ir.U64, 0)})
		default:
			p.complain(t, l.blank(t))
		}
		return nil
	}, func() val {
		switch element(t).Underlying().(type) {
		case *types.Struct, *types.Array, *types.Slice:
			if p.outer == nil {
				p.write("&")
				p.in(t).value(element(t), l.part(v, element(t)))
				return nil
			}
		}
		p.refuse("the address in a " + runtimeName(t))
		return nil
	})
}

// dynamic prints an interface that lies in an operand.
func (p printer) dynamic(t types.Type, v val) {
	l, s := p.l, p.style
	s.outer = []types.Type{t}
	if s.interfaces++; s.interfaces > maxPrintedInterfaces {
		p.refuse("interfaces that hold interfaces")
		return
	}
	l.choose(l.isNil(v), func() val {
		if p.goSyntax {
			p.write(p.l.typeName(t) + "(nil)")
		} else {
			p.write("<nil>")
		}
		return nil
	}, func() val {
		return l.typeSwitch(t, []val{v, p.formatter, p.buffer}, nil, func(t types.Type, operands []val) val {
			printer{s, l, operands[1], operands[2]}.value(t, l.unbox(operands[0], t))
			return nil
		})
	})
}
