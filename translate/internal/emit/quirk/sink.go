package quirk

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// SinkableLoads returns the loads that must be volatile. Where registers are short, NVIDIA's compiler moves a load out of
// a loop that has no use for it, and so past the loop's last stores.
//
//	for ... { last = a[3]; a[i] = x }     =>     for ... { a[i] = x }; last = a[3]
func SinkableLoads(f *ir.Func) map[*ir.Value]bool {
	flow, sinkable := f.Flow(), map[*ir.Value]bool{}
	for _, l := range flow.Loops {
		var loads []*ir.Value
		var written []*ir.Object
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if v.Writes() {
					written = append(written, v.Args[0].Targets...)
				} else if v.Op.IsLoad() && flow.Loop(b) == l {
					loads = append(loads, v)
				}
			}
		}
		overwritten := func(o *ir.Object) bool {
			return slices.ContainsFunc(written, func(w *ir.Object) bool {
				return w == o || w.Space == o.Space && (o.Space == ir.Global || o.Space == ir.Heap)
			})
		}
		needed := neededWithin(flow, l)
		for _, v := range loads {
			sinkable[v] = !needed[v] && slices.ContainsFunc(v.Args[0].Targets, overwritten)
		}
	}
	return sinkable
}

// neededWithin returns the values on which a loop's effects, its branches or its later iterations depend.
func neededWithin(flow *ir.Flow, l *ir.Loop) map[*ir.Value]bool {
	needed := map[*ir.Value]bool{}
	var need func(v *ir.Value)
	need = func(v *ir.Value) {
		if v != nil && !needed[v] && flow.Contains(l, v.Block) {
			needed[v] = true
			for _, a := range v.Args {
				need(a)
			}
		}
	}
	for _, b := range l.Blocks {
		need(b.Cond)
		for _, v := range b.Values {
			if v.Op.HasEffect() {
				need(v)
			}
			for _, a := range v.Args {
				if a.Op == ir.Phi && a.Block == l.Head {
					need(a)
				}
			}
		}
	}
	return needed
}
