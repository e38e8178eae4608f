package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

// A first lowering takes the host's pointers to be unchanging, and each slice's capacity to be its length. Where the
// whole kernel shows otherwise, it is lowered again. Every allocation that a stored pointer may lead to is then among
// the launch's results, which the runtime turns into Go's memory.

// noteAppend marks an append to a slice, unless the source has given that no spare capacity.
func (l *Lowering) noteAppend(source ssa.Value, s val) {
	if x, ok := source.(*ssa.Slice); ok && x.Max != nil {
		high, _ := x.High.(*ssa.Const)
		limit, _ := x.Max.(*ssa.Const)
		if x.High == x.Max || high != nil && limit != nil && high.Int64() == limit.Int64() {
			return
		}
	}
	l.appends = true
	l.Op(ir.Append, ir.Void, s[0])
}

// noteCap marks a call of cap, which may decide whether the kernel appends.
func (l *Lowering) noteCap(s val) { l.Emit(ir.Value{Op: ir.Append, Args: s[:1], Int: 1}) }

// FindChanges adds to the hints what the kernel does to the host's pointers and to the spare capacity of its slices. It
// reports whether it has changed the function, and whether the kernel must be lowered again.
func (l *Lowering) FindChanges() (changed, again bool) {
	if !l.Has(ir.Append) && !l.mayStoreInHost() {
		return false, l.config.Hints.changes.EndTries()
	}
	sets, hints := alias.Analyze(l.Func), l.config.Hints
	if !hints.changes.Any() && pass.DropWriteBacks(l.Func, sets) {
		l.rewrites = true
		_, again = l.FindChanges()
		return true, again
	}
	widen := func(ref *ir.Value, readOnly bool) {
		for _, o := range sets.Of(ref) {
			if n, ok := o.Host.(*hostmem.Node); ok && (readOnly || o.ReadOnly.Why == "" || slices.Contains(l.checkedVariables, o)) && n.MakeRoomy() {
				again = true
			}
		}
	}
	stored := sets.Stored()
	var measured alias.Set
	for v := range l.Values() {
		if v.Op == ir.Append && v.Int == 1 {
			measured = append(measured, sets.Of(v.Args[0])...)
		} else if v.Op == ir.Append {
			widen(v.Args[0], false)
		} else if sets.StoresInHost(v) && hints.changes.Store(v.Header().Go) {
			again = true
		}
		if escapes(v, sets, stored) && isSlice(v.Header().Go) {
			widen(v.Args[2], true)
		}
	}
	for o := range stored {
		if s, ok := l.sites[o]; ok && !hints.results[s] {
			hints.results[s], again = true, true
		}
	}
	again = hints.changes.EndTries() || again
	for _, o := range measured {
		if n, ok := o.Host.(*hostmem.Node); ok && l.appends && o.ReadOnly.Why == "" && n.TryRoomy() {
			again = true
		}
	}
	changed = l.Has(ir.Append)
	for _, b := range l.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Append })
	}
	return changed, again
}

// mayStoreInHost spares most kernels an analysis.
func (l *Lowering) mayStoreInHost() bool {
	for v := range l.Values() {
		if v.Op == ir.Store && v.Header() != nil && (v.Accessed() == nil || v.Accessed().Space == ir.Global) {
			return true
		}
	}
	return false
}

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// escapes reports whether v may store a word of a header where the host will find it.
func escapes(v *ir.Value, sets *alias.Sets, stored map[*ir.Object]bool) bool {
	return v.Op == ir.Store && v.Header() != nil &&
		slices.ContainsFunc(sets.Of(v.Args[0]), func(o *ir.Object) bool { return o.Space == ir.Global || stored[o] })
}

// Rewrites reports whether the Go function stores pointers in the host's memory that are there already.
func (l *Lowering) Rewrites() bool { return l.rewrites }

