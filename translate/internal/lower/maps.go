package lower

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A map points to a table of package hashmap, whose functions are its operations.

// mapPackage is a program of its own, so that it adds nothing to the user's.
var mapPackage = sync.OnceValue(func() *ssa.Package {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, source := range []string{hashmap.TableSource, hashmap.OperationsSource} {
		file, err := parser.ParseFile(fset, "hashmap.go", source, 0)
		if err != nil {
			panic(err)
		}
		files = append(files, file)
	}
	pkg, _, err := ssautil.BuildPackage(new(types.Config), fset, types.NewPackage("hashmap", ""), files, 0)
	if err != nil {
		panic(err)
	}
	return pkg
})

// growsMap reports whether fn is the assignment to a map. That is long, and a literal has one for each entry, so the
// limit on inlining always holds for it.
func growsMap(fn *ssa.Function) bool { return fn.Name() == "Assign" && fn.Pkg == mapPackage() }

func asMap(t types.Type) *types.Map {
	m, _ := t.Underlying().(*types.Map)
	return m
}

// onMap calls an operation of package hashmap.
func (l *Lowering) onMap(name string, m *types.Map, args ...val) val {
	return l.call(bind(mapPackage().Func(name), []types.Type{m.Key(), m.Elem()}), args, nil, false)
}

// byKey calls an operation that takes a table, a key and its hash, and then the rest.
func (l *Lowering) byKey(name string, m *types.Map, table, key val, empty *ir.Value, rest ...val) val {
	h := l.hash(m.Key(), key, hashing{l.Const(ir.U32, int64(hashmap.Seed)), l.Const(ir.U32, 0), table, empty})
	return l.onMap(name, m, append([]val{table, key, {h.sum}, {h.pointers}}, rest...)...)
}

func (l *Lowering) isEmpty(m *types.Map, table val) *ir.Value {
	return l.Binary(ir.Eq, l.onMap("Len", m, table)[0], l.Int(0))
}

func (l *Lowering) makeMap(v *ssa.MakeMap) val {
	m, hint, mask := asMap(l.typeOf(v)), l.Int(0), l.Const(ir.U32, 0)
	if v.Reserve != nil {
		hint = l.Convert(ir.I64, l.value(v.Reserve)[0])
	}
	if l.layout(m.Key()).Pointers && !is(m.Key(), types.IsString) {
		mask = l.Select(l.Emit(ir.Value{Op: ir.Question, Type: ir.Bool, Aux: oneAddress{}}), l.Not(mask), mask)
	}
	return l.onMap("Make", m, val{hint}, val{mask})
}

func (l *Lowering) lookUp(v *ssa.Lookup) val {
	m, table, key := asMap(l.typeOf(v.X)), l.value(v.X), l.value(v.Index)
	var found val
	if _, pointer := m.Key().Underlying().(*types.Pointer); pointer {
		found = l.byKey("Guessed", m, table, key, l.Bool(false), val{l.bisect(m, table, key)})
	} else {
		found = l.byKey("Lookup", m, table, key, l.Binary(ir.And, l.isEmpty(m, table), l.Bool(!assigns(v))))
	}
	if v.CommaOk {
		return found
	}
	return found[:len(found)-1]
}

// assigns reports whether a look-up is that of m[k] += x or its kin, which to Go's run time is only an assignment.
func assigns(v *ssa.Lookup) bool {
	uses := v.X.Referrers()
	return uses != nil && slices.ContainsFunc(*uses, func(use ssa.Instruction) bool {
		_, update := use.(*ssa.MapUpdate)
		return update && use.Pos() == v.Pos()
	})
}

// bisect returns the entry that a pointer has, if it has one and the keys are in order of address.
func (l *Lowering) bisect(m *types.Map, table, key val) *ir.Value {
	head := l.newJoin([]ir.Type{ir.I64, ir.I64})
	l.arrive(head, val{l.Int(0), l.onMap("Unhashed", m, table)[0]})
	l.Block = head.block
	first, n := head.phis[0], head.phis[1]
	inside, after := l.Branch(l.Binary(ir.Lt, l.Int(1), n))
	l.Block = inside
	half := l.Binary(ir.Shr, n, l.Int(1))
	middle := l.Binary(ir.Add, first, half)
	below := l.Binary(ir.Le, l.address(l.onMap("Key", m, table, val{middle})), l.address(key))
	l.arrive(head, val{l.Select(below, middle, first), l.Binary(ir.Sub, n, half)})
	l.Block = after
	return first
}

func (l *Lowering) updateMap(u *ssa.MapUpdate) {
	table := l.value(u.Map)
	l.check(l.Not(l.isNil(table)), "nil map", "assignment to entry in nil map")
	l.byKey("Assign", asMap(l.typeOf(u.Map)), table, l.value(u.Key), l.Bool(false), l.value(u.Value))
}

// mapBuiltin lowers len, delete or clear.
func (l *Lowering) mapBuiltin(name string, m *types.Map, args []val) val {
	switch name {
	case "len":
		return l.onMap("Len", m, args[0])
	case "delete":
		return l.byKey("Delete", m, args[0], args[1], l.isEmpty(m, args[0]))
	}
	return l.onMap("Clear", m, args[0])
}

// rangeMap returns an iterator: the table, the entry at which it ends, and a cell for the next entry.
func (l *Lowering) rangeMap(r *ssa.Range) val {
	table := l.value(r.X)
	return val{table[0], table[1], l.onMap("End", asMap(l.typeOf(r.X)), table)[0], l.newCell(val{l.Int(0)}).ref}
}

func (l *Lowering) nextEntry(next *ssa.Next) val {
	r, _ := next.Iter.(*ssa.Range)
	tuple, _ := l.typeOf(next).(*types.Tuple)
	m, iterator := asMap(l.typeOf(r.X)), l.value(r)
	table, end, place := iterator[:2:2], iterator[2], cell{iterator[3], []ir.Type{ir.I64}}
	i := l.onMap("Next", m, table, l.get(place), val{end})
	l.set(place, val{l.Binary(ir.Add, i[0], l.Int(1))})
	more := l.Binary(ir.Lt, i[0], end)
	part := func(name string, t types.Type) val {
		if t == types.Typ[types.Invalid] { // the loop ignores it
			return l.blank(t)
		}
		return l.choose(more, func() val { return l.onMap(name, m, table, i) }, func() val { return l.blank(t) })
	}
	return slices.Concat(val{more}, part("Key", tuple.At(1).Type()), part("Value", tuple.At(2).Type()))
}
