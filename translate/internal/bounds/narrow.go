package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Go's int has 64 bits, and a GPU's registers 32. Narrowing starts from what is small by nature, indexes and
// counters, and works back through what they are computed from. A hash or a seed is left alone, since a guard that
// asked it to be small would fail.

const (
	maxGrid     = 1<<31 - 1<<24
	maxDivisors = 4 // each takes two parameters
)

type narrower struct {
	*analysis
	guard    *Guard
	chosen   map[*ir.Value]bool
	natural  map[*ir.Value]bool // a division whose operands are not negative
	unsigned map[*ir.Value]bool // a comparison of a 32-bit index with a length
	tried    map[attempt]bool
	divisors map[*term]bool
}

type attempt struct {
	v     *ir.Value
	trial int
}

// Narrow32 computes in 32 bits what the guard can show to fit.
func (g *Guard) Narrow32(f *ir.Func) {
	n := &narrower{g.analyze(f), g, map[*ir.Value]bool{}, map[*ir.Value]bool{}, map[*ir.Value]bool{}, map[attempt]bool{}, map[*term]bool{}}
	for dim := range int64(3) {
		g.require(n.analysis, n.launchInput(format.GridSize, dim), guard.Interval{Lo: 0, Hi: maxGrid}, nil)
	}
	g.Narrow = true
	for v := range f.Values() {
		if v.Op == ir.Elem {
			n.want(v.Args[1], usual)
		}
	}
	for v := range f.Values() {
		switch {
		case v.Op == ir.Lt && v.Args[0].Type == ir.U64 && strip(v.Args[0]).Type == ir.I32 && n.isLength(strip(v.Args[1])):
			// A negative index is above every length in 32 bits, too.
			g.require(n.analysis, n.root.exact(strip(v.Args[1])), naturals32, n.places[v.ID])
			n.chosen[v], n.unsigned[v] = true, true
		case v.Op.IsCompare() && wide(v.Args[0]):
			if slices.ContainsFunc(v.Args, n.counts) {
				n.choose(v, usual)
			} else if !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return n.root.fixed(a) && a.Op != ir.Const }) {
				n.choose(v, large)
			}
		case v.Op == ir.Convert && wide(v.Args[0]) && !wide(v) && !n.root.fixed(v.Args[0]):
			n.choose(v, large)
		case (v.Op == ir.Div || v.Op == ir.Rem) && wide(v):
			n.want(v, large)
		}
	}
	n.rewrite()
}

func wide(v *ir.Value) bool { return v.Type == ir.I64 || v.Type == ir.U64 }

func (n *narrower) isLength(v *ir.Value) bool {
	return v.Op == ir.Input && n.f.Inputs[v.Int].Kind == format.Length
}

// counts reports whether v is an index, an item's place or a loop's counter.
func (n *narrower) counts(v *ir.Value) bool {
	v = strip(v)
	if v.Op == ir.Add && v.Args[0].Op == ir.Phi {
		v = v.Args[0]
	}
	if v.Op == ir.Phi {
		if l := n.root.headed(v); l != nil && n.root.step(v, l) != nil {
			return true
		}
	}
	return n.chosen[v] || v.Op == ir.GlobalID || v.Op == ir.LocalID || v.Op == ir.GroupID
}

// want narrows v if it can, and what v is computed from.
func (n *narrower) want(v *ir.Value, trial int) {
	if v = strip(v); wide(v) && (v.Op == ir.Phi || v.Op == ir.Select || computes(v) && v.Op != ir.Convert) {
		n.choose(v, trial)
	}
}

