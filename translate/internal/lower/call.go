package lower

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Limits on inlining.
const (
	MaxDepth = 1000                 // calls within calls
	MaxSize  = source.MaxOperations // values in a kernel, after the passes
	MaxWork  = 4_000_000            // values made on the way
)

var tooLarge = fmt.Sprintf("it has more than %d operations", MaxSize)

// A closure is a function, and the type arguments of its body if that is still generic.
type closure struct {
	fn       *ssa.Function
	typeArgs map[*types.TypeParam]types.Type
}

// evaluated returns what a call evaluates: the function or interface unless it is static, then the arguments.
func evaluated(c *ssa.CallCommon) []ssa.Value {
	switch c.Value.(type) {
	case *ssa.Builtin, *ssa.Function:
		return c.Args
	}
	return append([]ssa.Value{c.Value}, c.Args...)
}

func (l *Lowering) operands(c *ssa.CallCommon) []val { return l.valuesOf(evaluated(c)) }

func (l *Lowering) callCommon(c *ssa.CallCommon, operands []val, result types.Type) val {
	switch fn := c.Value.(type) {
	case *ssa.Builtin:
		return l.builtin(fn.Name(), c.Args, operands, result)
	case *ssa.Function:
		return l.call(l.instance(fn), operands, nil, false)
	}
	l.checkNotNil(operands[0])
	if c.IsInvoke() {
		return l.invoke(l.typeOf(c.Value), c.Method, operands, result)
	}
	return l.callValue(l.typeOf(c.Value), operands, result)
}

func (l *Lowering) call(c closure, args, bindings []val, dynamic bool) val {
	if v, ok := l.mapped(c, args); ok {
		return v
	}
	result := substitute(c.fn.Signature.Results(), c.typeArgs)
	if c.fn.Pkg != nil {
		c.fn.Pkg.Build()
	}
	if why, does := l.obstacle(c.fn); why != "" {
		l.refuse(why, does)
		return l.unknown(result)
	}
	if v, ok := l.evaluate(c, args); ok {
		return v
	}
	if l.NumValues() < l.budget && !l.awaitsText(c.fn, args) || l.NumValues() < l.budget+tuning.InlinedSize && l.catcher() != nil {
		return l.enter(c, args, bindings, dynamic)
	}
	n := len(args)
	return l.postpone(&pending{frame: l.frame, results: l.shape(result), callee: c.fn, lower: func(_ *ir.Object, all []val) val {
		if v, ok := l.evaluate(c, all[:n]); ok {
			return v
		}
		return l.enter(c, all[:n], all[n:], dynamic)
	}}, append(args[:n:n], bindings...))
}

// obstacle says why fn cannot be called here, if it cannot.
func (l *Lowering) obstacle(fn *ssa.Function) (why, does string) {
	name := displayName(fn)
	if len(fn.Blocks) == 0 {
		reason := "has no Go body"
		if f, ok := fn.Object().(*types.Func); ok && l.config.Opaque(f.Origin()) != "" {
			reason = l.config.Opaque(f.Origin())
		}
		return fmt.Sprintf("%s %s, so it cannot run on a device; call it on the host, and pass the result in", name, reason), "calls " + name
	}
	if l.frame.depth >= MaxDepth {
		return fmt.Sprintf("calls nest more than %d deep; use a loop", MaxDepth), "calls " + name
	}
	return "", ""
}

// unknown stands for the result of something refused. It folds no branch, so later refusals are found too.
func (l *Lowering) unknown(t types.Type) val { return l.unknownOf(l.shape(t)) }

func (l *Lowering) unknownOf(scalars []ir.Type) (v val) {
	for _, s := range scalars {
		v = append(v, l.Emit(ir.Value{Op: ir.Unknown, Type: s, Int: int64(l.NumValues())}))
	}
	return v
}
