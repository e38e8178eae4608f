package lower

import (
	"fmt"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A routineKey tells apart the routines of a kernel. It is zero for the kernel's own code.
type routineKey struct {
	fn      *ssa.Function
	variant string // its type arguments, its constant bools and the strings that steer it, since those often rule out code that a device cannot run
}

type routine struct {
	enter *ir.Value
	first *frame // of its first call
}

// callRoutine lowers a call that is not inlined.
func (l *Lowering) callRoutine(c closure, args, bindings []val) val {
	key, operands := routineKey{fn: c.fn}, slices.Concat(args, bindings)
	for _, p := range slices.SortedFunc(maps.Keys(c.typeArgs), func(a, b *types.TypeParam) int { return a.Index() - b.Index() }) {
		key.variant += fmt.Sprint(l.typeNumber(c.typeArgs[p]), " ")
	}
	texts, variant := l.textVariant(c.fn, args)
	key.variant += variant
	n := len(args)
	return l.outline(key, displayName(c.fn), operands, l.shape(substitute(c.fn.Signature.Results(), c.typeArgs)), func(all []val) val {
		for _, i := range texts {
			if all[i] = args[i]; args[i][2].Is(0) { // an empty string's pointer need not be a constant
				all[i] = l.literal("")
			}
		}
		return l.inline(c, all[:n], all[n:], false)
	})
}

// callerOf returns the frame that called fr. For the root of a routine, that is the frame of its first call.
func (l *Lowering) callerOf(fr *frame) *frame {
	if r := l.routines[fr.routine]; fr.fn == nil && r != nil {
		return r.first
	}
	return fr.caller
}

// typeNumber is the same for identical types, in every lowering of the kernel.
func (l *Lowering) typeNumber(t types.Type) int {
	numbers := &l.config.Hints.calls.types
	n, ok := numbers.At(t).(int)
	if !ok {
		n = numbers.Len()
		numbers.Set(t, n)
	}
	return n
}

func isFlag(v *ir.Value) bool { return v.Op == ir.Const && v.Type == ir.Bool }

// outline calls the routine with that key. The first time, body lowers it.
func (l *Lowering) outline(key routineKey, name string, operands []val, results []ir.Type, body func([]val) val) (v val) {
	args := slices.Concat(operands...)
	for i, a := range args {
		if isFlag(a) {
			key.variant += fmt.Sprint(i, "=", a.Int, " ")
		}
	}
	r := l.routines[key]
	if r == nil {
		r = l.lowerRoutine(key, name, operands, body)
	}
	l.refuseIfRecovered(l.Bool(false)) // its checks serve other calls too
	call := l.Emit(ir.Value{Op: ir.Call, Aux: r.enter.Aux, Args: args})
	for i, t := range results {
		v = append(v, l.Emit(ir.Value{Op: ir.Result, Type: t, Args: val{call}, Int: int64(i)}))
	}
	return v
}

func (l *Lowering) lowerRoutine(key routineKey, name string, operands []val, body func([]val) val) *routine {
	block, pos, caller := l.Block, l.Pos, l.frame
	defer func() { l.Block, l.Pos, l.frame = block, pos, caller }()

	root := ir.Pos{Caller: pos, Routine: &ir.Routine{Name: name}}
	r := &routine{enter: l.AddRoutine(root.Routine, &root), first: caller}
	l.routines[key], l.Block, l.Pos, l.frame = r, r.enter.Block, &root, &frame{routine: key}
	params, n := make([]val, len(operands)), int64(0)
	for i, operand := range operands {
		for _, a := range operand {
			if !isFlag(a) {
				a = l.Emit(ir.Value{Op: ir.Param, Type: a.Type, Args: val{r.enter}, Int: n})
			}
			params[i], n = append(params[i], a), n+1
		}
	}
	var top *ir.Value
	if l.config.Hints.usesStack(key) {
		top = l.Op(ir.StackTop, ir.I64)
	}
	if results := body(params); !l.stopped() {
		if top != nil {
			l.Op(ir.Unwind, ir.Void, top)
		}
		l.Emit(ir.Value{Op: ir.Exit, Aux: root.Routine, Args: results})
	}
	return r
}
