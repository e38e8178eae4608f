package lower

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// An allocation has one piece of private memory for each chain of calls to it, which it uses again on every iteration
// of a loop. Where that does not do, the kernel is lowered anew with another [placement] for it.

// A site is an allocation in one chain of inlined calls.
type site struct {
	routine routineKey
	chain   string
}

// chain names the current instruction and the inlined calls that lead to it.
func (l *Lowering) chain() string {
	var s strings.Builder
	for p := l.Pos; p != nil && p.Routine == nil; p = p.Caller {
		fmt.Fprintf(&s, "%d:%d ", p.At, p.Step)
	}
	return s.String()
}

func (l *Lowering) startCounters() {
	for _, s := range slices.SortedFunc(maps.Keys(l.config.Hints.places), func(a, b site) int { return strings.Compare(a.chain, b.chain) }) {
		if l.config.Hints.places[s].where == private {
			c := l.newCell(val{l.Int(0)})
			c.ref = l.Ref(c.ref.Obj)
			l.counters[s] = c
		}
	}
}

func (l *Lowering) object(t types.Type, name string) *ir.Object {
	o := l.NewObject(ir.Object{Name: name, Go: t, Elem: l.layout(t).Size, Count: -1})
	l.sites[o] = site{l.frame.routine, l.chain() + name}
	if makesHandle(l.frame.fn) {
		l.interned[o] = true
	}
	return o
}

// allocate returns room for n elements of o, which fill has set up. Fill may read the last iteration's elements, so it
// comes before the Alloc, and names the object itself. The lifetime analysis knows its stores by that.
func (l *Lowering) allocate(o *ir.Object, n *ir.Value, fill func(p val)) val {
	if l.placeOf(o).where != private {
		p := l.claim(o, n)
		fill(p)
		return p
	}
	if counter, ok := l.counters[l.sites[o]]; ok {
		used := l.get(counter)[0]
		total := l.Binary(ir.Add, used, n)
		l.set(counter, val{total})
		l.Emit(ir.Value{Op: ir.Reserve, Obj: o, Args: val{total}})
		p := l.elem(val{l.Ref(o), l.Int(0)}, used, o.Go)
		fill(p)
		return p
	}
	fill(val{l.Ref(o), l.Int(0)})
	return val{l.Emit(ir.Value{Op: ir.Alloc, Type: ir.Ref, Obj: o, Args: val{n}}), l.Int(0)}
}

// reserve returns room for n elements, not zeroed.
func (l *Lowering) reserve(t types.Type, n *ir.Value, name string) val {
	return l.allocate(l.object(t, name), n, func(val) {})
}

func (l *Lowering) zeroed(t types.Type, n *ir.Value, name string) val {
	p := l.reserve(t, n, name)
	l.clear(p, t, n)
	return p
}

// snapshot returns a private copy of n elements. The copy is made only if the passes cannot do without it.
func (l *Lowering) snapshot(p val, t types.Type, n *ir.Value, name string) val {
	o := l.object(t, name)
	if l.placeOf(o).where == results { // the host could tell it from the original
		return l.allocate(o, n, func(to val) { l.copyUp(to, p, t, n) })
	}
	ref := l.Emit(ir.Value{Op: ir.Snapshot, Type: ir.Ref, Obj: o, Args: val{p[0], p[1], n}})
	return val{ref, l.Op(ir.Start, ir.I64, ref)}
}

// CopySnapshots makes the copy for each Snapshot that is left, and reports whether there was any.
func (l *Lowering) CopySnapshots() bool {
	if !l.Has(ir.Snapshot) {
		return false
	}
	offsets := map[*ir.Object]*ir.Value{}
	starts := map[*ir.Value]*ir.Object{}
	for v := range l.Values() {
		if v.Op == ir.Start {
			starts[v] = v.Args[0].Obj
		}
	}
	l.Rebuild(func(v *ir.Value) bool { return v.Op == ir.Snapshot || v.Op == ir.Start }, func(v *ir.Value) {
		if v.Op == ir.Start {
			v.Replace(offsets[starts[v]])
			return
		}
		p := l.allocate(v.Obj, v.Args[2], func(p val) { l.copyUp(p, v.Args, v.Obj.Go, v.Args[2]) })
		offsets[v.Obj] = p[1]
		v.Replace(p[0])
	})
	return true
}

// variable lowers an Alloc. A big variable that starts as a copy, as a parameter does, is a snapshot.
func (l *Lowering) variable(a *ssa.Alloc) val {
	t := element(l.typeOf(a))
	if l.layout(t).Big {
		if first := initialStore(a); first != nil {
			l.frame.copies[first] = true
			return nil
		}
	}
	return l.zeroed(t, l.Int(1), a.Comment)
}

// initialStore returns the store that overwrites a before anything else can see it, if there is one.
func initialStore(a *ssa.Alloc) *ssa.Store {
	instrs := a.Block().Instrs
	for _, instr := range instrs[slices.Index(instrs, ssa.Instruction(a))+1:] {
		if slices.Contains(*a.Referrers(), instr) {
			if store, ok := instr.(*ssa.Store); ok && store.Addr == a {
				return store
			}
			break
		}
	}
	return nil
}

func (l *Lowering) assign(s *ssa.Store) {
	t := element(l.typeOf(s.Addr))
	if a, ok := s.Addr.(*ssa.Alloc); ok && l.frame.copies[s] {
		l.frame.values[a] = l.snapshot(l.value(s.Val), t, l.Int(1), a.Comment)
		return
	} else if ok {
		l.noteFixed(a, s)
	}
	p := l.pointer(s.Addr)
	if _, zero := s.Val.(*ssa.Const); zero && l.layout(t).Big {
		l.clear(p, t, l.Int(1))
		return
	}
	l.store(p, t, l.value(s.Val))
}
