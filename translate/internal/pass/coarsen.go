package pass

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Thread coarsening gives each thread several adjacent items. Items run in no promised order, so the thread may
// interleave them. Where they must take the same path, each value is computed once for each item that it differs in,
// and what they have in common, such as a loop's counter or a row's element, is computed and loaded once. Where their
// paths may part, they run one after another.
//
//	k f32 = load &scale 0                 k f32 = load &scale 0
//	at i64 = elem 0 globalid0 [4]    =>   at i64 = elem 0 globalid0 [4]
//	store &a at k                         next i64 = elem at 4 [1]
//	                                      store &a at k
//	                                      store &a next k

// A Coarsening is a function that can run several items in each thread.
type Coarsening struct {
	f         *ir.Func
	unwritten func(*ir.Object) bool
	along     [2]*uniform.Divergence // what differs between items along X, and along Y
	regions   map[*ir.Block]*region
	dims      [2]bool
	borders   []border
	plain     *ir.Func // with its branches at the borders, if it has any

	Shared  [2]int // loads in loops that are the same for all items along X, along Y
	Carried int    // values that each item carries round a loop
	Loops   bool
	Heavy   bool // items spend their time on atomics, divisions or library functions, and not on loads
}

// A region is blocks in which the items' paths may part. The first is its one way in, and the last its way out.
type region struct{ blocks []*ir.Block }

// PlanCoarsening prepares f, whose coordinates have 32 bits. A thread may get several items along X, Y or both.
// It returns nil if they cannot share a thread to any gain.
func PlanCoarsening(f *ir.Func, unwritten func(*ir.Object) bool, dims [2]bool) *Coarsening {
	for o := range survey.Named(f) {
		if o.Space == ir.Private {
			return nil // each item would need a copy
		}
	}
	IfConvert(f)
	Tidy(f)
	c := &Coarsening{f: f, unwritten: unwritten, regions: map[*ir.Block]*region{}, dims: dims}
	if borders, taken := findBorders(f, dims); borders != nil {
		c.borders, c.plain = borders, f.Clone()
		for b, side := range taken {
			b.Cond = f.Bool(side == 0)
		}
		Tidy(f)
	}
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
	c.analyse()
	if !c.closeRegions() {
		return nil
	}
	c.analyse()
	if !c.measure() {
		return nil
	}
	return c
}

// analyse takes memory that may be written to differ for each item, so that each makes its own accesses to it.
func (c *Coarsening) analyse() {
	for dim := range c.along {
		c.along[dim] = uniform.Analyze(c.f, func(v *ir.Value) bool {
			return v.Op == ir.GlobalID && v.Int == int64(dim) && c.dims[dim] || v.Block != nil && c.regions[v.Block] != nil ||
				v.Op.Accesses() && (!v.Op.IsLoad() || v.Accessed() == nil || !c.unwritten(v.Accessed()))
		})
	}
}

// parts reports whether the items of a thread may part at the end of b, or may have parted before it.
func (c *Coarsening) parts(b *ir.Block) bool {
	return slices.ContainsFunc(c.along[:], func(d *uniform.Divergence) bool { return d.Divergent(b) || b.Cond != nil && d.Varies(b.Cond) })
}