// choose narrows v if its result and operands fit in that trial.
func (n *narrower) choose(v *ir.Value, trial int) {
	if n.chosen[v] || n.tried[attempt{v, trial}] || n.guard.full() {
		return
	}
	n.tried[attempt{v, trial}] = true
	operands, at := v.Args, n.places[v.ID]
	var needed []*term
	if wide(v) {
		needed = append(needed, n.root.rangeOf(v))
	}
	switch v.Op {
	case ir.Select:
		operands = operands[1:]
	case ir.Phi:
	case ir.Shl, ir.Shr:
		operands = operands[:1]
		fallthrough
	default:
		for _, a := range operands {
			needed = append(needed, n.root.rangeAt(a, at))
		}
	}
	// These make a small value of a large one, so their operands are no indexes.
	if v.Op == ir.Div || v.Op == ir.Rem || v.Op == ir.And || v.Op == ir.Shr {
		trial = large
	}
	within := int32s
	fits := func() bool {
		return !slices.ContainsFunc(needed, func(t *term) bool { return !t.trials[trial].Within(within) })
	}
	if operands[0].Type == ir.U64 {
		within = naturals32
	} else if v.Op == ir.Div || v.Op == ir.Rem {
		if within = naturals32; !fits() || !n.probablyNatural(v.Args[0], strip(v.Args[1])) {
			within = int32s
		}
	}
	if !fits() {
		return
	}
	for _, t := range needed {
		n.guard.require(n.analysis, t, within, at)
	}
	n.chosen[v], n.natural[v] = true, within == naturals32
	for _, a := range operands {
		n.want(a, trial)
	}
}

// probablyNatural reports whether v stays natural when the scalars that it adds, other than its divisor, are negative.
func (n *narrower) probablyNatural(v, divisor *ir.Value) bool {
	return n.root.rangeOf(v).with(func(in *term) guard.Interval {
		if n.f.Inputs[in.lo].Kind == format.Scalar && in.always.Lo < 0 && slices.ContainsFunc(n.polynomial(v), func(m monomial) bool {
			return m.factors[1] == nil && m.factors[0] != nil && m.factors[0] != divisor && m.factors[0].Op == ir.Input && m.factors[0].Int == in.lo
		}) {
			return guard.Point(-trials[large].grid[0])
		}
		return in.trials[usual]
	}, map[*term]guard.Interval{}).Within(natural)
}

func (n *narrower) rewrite() {
	b := &ir.Builder{Func: n.f}
	low := func(v *ir.Value) *ir.Value { return b.Convert(ir.I32, v.Current()) }
	reciprocals := n.reciprocals()
	var phis []*ir.Value
	for _, block := range n.f.Blocks {
		values := block.Values
		block.Values, b.Block = nil, block
		var extensions []*ir.Value
		for _, v := range values {
			if b.Pos = v.Pos; v.Op != ir.Phi {
				block.Append(extensions...)
				extensions = nil
			}
			switch {
			case !n.chosen[v]:
				block.Append(v)
			case v.Op == ir.Phi:
				phi := n.f.NewValue(ir.Value{Op: ir.Phi, Type: ir.I32, Args: v.Args, Name: v.Name, Pos: v.Pos})
				block.Append(phi)
				phis, extensions = append(phis, phi), append(extensions, n.f.NewValue(ir.Value{Op: ir.Convert, Type: v.Type, Args: []*ir.Value{phi}}))
				v.Replace(extensions[len(extensions)-1])
			default:
				w := n.narrowed(b, v, low, reciprocals)
				if w.Name == "" && !w.Op.IsLeaf() {
					w.Name = v.Name
				}
				v.Replace(b.Convert(v.Type, w))
			}
		}
		block.Append(extensions...)
	}
	for _, phi := range phis {
		for i, p := range phi.Block.Preds {
			b.Block, b.Pos = p, nil
			phi.Args[i] = low(phi.Args[i])
		}
	}
	n.f.Resolve()
	n.narrowPlaces()
}

