package hostmem

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// sights are the nodes of which a kernel sees more than their contents.
type sights struct{ addresses, capacities []*Node }

// note hears that an argument of v may name n.
func (s *sights) note(v *ir.Value, n *Node) {
	if v.Op == ir.Address {
		s.addresses = append(s.addresses, n)
	}
	if v.Op == ir.LoadHeader && v.Header().Word == capacityWord {
		s.capacities = append(s.capacities, n)
	}
}

// markCompared flags the variables, and the nodes behind them, whose pointers f may hash or test for equality with an
// argument's.
func markCompared(f *ir.Func, sets *alias.Sets, uses map[*Node]*format.Node) {
	ofArgument := func(a *ir.Value) (found bool) {
		if a.Op == ir.Address {
			eachNode(sets.Of(a.Args[0]), func(n *Node) { found = found || n.root().variable == nil })
		}
		return found
	}
	for v := range f.Values() {
		pair := v.Op.IsCompare() || v.Op == ir.Sub
		for i, a := range v.Args {
			if a.Op != ir.Address || pair && (v.Op != ir.Eq && v.Op != ir.Ne || !ofArgument(v.Args[1-i])) {
				continue
			}
			eachNode(sets.Of(a.Args[0]), func(n *Node) {
				if n.root().variable != nil && !n.fixed && (pair || n.via != nil && isPointer(n.via)) {
					uses[n].Compared = true
				}
			})
		}
	}
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// hint tells the runtime what the kernel does not see, if it has an arena. Without one, that would save nothing.
func (s *sights) hint(uses map[*Node]*format.Node) {
	arena := false
	for n := range uses {
		if arena = arena || !n.direct; n.capacity {
			s.capacities = append(s.capacities, n.parent)
		}
	}
	for n, use := range uses {
		if !arena || n.fixed {
			continue
		}
		use.NoAddress = use.Read && !slices.Contains(s.addresses, n)
		use.NoCapacity = !slices.Contains(s.capacities, n) && slices.ContainsFunc(n.links, func(k *Link) bool {
			_, slice := k.Type.Underlying().(*types.Slice)
			return slice && uses[k.Target] != nil
		})
	}
}
