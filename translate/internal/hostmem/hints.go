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

// markCompared flags the nodes behind variables whose pointers f tests for equality, or may hash.
func markCompared(f *ir.Func, sets *alias.Sets, uses map[*Node]*format.Node) {
	for v := range f.Values() {
		for _, a := range v.Args {
			if a.Op != ir.Address {
				continue
			}
			eachNode(sets.Of(a.Args[0]), func(n *Node) {
				if n.via != nil && n.root().variable != nil {
					_, pointer := n.via.Underlying().(*types.Pointer)
					uses[n].Compared = uses[n].Compared || pointer || v.Op == ir.Eq || v.Op == ir.Ne
				}
			})
		}
	}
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