// reciprocals returns, for divisions by a value of the launch's, a multiplier and a shift that the guard computes.
func (n *narrower) reciprocals() map[*ir.Value][2]*ir.Value {
	found := map[*ir.Value][2]*ir.Value{}
	for v := range n.f.Values() {
		if v.Op != ir.Div && v.Op != ir.Rem || !n.natural[v] || v.Args[1].Op == ir.Const || !n.root.fixed(v.Args[1]) {
			continue
		}
		// Where the divisor is out of range, the division is not reached, and any multiplier serves.
		d := n.op(guard.Min, n.op(guard.Max, n.root.exact(v.Args[1]), n.point(1)), n.point(naturals32.Hi))
		if !n.divisors[d] && len(n.divisors) == maxDivisors {
			continue
		}
		n.divisors[d] = true
		m := n.op(guard.Reciprocal, d, d)
		n.guard.require(n.analysis, n.op(guard.Union, m, n.point(1)), natural, nil)
		found[v] = [2]*ir.Value{n.f.Leaf(ir.Computed, ir.U32, n.guard.step(m)), n.f.Leaf(ir.Computed, ir.U32, n.guard.step(n.op(guard.Log2, d, d)))}
	}
	return found
}

var highProduct = &ir.Function{Name: "high product", C: "(ulong)$0 * $1 >> 32"} // PoCL's mul_hi is slow

func (n *narrower) narrowed(b *ir.Builder, v *ir.Value, low func(*ir.Value) *ir.Value, reciprocals map[*ir.Value][2]*ir.Value) *ir.Value {
	safe := func(op ir.Op, args ...*ir.Value) *ir.Value {
		return b.Emit(ir.Value{Op: op, Type: args[0].Type, Args: args, NoWrap: true})
	}
	if v.Op == ir.Select {
		return b.Select(v.Args[0], low(v.Args[1]), low(v.Args[2]))
	}
	x := low(v.Args[0])
	switch {
	case v.Op == ir.Convert:
		return x
	case len(v.Args) == 1:
		return b.Op(v.Op, ir.I32, x)
	case v.Op == ir.Shl && v.Args[1].Op == ir.Const && v.Args[1].Int < 31:
		return safe(ir.Mul, x, b.Const(ir.I32, 1<<v.Args[1].Int))
	case v.Op == ir.Shl || v.Op == ir.Shr:
		return b.Binary(v.Op, x, v.Args[1])
	}
	y := low(v.Args[1])
	switch r, known := reciprocals[v]; {
	case n.unsigned[v]:
		return b.Binary(ir.Lt, b.Convert(ir.U32, x), b.Convert(ir.U32, y))
	case known:
		twice := b.Binary(ir.Shl, b.Convert(ir.U32, x), b.Int(1))
		q := b.Convert(ir.I32, safe(ir.Shr, b.Emit(ir.Value{Op: ir.Builtin, Type: ir.U32, Aux: highProduct, Args: []*ir.Value{twice, r[0]}}), r[1]))
		if v.Op == ir.Div {
			return q
		}
		return safe(ir.Sub, x, safe(ir.Mul, q, y))
	case (v.Op == ir.Div || v.Op == ir.Rem) && n.natural[v]:
		return b.Convert(ir.I32, b.Binary(v.Op, b.Convert(ir.U32, x), b.Convert(ir.U32, y)))
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul:
		return safe(v.Op, x, y)
	}
	return b.Binary(v.Op, x, y)
}

// narrowPlaces makes the item's coordinates 32-bit values.
func (n *narrower) narrowPlaces() {
	entry := n.f.Blocks[0]
	extended := map[*ir.Value]*ir.Value{}
	var added []*ir.Value
	n.f.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op != ir.GlobalID && v.Op != ir.LocalID && v.Op != ir.GroupID {
			return v
		}
		if extended[v] == nil {
			extended[v] = n.f.NewValue(ir.Value{Op: ir.Convert, Type: ir.I64, Block: entry, Args: []*ir.Value{n.f.Leaf(v.Op, ir.I32, v.Int)}})
			added = append(added, extended[v])
		}
		return extended[v]
	})
	entry.Values = append(added, entry.Values...)
}
