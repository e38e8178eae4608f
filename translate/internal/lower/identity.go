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

// MatchAddresses makes each test of equality and each distance between pointers see an original in place of its copy,
// or refuses it. It needs the whole kernel, and reports whether there are any copies.
func (l *Lowering) MatchAddresses() bool {
	if len(l.constants.originals) == 0 {
		return false
	}
	sets := alias.Analyze(l.Func)
	copies := map[*ir.Value][]*ir.Object{}
	for v := range l.Values() {
		if (v.Op == ir.Eq || v.Op == ir.Ne || v.Op == ir.Sub) && v.Args[0].Op == ir.Address && v.Args[1].Op == ir.Address {
			x, y := sets.Of(v.Args[0].Args[0]), sets.Of(v.Args[1].Args[0])
			copies[v] = append(l.copiesOf(x, y), l.copiesOf(y, x)...)
		}
	}
	l.Rebuild(func(v *ir.Value) bool { return len(copies[v]) > 0 }, func(v *ir.Value) {
		x, y := slices.Clone(v.Args[0].Args), slices.Clone(v.Args[1].Args)
		for _, o := range copies[v] {
			host := l.constants.originals[o]
			if host.variable == nil {
				l.refuse(noHostAddress(host.name), "compares them")
				break
			}
			place := l.Ref(l.Host.Original(host.variable))
			for _, p := range []val{x, y} {
				p[0] = l.Select(l.Binary(ir.Eq, p[0], l.Ref(o)), place, p[0])
			}
		}
		v.Replace(l.Binary(v.Op, l.address(x), l.address(y)))
	})
	for o := range l.constants.originals {
		o.HasOriginal = false // what it is still compared with lies elsewhere
	}
	return true
}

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