// RefusedStores returns the stores of what the host could make no value of.
func (l *Lowering) RefusedStores() (refusals []ir.Refusal) {
	if !l.config.Hints.changes.Any() {
		return nil
	}
	sets := alias.Analyze(l.Func)
	stored := sets.Stored()
	for v := range l.Values() {
		if !escapes(v, sets, stored) {
			continue
		}
		reason := l.unstorable(sets.Of(v.Args[2]), map[*ir.Object]bool{})
		if t := v.Header().Go; !travels(t) && !is(t, types.IsString) && sets.Of(v.Args[2]) != nil {
			reason = cannotStoreUntyped
		}
		if reason.Why != "" {
			refusals = append(refusals, ir.Refusal{Pos: v.Pos, Reason: reason})
		}
	}
	return refusals
}

var cannotStoreUntyped = cannotStore("a channel or an unsafe.Pointer", "store a pointer of the type that it points to")

func cannotStore(what, wayOut string) ir.Reason {
	return ir.Reason{Why: "a kernel cannot leave " + what + " in its arguments; " + wayOut, Does: "stores one"}
}

// unstorable returns why the host cannot have one of these objects, or of the constants behind them, if so.
func (l *Lowering) unstorable(set alias.Set, seen map[*ir.Object]bool) ir.Reason {
	for _, o := range set {
		_, function := l.closures[o]
		_, brought := l.config.Brought.tags[o]
		switch {
		case seen[o]:
			continue
		case o.Space == ir.Opaque:
			return o.ReadOnly
		case o.Space == ir.Local:
			return cannotStore("a pointer to local memory", "store a copy")
		case o.Space == ir.Private || o.Space == ir.Heap && !o.IsResult:
			return cannotStore("a pointer to memory that ends with its item", "store a copy")
		case l.interned[o]: // the host compares handles by address
			return cannotStore("a unique.Handle of its own, such as a netip.Addr has,",
				"store the handle's Value or the address's As16, and make it again on the host")
		case l.constants.changeable[o]: // the host would get a copy, and could change either
			return cannotStore("a pointer to another module's variable "+o.Name, "store a copy")
		case isTypeTag(o) && (describesType(o.Go) || isReflectValue(o.Go)):
			return cannotStore("a reflect.Type or Value", "store its name, its kind or its Interface")
		case isTypeTag(o) && l.layouts.InWord(o.Go) != nil && !travels(l.layouts.InWord(o.Go)):
			return cannotStoreUntyped
		case function && !brought:
			return cannotStore("a function value of its own", "store a number that stands for it")
		case o.Space != ir.Global && o.Go != nil && l.layout(o.Go).Items:
			return cannotStore("a kernel.Item", "store the numbers that its methods give")
		}
		seen[o] = true
		var behind alias.Set
		for _, target := range o.Refs {
			behind = append(behind, target)
		}
		slices.SortFunc(behind, func(a, b *ir.Object) int { return a.ID - b.ID })
		if reason := l.unstorable(behind, seen); reason.Why != "" {
			return reason
		}
	}
	return ir.Reason{}
}

// PointerRuns returns which words hold pointers in a t, as format.Element has them.
func (l *Lowering) PointerRuns(t types.Type) (runs []int) {
	var visit func(t types.Type, at int64)
	visit = func(t types.Type, at int64) {
		y := l.layout(t)
		if !y.Pointers {
			return
		}
		switch u := t.Underlying().(type) {
		case *types.Struct:
			for i, offset := range y.Fields {
				visit(u.Field(i).Type(), at+offset)
			}
		case *types.Array:
			for i := range u.Len() {
				visit(u.Elem(), at+i*l.layout(u.Elem()).Size)
			}
		default:
			for _, s := range y.Scalars {
				if s.Type == ir.Ptr {
					runs = AddWord(runs, at+s.Offset)
				}
			}
		}
	}
	visit(t, 0)
	return runs
}

// AddWord adds to some runs the word at an offset, which comes after them all.
func AddWord(runs []int, offset int64) []int {
	if n := len(runs); n > 0 && runs[n-2]+runs[n-1] == int(offset/8) {
		runs[n-1]++
		return runs
	}
	return append(runs, int(offset/8), 1)
}
