package lower

import (
	"encoding/binary"
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// MaxTable is the most bytes in a variable whose value is built into a kernel.
const MaxTable = 16 << 20

var errComputed = errors.New("it is computed when the program starts")

// A datum is the bytes of a constant, and the objects that its pointers name.
type datum struct {
	bytes []byte
	refs  map[int64]*ir.Object
}

func newDatum(size int64) datum { return datum{make([]byte, size), map[int64]*ir.Object{}} }

func (d datum) put(at int64, part datum) {
	copy(d.bytes[at:], part.bytes)
	for i := at; i < at+int64(len(part.bytes)) && len(d.refs) > 0; i += 8 {
		delete(d.refs, i)
	}
	for offset, o := range part.refs {
		d.refs[at+offset] = o
	}
}

func (d datum) cut(at, size int64) datum {
	part := datum{d.bytes[at : at+size], map[int64]*ir.Object{}}
	for offset, o := range d.refs {
		if at <= offset && offset < at+size {
			part.refs[offset-at] = o
		}
	}
	return part
}

// encode returns the bytes of a value that is made of constants.
func (l *Lowering) encode(t types.Type, v val) datum {
	d := newDatum(l.layout(t).Size)
	for _, s := range l.layout(t).Scalars {
		if s.Type == ir.Ptr {
			if v[0].Obj != nil {
				d.refs[s.Offset] = v[0].Obj
			}
			v = v[1:]
		}
		copy(d.bytes[s.Offset:][:s.Type.Size()], binary.LittleEndian.AppendUint64(nil, uint64(v[0].Int)))
		v = v[1:]
	}
	return d
}

func (l *Lowering) constantOf(name string, t types.Type, d datum) *ir.Object {
	o := l.newConstant(name, t, d.bytes)
	o.Refs = d.refs
	return o
}

// An evaluator computes a variable's initial value from the stores in its package's init function. It knows
// literals, and calls of functions that only build one, such as errors.New.
type evaluator struct {
	l      *Lowering
	name   string
	values map[ssa.Value]datum
	*evaluation
}

// An evaluation is what the evaluators of one variable share.
type evaluation struct {
	text  *ir.Object              // all the strings, so that a table of them is one object
	deep  bool                    // some memory behind the value can be written
	leaks bool                    // a called function hands a pointer to other code
	order map[ssa.Instruction]int // of the instructions of called functions, which may store to one place twice
	calls int
	err   error
}

func (l *Lowering) initialValue(g *ssa.Global) (*ir.Object, error) {
	if o, seen := l.constants.objects[g]; seen && o != nil {
		return o, nil
	} else if seen {
		return nil, errComputed
	}
	l.constants.objects[g] = nil
	defer maps.DeleteFunc(l.constants.objects, func(_ *ssa.Global, o *ir.Object) bool { return o == nil })

	uses := slices.DeleteFunc(slices.Clone(l.usesOf(g)), func(use ssa.Instruction) bool { return !initialises(use) })
	e := evaluator{l, g.Name(), map[ssa.Value]datum{}, &evaluation{text: l.newConstant(g.Name(), byteType, nil), order: map[ssa.Instruction]int{}}}
	d := e.contents(g, uses)
	switch {
	case e.err != nil:
		return nil, e.err
	case l.writableElsewhere(g):
		return nil, errors.New("other packages may change it")
	case e.leaks && e.deep && !l.standard(g) || l.changes(g, e.deep):
		return nil, errors.New("other code may change it")
	case len(uses) == 0 && len(g.Pkg.Func("init").Blocks) == 0:
		return nil, errComputed
	}
	l.packages[g.Pkg.Pkg], l.reached.Constants[g] = true, true
	o := l.constantOf(g.Name(), element(g.Type()), d)
	l.constants.objects[g] = o
	if v := l.named(g); v != nil { // of any other, the watch has seen that no pointer leaves its package
		l.standsFor(o, original{o.Go, qualified(g), v})
	}
	return o, nil
}

func (e evaluator) fail(t types.Type) datum {
	e.err = errComputed
	return newDatum(min(e.l.layout(t).Size, MaxTable))
}

// contents returns what those uses store at root.
func (e evaluator) contents(root ssa.Value, uses []ssa.Instruction) datum {
	size := e.l.layout(element(root.Type())).Size
	if size > MaxTable {
		e.err = fmt.Errorf("it has more than %d MiB", MaxTable>>20)
		return newDatum(0)
	}
	d := newDatum(size)
	type store struct {
		*ssa.Store
		at int64
	}
	var stores []store
	var visit func(p ssa.Value, at int64, uses []ssa.Instruction)
	visit = func(p ssa.Value, at int64, uses []ssa.Instruction) {
		for _, use := range uses {
			switch use := use.(type) {
			case *ssa.Store:
				if use.Addr == p {
					stores = append(stores, store{use, at})
				}
			case *ssa.FieldAddr:
				visit(use, at+e.l.layout(element(p.Type())).Fields[use.Field], *use.Referrers())
			case *ssa.IndexAddr:
				if i, ok := use.Index.(*ssa.Const); ok {
					visit(use, at+i.Int64()*e.l.layout(element(use.Type())).Size, *use.Referrers())
				} else {
					e.err = errComputed
				}
			}
		}
	}
	visit(root, 0, uses)
	slices.SortStableFunc(stores, func(a, b store) int { return e.order[a.Store] - e.order[b.Store] })
	for _, s := range stores {
		if part := e.value(s.Val); e.err == nil {
			d.put(s.at, part)
		}
	}
	return d
}

func (e evaluator) value(v ssa.Value) datum {
	d, ok := e.values[v]
	if !ok {
		e.values[v] = newDatum(0)
		d = e.compute(v)
		e.values[v] = d
	} else if len(d.bytes) == 0 && e.l.layout(v.Type()).Size > 0 {
		return e.fail(v.Type()) // it refers to itself
	}
	return d
}

func (e evaluator) pointer(t types.Type, o *ir.Object, rest ...*ir.Value) datum {
	return e.l.encode(t, append(val{e.l.Ref(o), e.l.Int(0)}, rest...))
}

func (e evaluator) compute(v ssa.Value) datum {
	l, t := e.l, v.Type()
	switch v := v.(type) {
	case *ssa.Const:
		return e.constant(v)
	case *ssa.Function:
		return e.pointer(t, l.funcTag(v))
	case *ssa.Alloc:
		e.deep = e.deep || v.Parent().String() != "errors.New"
		return e.pointer(t, l.constantOf(e.name, element(t), e.contents(v, *v.Referrers())))
	case *ssa.Global:
		if o := e.variable(v); o != nil {
			e.deep = true
			return e.pointer(t, o)
		}
	case *ssa.Slice:
		if a, ok := element(v.X.Type()).Underlying().(*types.Array); ok && v.Low == nil && v.High == nil {
			return e.pointer(t, e.value(v.X).refs[0], l.Int(a.Len()), l.Int(a.Len()))
		}
	case *ssa.Convert:
		if c, ok := v.X.(*ssa.Const); ok && is(c.Type(), types.IsString) && types.Identical(element(t), byteType) {
			s := constant.StringVal(c.Value)
			e.deep = true
			return e.pointer(t, l.newConstant(e.name, byteType, []byte(s)), l.Int(int64(len(s))), l.Int(int64(len(s))))
		}
	case *ssa.ChangeType:
		return e.value(v.X)
	case *ssa.ChangeInterface:
		return e.value(v.X)
	case *ssa.MakeInterface:
		d, held := e.pointer(t, l.typeTag(v.X.Type()), l.Ref(nil), l.Int(0)), e.value(v.X)
		if !heldItself(v.X.Type()) {
			held = e.pointer(types.NewPointer(t), l.constantOf(e.name, v.X.Type(), held))
		}
		d.put(8, held)
		return d
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return e.load(v)
		}
	case *ssa.Call:
		return e.call(v)
	}
	return e.fail(t)
}

