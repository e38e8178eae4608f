package pass

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Items run in no promised order, so one thread may interleave several. Where they must take the same path, each
// value is computed once for each item that it differs in, and what they have in common, such as a loop's counter or
// a row's element, is computed and loaded once. Where their paths may part, they take turns.

// A Coarsening is a function that can run several items in each thread.
type Coarsening struct {
	f       *ir.Func
	along   [2]*uniform.Divergence // what differs between items along X, and along Y
	regions map[*ir.Block]*region

	Shared  [2]int // loads in loops that are the same for all items along X, along Y
	Carried int    // values that each item carries round a loop
	Loops   bool
	Heavy   bool // items spend their time on atomics, divisions or library functions, and not on loads
}

// A region is blocks in which the items' paths may part. The first is its one way in, and the last its way out.
type region struct{ blocks []*ir.Block }

// PlanCoarsening prepares f, and returns nil if its items cannot share a thread to any gain.
func PlanCoarsening(f *ir.Func, unwritten func(*ir.Object) bool) *Coarsening {
	for o := range survey.Named(f) {
		if o.Space == ir.Private {
			return nil
		}
	}
	IfConvert(f)
	Tidy(f)
	exit := f.NewBlock()
	for _, b := range slices.Clone(f.Blocks) {
		if b.Succs == nil && b != exit {
			b.Link(exit)
		} else if b.Cond != nil {
			branch := f.NewBlock() // so that what comes before a branch is not part of its region
			b.MoveExit(branch)
			b.Link(branch)
		}
	}
	u := &Coarsening{f: f, regions: map[*ir.Block]*region{}}
	u.analyse(unwritten)
	if !u.closeRegions() {
		return nil
	}
	u.analyse(unwritten)
	if !u.measure() {
		return nil
	}
	return u
}

func (u *Coarsening) analyse(unwritten func(*ir.Object) bool) {
	for dim := range u.along {
		u.along[dim] = uniform.Analyze(u.f, func(v *ir.Value) bool {
			return v.Op == ir.GlobalID && v.Int == int64(dim) || v.Block != nil && u.regions[v.Block] != nil ||
				v.Op.Accesses() && (!v.Op.IsLoad() || v.Accessed() == nil || !unwritten(v.Accessed()))
		})
	}
}

func (u *Coarsening) parts(b *ir.Block) bool {
	return slices.ContainsFunc(u.along[:], func(d *uniform.Divergence) bool { return d.Divergent(b) || b.Cond != nil && d.Varies(b.Cond) })
}

// closeRegions finds the regions, and gives each one last block. It reports false if one has several ways in or on.
func (u *Coarsening) closeRegions() bool {
	parts := map[*ir.Block]bool{}
	for _, b := range u.f.Blocks {
		parts[b] = u.parts(b)
	}
	for _, first := range u.f.Blocks {
		if !parts[first] || u.regions[first] != nil {
			continue
		}
		r := &region{[]*ir.Block{first}}
		u.regions[first] = r
		var next *ir.Block
		for i := 0; i < len(r.blocks); i++ {
			for _, s := range r.blocks[i].Succs {
				switch {
				case u.regions[s] == r:
				case parts[s] && u.regions[s] == nil:
					u.regions[s], r.blocks = r, append(r.blocks, s)
				case parts[s] || next != nil && next != s:
					return false
				default:
					next = s
				}
			}
		}
		entries := 0
		for _, b := range r.blocks {
			for _, p := range b.Preds {
				if u.regions[p] != r {
					entries++
				}
			}
		}
		if next == nil || entries != 1 || len(first.Preds) != 1 {
			return false // among these are the loops whose count differs between items
		}
		u.gather(r, next)
	}
	return true
}

func (u *Coarsening) gather(r *region, next *ir.Block) {
	last := u.f.NewBlock()
	var phis []*ir.Value
	for _, phi := range next.Phis() {
		phis = append(phis, u.f.NewPhi(last, phi.Type))
	}
	for _, b := range r.blocks {
		if edge := next.PredIndex(b); edge >= 0 {
			for i, phi := range next.Phis() {
				phis[i].Args = append(phis[i].Args, phi.Args[edge])
			}
			b.Redirect(next, last)
		}
	}
	last.Link(next)
	for i, phi := range next.Phis() {
		phi.Args = append(phi.Args, phis[i])
	}
	u.regions[last], r.blocks = r, append(r.blocks, last)
}

