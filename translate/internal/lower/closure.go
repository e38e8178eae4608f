package lower

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A function value points to an object that stands for one function: a tag, or a struct of what it captures.

func (l *Lowering) funcTag(fn *ssa.Function) *ir.Object {
	c := l.instance(fn)
	o := l.funcTags[fn]
	if o == nil || c.typeArgs != nil {
		o = l.NewObject(ir.Object{Space: ir.Tag, Name: fn.Name()})
		l.funcTags[fn], l.closures[o] = o, c
	}
	return o
}

func (c closure) captured() *types.Struct {
	var fields []*types.Var
	for i, v := range c.fn.FreeVars {
		fields = append(fields, types.NewField(token.NoPos, nil, fmt.Sprint("V", i), substitute(v.Type(), c.typeArgs), false))
	}
	return types.NewStruct(fields, nil)
}

func (l *Lowering) makeClosure(m *ssa.MakeClosure) val {
	fn, _ := m.Fn.(*ssa.Function)
	c := closure{fn, l.frame.typeArgs}
	t := c.captured()
	p := l.reserve(t, l.Int(1), "closure")
	l.closures[p[0].Obj] = c
	for i, at := range l.layout(t).Fields {
		l.store(l.field(p, at), t.Field(i).Type(), l.value(m.Bindings[i]))
	}
	return p
}

// only returns p, in code that runs only if it points into an object that passes the test.
func (l *Lowering) only(p val, test func(*ir.Object) bool) val {
	return val{l.Emit(ir.Value{Op: ir.Only, Type: ir.Ref, Args: val{p[0]}, Aux: &ir.Filter{Accepts: test}}), p[1]}
}

func (l *Lowering) callValue(t types.Type, operands []val, result types.Type) val {
	accepts := func(o *ir.Object) bool {
		c, ok := l.closures[o]
		return ok && types.IdenticalIgnoreTags(substitute(c.fn.Signature, c.typeArgs), t.Underlying())
	}
	return l.dispatch(operands, l.shape(result), accepts, func(target *ir.Object, operands []val) val {
		c := l.closures[target]
		p, captured := l.only(operands[0], func(o *ir.Object) bool { return o == target }), c.captured()
		var bindings []val
		for i, at := range l.layout(captured).Fields {
			bindings = append(bindings, l.part(l.field(p, at), captured.Field(i).Type()))
		}
		return l.inCase(target, func() val { return l.call(c, operands[1:], bindings, true) })
	})
}
