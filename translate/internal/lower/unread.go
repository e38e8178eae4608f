package lower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// Most text that fmt makes is never read: it lies in an error that is only compared with nil. So a call first gives a
// string of unknown length. If the passes leave a use of that length, the kernel is lowered anew, with the text.

// An unreadText is a call that has been left out.
type unreadText struct {
	call     *ssa.Call
	length   int64 // the number of its Unknown
	operands []types.Type
}

// printingMethods are those that fmt calls.
var printingMethods = []string{"Error", "Format", "GoString", "String"}

func (l *Lowering) textIfRead(c *printCall, call *ssa.Call) val {
	if l.config.Hints.hostCode {
		for _, o := range c.operands {
			l.keepTypes(interfaceOf(o.static), o.val, 0, false)
		}
		if c.list != nil {
			l.repeat(c.list[2], func(i *ir.Value) { l.keepTypes(anyType, l.load(l.elem(c.list, i, anyType), anyType), 0, false) })
		}
	}
	if call == nil || l.config.Hints.read[call] || slices.Contains(printingMethods, l.frame.fn.Name()) {
		return l.text(c)
	}
	length := l.unknown(types.Typ[types.Int])[0]
	u := unreadText{call: call, length: length.Int}
	if c.list != nil {
		u.operands = append(u.operands, anyType)
	}
	for _, o := range c.operands {
		u.operands = append(u.operands, o.static)
	}
	l.unread = append(l.unread, u)
	return append(l.literal("?")[:2], length)
}

// maxKeptDepth bounds the parts within parts that keepTypes looks at.
const maxKeptDepth = 6

// keepTypes switches on the interfaces that printing v would meet. A launch checks only those that the kernel loads or
// switches on, and a dynamic type that is not listed may have a method with an effect. Fmt calls no method of what an
// unexported field holds, so those count only within a value that prints itself.
func (l *Lowering) keepTypes(t types.Type, v val, depth int, byMethod bool) {
	if isReflectValue(t) && depth <= 1 { // fmt prints what it holds
		l.when(l.Not(l.isNil(v)), func() {
			l.dispatch([]val{v}, nil, isTypeTag, func(held *ir.Object, operands []val) val {
				if !isReflectValue(held.Go) && holdsCode(held.Go, map[types.Type]bool{}) {
					l.keepTypes(held.Go, l.part(l.placeIn(operands[0], held.Go), held.Go), 1, byMethod)
				}
				return nil
			})
		})
		return
	}
	if depth > maxKeptDepth || !holdsCode(t, map[types.Type]bool{}) {
		return
	}
	for m := range l.config.Func.Prog.MethodSets.MethodSet(t).Methods() {
		byMethod = byMethod || slices.Contains(printingMethods, m.Obj().Name())
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		l.when(l.Not(l.isNil(v)), func() {
			l.typeSwitch(t, []val{v}, nil, func(held types.Type, operands []val) val {
				if depth == 0 && (isReflectValue(held) || holdsCode(held, map[types.Type]bool{})) {
					l.keepTypes(held, l.unbox(operands[0], held), 1, byMethod)
				}
				return nil
			})
		})
	case *types.Struct:
		for i := range u.NumFields() {
			if f := u.Field(i); byMethod || f.Exported() || f.Embedded() {
				l.keepTypes(f.Type(), l.fieldOf(v, t, i), depth+1, byMethod)
			}
		}
	case *types.Array:
		l.repeat(l.Int(u.Len()), func(i *ir.Value) { l.keepTypes(u.Elem(), l.elementOf(v, t, i), depth+1, byMethod) })
	case *types.Slice:
		l.repeat(v[2], func(i *ir.Value) { l.keepTypes(u.Elem(), l.part(l.elem(v, i, u.Elem()), u.Elem()), depth+1, byMethod) })
	case *types.Pointer: // fmt follows only an operand itself
		l.when(l.Binary(ir.And, l.Bool(depth == 1), l.Not(l.isNil(v))), func() { l.keepTypes(u.Elem(), l.part(v, u.Elem()), depth+1, byMethod) })
	}
}

// bringsCode reports whether a launch may bring an interface or a function.
func (l *Lowering) bringsCode() bool {
	seen := map[types.Type]bool{}
	return holdsCode(l.Host.Arguments().Go, seen) || slices.ContainsFunc(l.constants.launched, func(g *ssa.Global) bool { return holdsCode(g.Type(), seen) })
}

// NeedText adds to the hints the calls of fmt that cannot be left out, and reports whether there are any. It needs the
// whole kernel.
func (l *Lowering) NeedText() (more bool) {
	used := map[int64]bool{}
	for v := range l.Values() {
		if v.Op == ir.Unknown {
			used[v.Int] = true
		}
	}
	for _, u := range l.unread {
		e := effects{l, map[any]bool{}}
		if used[u.length] || slices.ContainsFunc(u.operands, e.ofPrinting) {
			l.config.Hints.read[u.call], more = true, true
		}
		if !l.config.Hints.hostCode && slices.ContainsFunc(u.operands, func(t types.Type) bool { return holdsCode(t, map[types.Type]bool{}) }) && l.bringsCode() {
			l.config.Hints.hostCode, more = true, true
		}
	}
	return more
}