func (u *Coarsening) measure() bool {
	flow := u.f.Flow()
	together, apart := 0, 0
	for _, b := range u.f.Blocks {
		if u.regions[b] != nil && flow.Reentered(b) || u.regions[b] == nil && u.parts(b) {
			return false
		}
		carried := 0
		for _, v := range b.Values {
			varies := [2]bool{u.along[0].Varies(v), u.along[1].Varies(v)}
			u.Heavy = u.Heavy || v.Op == ir.Atomic || varies != [2]bool{} && v.Type.IsFloat() && (v.Op == ir.Div || v.Op == ir.Builtin)
			switch {
			case v.Op == ir.Phi && flow.Reentered(b) && varies != [2]bool{}:
				carried++
				u.Carried = max(u.Carried, carried)
			case !v.Op.IsLoad() && v.Op != ir.Store:
			case u.regions[b] != nil:
				apart++
			default:
				together++
				for dim := range varies {
					if flow.Loop(b) != nil && !varies[dim] {
						u.Shared[dim]++
					}
				}
			}
		}
	}
	u.Loops = len(flow.Loops) > 0
	return together > apart
}

// Apply makes each thread run nx by ny adjacent items, each a power of two. A thread at the edge of the range runs those that it has one by one.
// A check gains the item's coordinates as its last Int arguments.
func (u *Coarsening) Apply(nx, ny int) {
	f := u.f
	dims := 1
	if survey.Dims(f)[1] {
		dims = 2
	}
	for v := range f.Values() {
		if v.Op == ir.Check {
			v.Int = int64(dims)
			v.Args = append(v.Args, f.Leaf(ir.GlobalID, ir.I32, 0), f.Leaf(ir.GlobalID, ir.I32, 1))[:len(v.Args)+dims]
		}
	}
	original, entry := slices.Clone(f.Blocks), f.NewBlock()
	b := &ir.Builder{Func: f, Block: entry}
	w := newInterleaver(u, b, [2]int{nx, ny})
	together := w.interleave(original)

	inRange := func(place [2]*ir.Value) *ir.Value {
		ok := b.Bool(true)
		for dim := range dims {
			ok = b.Binary(ir.And, ok, b.Binary(ir.Lt, place[dim], b.Convert(ir.I32, b.Input(ir.I64, format.Input{Kind: format.GridSize, Dim: dim}))))
		}
		return ok
	}
	whole, edge := b.Branch(inRange([2]*ir.Value{w.places[0][nx-1], w.places[1][ny-1]}))
	whole.Link(together)

	head, latch := f.NewBlock(), f.NewBlock()
	edge.Link(head)
	item := f.NewPhi(head, ir.I32, f.Const(ir.I32, 0))
	b.Block = head
	place := [2]*ir.Value{b.Binary(ir.Rem, item, f.Const(ir.I32, int64(nx))), b.Binary(ir.Div, item, f.Const(ir.I32, int64(nx)))}
	for dim, places := range w.places {
		place[dim] = b.Binary(ir.Add, places[0], place[dim])
	}
	inside, outside := b.Branch(inRange(place))
	inside.Link(original[0])
	outside.Link(latch)
	for _, block := range original {
		if block.Succs == nil {
			block.Link(latch)
		}
		for _, v := range block.Values {
			for i, a := range v.Args {
				if a.Op == ir.GlobalID && a.Int < 2 {
					v.Args[i] = place[a.Int]
				}
			}
		}
	}
	b.Block = latch
	next := b.Binary(ir.Add, item, f.Const(ir.I32, 1))
	again, _ := b.Branch(b.Binary(ir.Lt, next, f.Const(ir.I32, int64(nx*ny))))
	again.Link(head)
	item.Args = append(item.Args, next)
	f.Blocks = append([]*ir.Block{entry}, slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return b == entry })...)
}
