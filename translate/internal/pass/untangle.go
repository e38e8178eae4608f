package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Untangle gives every cycle a single entry, which then chooses among the old ones. OpenCL C leaves it to the driver
// whether a cycle may have several, and PoCL's compiler overflows its stack on one that follows a barrier.
// The passes also know loops only in such a function, which is called reducible.
//
//		if c goto a else b                      head:
//	a:                                              toA bool = phi entry:c a:false b:true
//		goto b                           =>         if toA goto a else b
//	b:                                          a, b:
//		goto a                                      goto head
func Untangle(f *ir.Func) (changed bool) {
	for flow := f.Flow(); flow.Irreducible; flow = f.Flow() {
		entries := tangledEntries(f, flow)
		dropIdlePhis(f, entries)
		joinEntries(f, flow, entries)
		changed = true
	}
	return changed
}

// tangledEntries returns the entries of one cycle that has several.
func tangledEntries(f *ir.Func, flow *ir.Flow) (entries []*ir.Block) {
	first := f.Blocks[slices.IndexFunc(f.Blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return !flow.Before(p, b) && !flow.Dominates(b, p) })
	})]
	above := flow.Dominator(first)
	after, cycle := ir.Reach(first, above), map[*ir.Block]bool{}
	var gather func(b *ir.Block)
	gather = func(b *ir.Block) {
		if b != above && after[b] && !cycle[b] {
			cycle[b] = true
			for _, p := range b.Preds {
				gather(p)
			}
		}
	}
	gather(first)
	for _, b := range f.Blocks {
		if cycle[b] && slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return !cycle[p] }) {
			entries = append(entries, b)
		}
	}
	return entries
}

// dropIdlePhis removes the phis of variables that the cycle leaves alone. They name each other, so Tidy keeps them.
func dropIdlePhis(f *ir.Func, entries []*ir.Block) {
	for _, b := range entries {
		for _, phi := range b.Phis() {
			var origins []*ir.Value
			seen := map[*ir.Value]bool{}
			for work := []*ir.Value{phi}; len(work) > 0 && len(origins) < 2; work = work[1:] {
				switch v := work[0].Current(); {
				case seen[v]:
				case v.Op == ir.Phi:
					seen[v], work = true, append(work, v.Args...)
				default:
					seen[v], origins = true, append(origins, v)
				}
			}
			if len(origins) == 1 {
				phi.Replace(origins[0])
			}
		}
	}
	f.Resolve()
}

// joinEntries sends the edges to the entries through a new head. A loop that an entry heads keeps its way back.
func joinEntries(f *ir.Func, flow *ir.Flow, entries []*ir.Block) {
	type edge struct{ from, to *ir.Block }
	var edges []edge
	for _, to := range entries {
		for _, p := range slices.Clone(to.Preds) {
			if !flow.Dominates(to, p) {
				edges = append(edges, edge{f.SplitEdge(p, to), to})
			}
		}
	}
	head := f.NewBlock()
	wanted, passed := f.NewPhi(head, ir.U32), map[*ir.Value]*ir.Value{}
	wanted.Name = "entry"
	for _, e := range edges {
		wanted.Args = append(wanted.Args, f.Const(ir.U32, int64(slices.Index(entries, e.to))))
	}
	for _, to := range entries {
		for _, phi := range to.Phis() {
			carried := f.NewPhi(head, phi.Type)
			carried.Name, carried.Targets, passed[phi] = phi.Name, phi.Targets, carried
			for _, e := range edges {
				value := f.Const(phi.Type, 0)
				if e.to == to {
					value = phi.Args[to.PredIndex(e.from)]
				}
				carried.Args = append(carried.Args, value)
			}
		}
	}
	for _, e := range edges {
		e.from.Redirect(e.to, head)
	}
	b := &ir.Builder{Func: f, Block: head}
	for i, to := range entries {
		way := b.Block
		if i < len(entries)-1 {
			way, b.Block = b.Branch(b.Binary(ir.Eq, wanted, f.Const(ir.U32, int64(i))))
		}
		way.Link(to)
		for _, phi := range to.Phis() {
			phi.Args = append(phi.Args, passed[phi])
		}
	}
}
