package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

func (l *Lowering) builtin(name string, args []ssa.Value, v []val, result types.Type) val {
	var t types.Type = types.Typ[types.Invalid]
	if len(args) > 0 {
		t = l.typeOf(args[0])
	}
	if name != "print" && name != "println" {
		switch u := t.Underlying().(type) {
		case *types.Map:
			if name == "len" || name == "delete" || name == "clear" {
				return l.mapBuiltin(name, u, v)
			}
		case *types.Chan:
			if operation := channelBuiltins[name]; operation != "" {
				return l.onChannel(operation, args[0], "uses a channel", result, v...)
			}
		}
	}
	switch name {
	case "len", "cap":
		if name == "cap" && isSlice(t) {
			l.noteCap(v[0])
		}
		return val{l.length(t, v[0], name == "cap")}
	case "min", "max":
		return l.extreme(name == "min", t, v)
	case "real":
		return v[0][:1]
	case "imag":
		return v[0][1:]
	case "complex":
		return val{v[0][0], v[1][0]}
	case "append":
		l.noteAppend(args[0], v[0])
		return l.appendTo(v[0], v[1], element(t))
	case "copy":
		n := l.Binary(ir.Min, v[0][2], v[1][2])
		l.move(v[0], v[1], element(t), n)
		return val{n}
	case "clear":
		l.clear(v[0], element(t), v[0][2])
		return nil
	case "print", "println":
		l.printing(args, v, name == "println")
		return nil
	case "Sizeof":
		return val{l.Const(ir.U64, l.layout(t).Size)}
	case "Alignof":
		return val{l.Const(ir.U64, l.layout(t).Align)}
	case "ssa:deferstack":
		return l.deferStack()
	case "ssa:wrapnilchk":
		l.checkReceiver(v[0], args[1], args[2])
		return v[0]
	case "recover":
		return l.recover()
	}
	return l.unsafeBuiltin(name, args, v, result)
}

func (l *Lowering) length(t types.Type, v val, capacity bool) *ir.Value {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	if a, ok := t.Underlying().(*types.Array); ok {
		return l.Int(a.Len())
	}
	if capacity {
		return v[3]
	}
	return v[2]
}

func (l *Lowering) extreme(least bool, t types.Type, operands []val) val {
	op, beats := ir.Max, token.GTR
	if least {
		op, beats = ir.Min, token.LSS
	}
	best := operands[0]
	for _, v := range operands[1:] {
		if is(t, types.IsString) {
			best = l.choose(l.binary(beats, t, v, best)[0], func() val { return v }, func() val { return best })
		} else {
			best = val{l.Binary(op, best[0], v[0])}
		}
	}
	return best
}

// checkReceiver guards a call of a value's method through a pointer.
func (l *Lowering) checkReceiver(p val, receiver, method ssa.Value) {
	text := func(v ssa.Value) string {
		c, _ := v.(*ssa.Const)
		return constant.StringVal(c.Value)
	}
	full := text(receiver)
	l.check(l.Not(l.isNil(p)), "nil pointer",
		fmt.Sprintf("value method %s.%s called using nil *%s pointer", full, text(method), full[strings.LastIndex(full, ".")+1:]))
}
