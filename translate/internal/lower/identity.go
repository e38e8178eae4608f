package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A kernel has a copy of a package-level variable, at an address of its own, while a pointer from the host may name
// the original. Where the two are compared, the launch also passes the variable as it would a pointer argument, and
// that node's address stands for the copy's. Memory that a launcher cannot name has no such node.

// An original is the host's memory that an object stands for.
type original struct {
	typ      types.Type
	name     string      // of the variable that it is, or lies behind
	variable *types.Var  // nil unless it is the variable itself, and a launcher can name that
	holder   *ssa.Global // the variable of type error that holds it, if it is a sentinel
}

// standsFor notes the original of o.
func (l *Lowering) standsFor(o *ir.Object, host original) {
	o.HasOriginal, l.constants.originals[o] = true, host
}

// uintptrOf returns an address that the program may use as it likes.
func (l *Lowering) uintptrOf(p val) val {
	return val{l.Emit(ir.Value{Op: ir.Address, Type: ir.U64, Args: val{p[0], p[1]}, Aux: ir.AsNumber})}
}

// MatchAddresses makes whatever relates two addresses see an original in place of its copy, or refuses it. It needs the
// whole kernel, and reports whether there are any copies.
func (l *Lowering) MatchAddresses() bool {
	if len(l.constants.originals) == 0 {
		return false
	}
	sets := alias.Analyze(l.Func)
	loose := l.looseAddresses(sets)
	everywhere := l.copiesOf(loose, loose)
	copies := map[*ir.Value][]*ir.Object{}
	for v := range l.Values() {
		switch {
		case isPair(v):
			x, y := sets.Of(v.Args[0].Args[0]), sets.Of(v.Args[1].Args[0])
			copies[v] = append(l.copiesOf(x, y), l.copiesOf(y, x)...)
		case v.Op == ir.Address:
			copies[v] = slices.DeleteFunc(slices.Clone(everywhere), func(o *ir.Object) bool { return !slices.Contains(sets.Of(v.Args[0]), o) })
		}
	}
	l.Rebuild(func(v *ir.Value) bool { return len(copies[v]) > 0 }, func(v *ir.Value) {
		if v.Op == ir.Address {
			v.Replace(l.originalAddress(v, copies[v]))
		} else {
			v.Replace(l.Binary(v.Op, l.originalAddress(v.Args[0], copies[v]), l.originalAddress(v.Args[1], copies[v])))
		}
	})
	for o := range l.constants.originals {
		o.HasOriginal = false // what it is still compared with lies elsewhere
	}
	return true
}

// isPair reports whether v tests two addresses for equality, or is their distance.
func isPair(v *ir.Value) bool {
	return (v.Op == ir.Eq || v.Op == ir.Ne || v.Op == ir.Sub) && v.Args[0].Op == ir.Address && v.Args[1].Op == ir.Address
}

// looseAddresses returns the objects whose addresses the program uses other than in a pair. Any two of those may meet.
func (l *Lowering) looseAddresses(sets *alias.Sets) (loose alias.Set) {
	for v := range l.Values() {
		for _, a := range v.Args {
			if a.Op != ir.Address || a.Aux != ir.AsNumber || isPair(v) {
				continue
			}
			for _, o := range sets.Of(a.Args[0]) {
				if !slices.Contains(loose, o) {
					loose = append(loose, o)
				}
			}
		}
	}
	return loose
}

// originalAddress returns what an address is where each of the copies lies at its original.
func (l *Lowering) originalAddress(address *ir.Value, copies []*ir.Object) *ir.Value {
	p := slices.Clone(address.Args)
	for _, o := range copies {
		host := l.constants.originals[o]
		if host.variable == nil {
			l.refuse(noHostAddress(host.name), comparesPointers)
			break
		}
		p[0] = l.Select(l.Binary(ir.Eq, p[0], l.Ref(o)), l.Ref(l.Host.Original(host.variable)), p[0])
	}
	return l.Emit(ir.Value{Op: ir.Address, Type: ir.U64, Args: p, Aux: address.Aux})
}

const comparesPointers = "compares them"

func noHostAddress(variable string) string {
	return "a pointer from the host cannot be compared with one that " + variable + " leads to, since the kernel lacks " +
		"the host's address for that; pass both pointers in, or compare what they point to"
}

// copiesOf returns the objects of set whose originals may hold one of the others.
func (l *Lowering) copiesOf(set, others alias.Set) (copies []*ir.Object) {
	for _, o := range set {
		host, ok := l.constants.originals[o]
		if ok && slices.ContainsFunc(others, func(other *ir.Object) bool {
			if n, ok := other.Host.(*hostmem.Node); ok && !n.Fixed() {
				return other.Elem > 0 && !n.IsText() && l.contains(host.typ, other.Go)
			}
			return other != o && host.variable != nil && l.constants.originals[other].variable == host.variable
		}) {
			copies = append(copies, o)
		}
	}
	return copies
}