func (e evaluator) constant(c *ssa.Const) datum {
	l, t := e.l, c.Type()
	switch {
	case c.Value == nil:
		return newDatum(min(l.layout(t).Size, MaxTable))
	case is(t, types.IsString):
		s, at := constant.StringVal(c.Value), e.text.Count
		e.text.Data = append(e.text.Data, s...)
		e.text.Count += int64(len(s))
		return l.encode(t, val{l.Ref(e.text), l.Int(at), l.Int(int64(len(s)))})
	}
	return l.encode(t, l.constant(c))
}

// variable returns another variable that an initialiser mentions, if its value is fixed too.
func (e evaluator) variable(g *ssa.Global) *ir.Object {
	if v := e.l.named(g); v != nil && !e.l.standard(g) && !holdsCode(v.Type(), map[types.Type]bool{}) {
		return nil
	}
	o, _ := e.l.initialValue(g) // the caller gives its own reason
	return o
}

func (e evaluator) load(u *ssa.UnOp) datum {
	switch p := u.X.(type) {
	case *ssa.Alloc:
		return e.contents(p, *p.Referrers())
	case *ssa.Global:
		if o := e.variable(p); o != nil {
			e.deep = e.deep || len(o.Refs) > 0 && !types.IsInterface(u.Type())
			return datum{o.Data, o.Refs}.cut(0, o.Count)
		}
	}
	return e.fail(u.Type())
}

