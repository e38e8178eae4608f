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
	published := func(p *types.Package) bool {
		return l.config.Version(p) != "" && l.config.Module(p) != directive.Module
	}
	if l.constants.launched == nil || !slices.ContainsFunc(slices.Collect(maps.Keys(l.packages)), published) {
		return false
	}
	sets, checked := alias.Analyze(l.Func), map[*ir.Value]alias.Set{}
	for v := range l.Values() {
		if !v.Writes() || v.Pos == nil || v.Pos.At == v.Pos.User || !slices.ContainsFunc(sets.Of(v.Args[0]), func(o *ir.Object) bool { return o.ReadOnly.Why == "" }) {
			continue
		}
		for _, o := range sets.Of(v.Args[0]) {
			if isVariable(o) {
				checked[v] = append(checked[v], o)
			}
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
	return len(checked) > 0
}

// isVariable reports whether o is a package-level variable as the launch brings it, or lies behind one.
func isVariable(o *ir.Object) bool {
	return o.Host != nil && o.ReadOnly.Why == hostmem.WritesVariable("").Why
}