// An effects finds whether methods that fmt would call may change anything. The standard library's do not.
type effects struct {
	l    *Lowering
	seen map[any]bool // types and functions
}

func (e effects) first(key any) bool {
	defer func() { e.seen[key] = true }()
	return !e.seen[key]
}

func (e effects) ofPrinting(t types.Type) bool {
	if !e.first(t) {
		return false
	}
	e.l.reached.Printed[t] = true
	if isReflectValue(t) {
		return e.ofPrinting(anyType)
	}
	if iface, ok := t.Underlying().(*types.Interface); ok {
		return slices.ContainsFunc(e.l.typeTags.Keys(), func(u types.Type) bool { return types.Implements(u, iface) && e.ofPrinting(u) })
	}
	prog := e.l.config.Func.Prog
	for m := range prog.MethodSets.MethodSet(t).Methods() {
		if slices.Contains(printingMethods, m.Obj().Name()) && e.ofFunction(prog.MethodValue(m)) {
			return true
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return e.ofPrinting(f.Type()) })
	case *types.Map:
		return e.ofPrinting(u.Key()) || e.ofPrinting(u.Elem())
	case *types.Pointer, *types.Slice, *types.Array:
		return e.ofPrinting(element(t))
	}
	return false
}

func (e effects) standard(fn *ssa.Function) bool {
	return declaring(fn) != nil && e.l.config.Module(declaring(fn).Pkg) == ""
}

func (e effects) ofFunction(fn *ssa.Function) bool {
	if fn == nil || e.standard(fn) || !e.first(fn) {
		return false
	}
	if pkg := declaring(fn); pkg != nil {
		pkg.Build()
	}
	e.l.reached.Functions[fn] = true
	return fn.Blocks == nil || anyInstruction(fn, e.ofInstruction)
}

// ofVariable looks at what a method may print beside its receiver. No launch checks the types in that.
func (e effects) ofVariable(operand *ssa.Value) bool {
	g, _ := (*operand).(*ssa.Global)
	if g == nil || e.l.standard(g) || !holdsCode(g.Type(), map[types.Type]bool{}) {
		return false
	}
	value, _ := e.l.config.Startup.Value(g, g.Pkg.Pkg == e.l.config.Package)
	if value == nil || !value.Proven {
		return true
	}
	e.l.use(value.Used)
	return slices.ContainsFunc(value.Objects, func(o *eval.Object) bool { return o.Kind == eval.Tag && e.ofPrinting(o.Type) })
}

func (e effects) ofInstruction(instr ssa.Instruction) bool {
	if slices.ContainsFunc(instr.Operands(nil), e.ofVariable) {
		return true
	}
	switch instr := instr.(type) {
	case *ssa.Store:
		return !isFresh(instr.Addr)
	case *ssa.MakeInterface:
		return e.ofPrinting(instr.X.Type())
	case *ssa.ChangeInterface:
		return e.ofPrinting(instr.X.Type())
	case *ssa.MakeClosure:
		return e.ofFunction(instr.Fn.(*ssa.Function))
	case ssa.CallInstruction:
		return e.ofCall(instr.Common())
	case *ssa.UnOp:
		return instr.Op == token.ARROW
	case *ssa.MapUpdate, *ssa.Send, *ssa.Select:
		return true
	}
	return false
}

func (e effects) ofCall(c *ssa.CallCommon) bool {
	writable := func(v ssa.Value) bool {
		return !is(v.Type(), types.IsString) && e.l.layout(v.Type()).Pointers && !isFresh(beforeInterface(v))
	}
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		return strings.HasPrefix(builtin.Name(), "print") ||
			slices.Contains([]string{"append", "clear", "close", "copy", "delete"}, builtin.Name()) && writable(c.Args[0])
	}
	switch fn := c.StaticCallee(); {
	case c.IsInvoke() && slices.Contains(printingMethods, c.Method.Name()):
		return e.ofPrinting(c.Value.Type())
	case fn == nil:
		return true
	case !e.standard(fn):
		return e.ofFunction(fn)
	case slices.Contains(printingMethods, fn.Name()) || fn.String() == "strings.Join" || fn.String() == "(time.Time).Format":
		return false
	}
	return slices.ContainsFunc(c.Args, writable)
}

// isFresh reports whether a pointer or a slice is nil, or leads into memory that its function has made.
func isFresh(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return isFresh(v.X)
	case *ssa.IndexAddr:
		return isFresh(v.X)
	case *ssa.Slice:
		return isFresh(v.X)
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.Const:
		return true
	}
	return false
}