func (e evaluator) call(c *ssa.Call) datum {
	fn, ok := c.Call.Value.(*ssa.Function)
	if ok && fn.Pkg != nil {
		fn.Pkg.Build()
	}
	if e.calls++; !ok || len(fn.Blocks) != 1 || fn.Signature.Results().Len() != 1 || e.calls > 1<<16 {
		return e.fail(c.Type())
	}
	inner := evaluator{e.l, e.name, map[ssa.Value]datum{}, e.evaluation}
	for i, p := range fn.Params {
		inner.values[p] = e.value(c.Call.Args[i])
	}
	for i, instr := range fn.Blocks[0].Instrs {
		e.order[instr] = i
	}
	for _, instr := range fn.Blocks[0].Instrs {
		switch instr := instr.(type) {
		case *ssa.Return:
			return inner.value(instr.Results[0])
		case *ssa.Store:
			if a, ok := rootOf(instr.Addr).(*ssa.Alloc); !ok || reassigned(a) {
				return e.fail(c.Type())
			}
		case *ssa.Call:
			inner.value(instr) // so that one with an effect fails
		case *ssa.MapUpdate:
			e.leaks = e.leaks || refers(instr.Key.Type(), false) || refers(instr.Value.Type(), false)
		case *ssa.Send:
			e.leaks = e.leaks || refers(instr.X.Type(), false)
		case *ssa.Select:
			e.leaks = e.leaks || slices.ContainsFunc(instr.States, func(s *ssa.SelectState) bool { return s.Send != nil && refers(s.Send.Type(), false) })
		case *ssa.Alloc, *ssa.MakeChan, *ssa.MakeMap, *ssa.MakeSlice, *ssa.DebugRef:
		default:
			if derives(instr) {
				continue
			}
			return e.fail(c.Type())
		}
	}
	return e.fail(c.Type())
}

// reassigned reports whether a's block stores to it after reading it, as no literal does.
func reassigned(a *ssa.Alloc) bool {
	read := false
	for _, instr := range a.Block().Instrs {
		switch instr := instr.(type) {
		case *ssa.UnOp:
			read = read || rootOf(instr.X) == a
		case *ssa.Call:
			read = read || slices.ContainsFunc(instr.Call.Args, func(v ssa.Value) bool { return rootOf(v) == a })
		case *ssa.Store:
			if read && rootOf(instr.Addr) == a {
				return true
			}
		}
	}
	return false
}
