package lower

import (
	"go/types"
	"maps"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// CheckStores checks a library's stores that may reach a package-level variable as well as memory that a kernel can write,
// and reports whether there were any. A published module mixes shared values with new ones, and knows which it may change.
// Without one, the refusal serves better, since the user can edit the code that it is about.
//
//	p ref = select fresh &new &null           ok bool = ne p &null
//	store p 0 1                         =>    check ok
//	                                          q ref = only p
//	                                          store q 0 1
func (l *Lowering) CheckStores() bool {
	if l.constants.launched == nil || !slices.ContainsFunc(slices.Collect(maps.Keys(l.packages)), l.published) {
		return false
	}
	sets, checked := alias.Analyze(l.Func), map[*ir.Value]alias.Set{}
	for v := range l.Values() {
		if v.Writes() && v.Pos != nil && v.Pos.At != v.Pos.User {
			checked[v] = checkable(sets.Of(v.Args[0]))
			l.checkedVariables = append(l.checkedVariables, checked[v]...)
		}
	}
	l.Rebuild(func(v *ir.Value) bool { return checked[v] != nil }, func(v *ir.Value) {
		elsewhere := l.Bool(true)
		for _, o := range checked[v] {
			elsewhere = l.Binary(ir.And, elsewhere, l.Binary(ir.Ne, v.Args[0], l.Ref(o)))
		}
		l.Emit(ir.Value{Op: ir.Check, Aux: ir.WritesVariable, Args: val{elsewhere}})
		v.Args[0] = l.only(v.Args, func(o *ir.Object) bool { return !isVariable(o) })[0]
		l.Block.Append(v)
	})
	return l.checkedVariables != nil
}

// published reports whether p is in a module that has a version, other than gokernel's.
func (l *Lowering) published(p *types.Package) bool {
	return l.config.Version(p) != "" && l.config.Module(p) != directive.Module
}

// checkable returns the variables among a store's targets, if there are others to write and a check can tell them apart.
// All nodes in the arena have one number.
func checkable(targets alias.Set) (variables alias.Set) {
	var writable, writesArena bool
	for _, o := range targets {
		if isVariable(o) {
			variables = append(variables, o)
		} else if o.ReadOnly.Why == "" {
			writable, writesArena = true, writesArena || inArena(o)
		}
	}
	if !writable || writesArena && slices.ContainsFunc(variables, inArena) {
		return nil
	}
	return variables
}

func inArena(o *ir.Object) bool {
	n, ok := o.Host.(*hostmem.Node)
	return ok && !n.Direct()
}

// isVariable reports whether o is a package-level variable as the launch brings it, or lies behind one.
func isVariable(o *ir.Object) bool {
	n, ok := o.Host.(*hostmem.Node)
	return ok && n.InVariable()
}