// closeRegions finds the regions, and gives each one last block. It reports false if one has several ways in or on.
func (c *Coarsening) closeRegions() bool {
	parts := map[*ir.Block]bool{}
	for _, b := range c.f.Blocks {
		parts[b] = c.parts(b)
	}
	for _, first := range c.f.Blocks {
		if !parts[first] || c.regions[first] != nil {
			continue
		}
		r := &region{[]*ir.Block{first}}
		c.regions[first] = r
		var next *ir.Block
		for i := 0; i < len(r.blocks); i++ {
			for _, s := range r.blocks[i].Succs {
				switch {
				case c.regions[s] == r:
				case parts[s] && c.regions[s] == nil:
					c.regions[s], r.blocks = r, append(r.blocks, s)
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
				if c.regions[p] != r {
					entries++
				}
			}
		}
		if next == nil || entries != 1 || len(first.Preds) != 1 {
			return false // among these are the loops whose count differs between items
		}
		last := joinEdges(c.f, r.blocks, next)
		c.regions[last], r.blocks = r, append(r.blocks, last)
	}
	return true
}

// measure fills in the counts, and reports whether most accesses lie outside the regions, and all loops do.
func (c *Coarsening) measure() bool {
	flow := c.f.Flow()
	together, apart := 0, 0
	for _, b := range c.f.Blocks {
		if c.regions[b] != nil && flow.Reentered(b) || c.regions[b] == nil && c.parts(b) {
			return false
		}
		carried := 0
		for _, v := range b.Values {
			varies := [2]bool{c.along[0].Varies(v), c.along[1].Varies(v)}
			c.Heavy = c.Heavy || v.Op == ir.Atomic || varies != [2]bool{} && v.Type.IsFloat() && (v.Op == ir.Div || v.Op == ir.Builtin)
			switch {
			case v.Op == ir.Phi && flow.Reentered(b) && varies != [2]bool{}:
				carried++
				c.Carried = max(c.Carried, carried)
			case !v.Op.IsLoad() && v.Op != ir.Store:
			case c.regions[b] != nil:
				apart++
			default:
				together++
				for dim := range varies {
					if flow.Loop(b) != nil && !varies[dim] {
						c.Shared[dim]++
					}
				}
			}
		}
	}
	c.Loops = len(flow.Loops) > 0
	return together > apart
}

// Apply gives each thread per items along X and Y, each a power of two. A check gains its item's coordinates as its
// last Int arguments.
//
// A thread at the edge of the range, or at a [border], runs the items that it has in a plain loop. Where the only gain is wide accesses,
// that loop also serves a slice that is not aligned for them, which is rare. But a loop that shares loads, or rows
// whose length the launch decides, are worth an interleaved body for every alignment, so those are left to [Widen].
func (c *Coarsening) Apply(per [3]int) {
	f := c.f
	place := []*ir.Value{f.Leaf(ir.GlobalID, ir.I32, 0)}
	if survey.Dims(cmp.Or(c.plain, f))[1] {
		place = append(place, f.Leaf(ir.GlobalID, ir.I32, 1))
	}
	single := c.plain
	if single == nil {
		single = f.Clone()
	}
	for _, body := range []*ir.Func{f, single} {
		for v := range body.Values() {
			if v.Op == ir.Check {
				v.Int, v.Args = int64(len(place)), append(v.Args, place...)
			}
		}
	}
	interleave(c, per)
	Tidy(f) // shows which accesses are adjacent
	shareLoads(f, c.unwritten)
	var needs []multiple
	if w := planWidening(f, c.unwritten, per); !c.Loops && !slices.ContainsFunc(w.needs, multiple.isInput) {
		w.apply(f)
		needs = w.needs
	}

	interleaved := f.Blocks[0]
	b := &ir.Builder{Func: f, Block: newEntry(f)}
	ok := testMultiples(b, needs)
	for dim, n := range per {
		if n > 1 {
			last := b.Emit(plus(f, f.Leaf(ir.GlobalID, ir.I32, int64(dim)), n-1))
			ok = b.Binary(ir.And, ok, b.Binary(ir.Lt, last, gridSize(b, dim)))
		}
	}
	whole, other := b.Branch(b.Binary(ir.And, ok, allInside(b, c.borders, per)))
	whole.Link(interleaved)
	b.Block = other
	loopOverItems(b, single, per)
}

// plus returns v + n, for a sum that is known to fit. A coordinate does, since narrowing leaves room above the range.
func plus(f *ir.Func, v *ir.Value, n int) ir.Value {
	return ir.Value{Op: ir.Add, Type: ir.I32, Args: []*ir.Value{v, f.Const(ir.I32, int64(n))}, NoWrap: true, Pos: v.Pos}
}
