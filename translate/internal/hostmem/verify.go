package hostmem

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Verify returns the first way in which f does more than the description allows, or the graph has left it.
func (m *Memory) Verify(f *ir.Func) error {
	for i, o := range m.Objects {
		if n, _ := o.Host.(*Node); n.number != i || n.direct != m.Nodes[i].Direct || n.fixed != m.Nodes[i].Copied {
			return fmt.Errorf("the node %s has changed since it was described", o.Name)
		}
	}
	for _, in := range f.Inputs {
		if in.Node < 0 || in.Node >= len(m.Nodes) || !m.Nodes[in.Node].Direct && in.Kind != format.Length {
			return fmt.Errorf("a %s input is taken from node %d, which is not described as direct", in.Kind, in.Node)
		}
	}
	sets, scalars := alias.Analyze(f), map[int64]ir.Type{}
	for v := range f.Values() {
		for i, a := range v.Args {
			if a.Op == ir.Input && f.Inputs[a.Int].Kind == format.Scalar {
				if scalars[a.Int] = cmp.Or(scalars[a.Int], a.Type); scalars[a.Int] != a.Type {
					return fmt.Errorf("%s: %s takes %s, which elsewhere has the type %s", v.Block, v.Definition(), a, scalars[a.Int])
				}
			}
			for _, o := range sets.Of(a) {
				if err := m.allows(effect(v, i), o); err != nil {
					return fmt.Errorf("%s: %s may reach %s, %w", v.Block, v.Definition(), o.Name, err)
				}
			}
		}
	}
	return nil
}

func (m *Memory) allows(does format.Node, o *ir.Object) error {
	n, ok := o.Host.(*Node)
	switch {
	case o == alias.Unknown:
		return errors.New("which the analysis has lost track of")
	case does.Written && o.Space != ir.Constant && o.ReadOnly.Why != "": // a store to a constant is a fault
		return errors.New("which is read-only")
	case !ok:
		return nil
	case n.number < 0:
		return errors.New("which is not described")
	}
	switch described := m.Nodes[n.number]; {
	case does.Written && !described.Written:
		return errors.New("which is not marked written")
	case does.Read && !described.Read:
		return errors.New("which is not marked read")
	case does.Headers && !described.Headers:
		return errors.New("which has no headers")
	}
	return nil
}
