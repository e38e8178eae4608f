package bounds

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Go's int has 64 bits, and a GPU's registers 32. Narrowing starts from what is small by nature, indexes and
// counters, and works back through what they are computed from. A hash or a seed is left alone, since a guard that
// asked it to be small would fail.

// maxGrid leaves room in an int32 for the threads that round a grid up to whole groups.
const maxGrid = 1<<31 - 1<<24

var (
	int32s     = guard.Interval{Lo: math.MinInt32, Hi: math.MaxInt32}
	naturals32 = guard.Interval{Lo: 0, Hi: math.MaxInt32}
)

type narrower struct {
	prover
	chosen   map[*ir.Value]bool
	natural  map[*ir.Value]bool // a division whose operands are not negative
	unsigned map[*ir.Value]bool // a comparison of a 32-bit index with a length
	tried    map[attempt]bool
	divisors map[*ranges.Term]bool
}

type attempt struct {
	v      *ir.Value
	sample ranges.Sample
}

// Narrow32 computes in 32 bits what the guard can show to fit.
//
//	i i64 = add globalid0 k      becomes     k.1 i32 = convert k
//	at i64 = elem 0 i [4]                    i i32 = add globalid0:i32 k.1 nowrap
//	                                         at i64 = elem 0 i [4]
func (g *Guard) Narrow32(f *ir.Func) {
	n := &narrower{
		prover: g.prover(f), chosen: map[*ir.Value]bool{}, natural: map[*ir.Value]bool{}, unsigned: map[*ir.Value]bool{},
		tried: map[attempt]bool{}, divisors: map[*ranges.Term]bool{},
	}
	for dim := range int64(3) {
		n.require(n.Grid(dim), guard.Interval{Lo: 0, Hi: maxGrid}, ranges.Place{})
	}
	g.Narrow = true
	for v := range f.Values() {
		if v.Op == ir.Elem {
			n.want(v.Args[1], ranges.Usual)
		}
	}
	for v := range f.Values() {
		switch {
		case v.Op == ir.Lt && v.Args[0].Type == ir.U64 && ranges.Strip(v.Args[0]).Type == ir.I32 && n.isLength(ranges.Strip(v.Args[1])):
			// A negative index is above every length in 32 bits, too.
			n.require(n.Exact(ranges.Strip(v.Args[1])), naturals32, n.Before(v))
			n.chosen[v], n.unsigned[v] = true, true
		case v.Op.IsCompare() && wide(v.Args[0]):
			if slices.ContainsFunc(v.Args, n.counts) {
				n.choose(v, ranges.Usual)
			} else if !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return n.Computable(a) && a.Op != ir.Const }) {
				n.choose(v, ranges.Large)
			}
		case v.Op == ir.Convert && wide(v.Args[0]) && !wide(v) && !n.Computable(v.Args[0]):
			n.choose(v, ranges.Large)
		case (v.Op == ir.Div || v.Op == ir.Rem) && wide(v):
			n.want(v, ranges.Large)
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
	v = ranges.Strip(v)
	if v.Op == ir.Add && v.Args[0].Op == ir.Phi {
		v = v.Args[0]
	}
	return n.IsCounter(v) || n.chosen[v] || v.Op == ir.GlobalID || v.Op == ir.LocalID || v.Op == ir.GroupID
}

// want narrows v if it can, and what v is computed from.
func (n *narrower) want(v *ir.Value, sample ranges.Sample) {
	if v = ranges.Strip(v); wide(v) && (v.Op == ir.Phi || v.Op == ir.Select || ranges.Computes(v) && v.Op != ir.Convert) {
		n.choose(v, sample)
	}
}

// choose narrows v if its result and operands fit in that sample launch.
func (n *narrower) choose(v *ir.Value, sample ranges.Sample) {
	if n.chosen[v] || n.tried[attempt{v, sample}] || n.guard.full() {
		return
	}
	n.tried[attempt{v, sample}] = true
	operands, at := v.Args, n.Before(v)
	var needed []*ranges.Term
	if wide(v) {
		needed = append(needed, n.Of(v))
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
			needed = append(needed, n.At(a, at))
		}
	}
	// These make a small value of a large one, so their operands are no indexes.
	if v.Op == ir.Div || v.Op == ir.Rem || v.Op == ir.And || v.Op == ir.Shr {
		sample = ranges.Large
	}
	within := int32s
	fits := func() bool {
		return !slices.ContainsFunc(needed, func(t *ranges.Term) bool { return !t.In(sample).Within(within) })
	}
	if operands[0].Type == ir.U64 {
		within = naturals32
	} else if v.Op == ir.Div || v.Op == ir.Rem {
		if within = naturals32; !fits() || !n.probablyNatural(v.Args[0], ranges.Strip(v.Args[1])) {
			within = int32s
		}
	}
	if !fits() {
		return
	}
	for _, t := range needed {
		n.require(t, within, at)
	}
	n.chosen[v], n.natural[v] = true, within == naturals32
	for _, a := range operands {
		n.want(a, sample)
	}
}

// probablyNatural reports whether v stays natural when the scalars that it adds, other than its divisor, are negative.
func (n *narrower) probablyNatural(v, divisor *ir.Value) bool {
	added := map[format.Input]bool{}
	for _, t := range n.Polynomial(v) {
		if len(t.Factors) == 1 && t.Factors[0] != divisor && t.Factors[0].Op == ir.Input {
			added[n.f.Inputs[t.Factors[0].Int]] = true
		}
	}
	return n.Of(v).With(func(in format.Input, t *ranges.Term) guard.Interval {
		if in.Kind == format.Scalar && t.Always().Lo < 0 && added[in] {
			return guard.Point(-tuning.SampleLaunches[ranges.Large].Grid[0])
		}
		return t.In(ranges.Usual)
	}).Within(ranges.Natural)
}

// rewrite replaces each chosen value by an extension of a 32-bit one. The builder cancels conversions back and forth.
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
	n.narrowCoordinates()
}

// reciprocals returns, for divisions by a value of the launch's, a multiplier and a shift that the guard computes.
// If the dividend is the launch's too, it gives the quotient alone.
func (n *narrower) reciprocals() map[*ir.Value][2]*ir.Value {
	found := map[*ir.Value][2]*ir.Value{}
	for v := range n.f.Values() {
		if v.Op != ir.Div && v.Op != ir.Rem || !n.natural[v] || v.Args[1].Op == ir.Const || !n.Computable(v.Args[1]) {
			continue
		}
		// Where the divisor is out of range, the division is not reached, and any multiplier serves.
		d := n.Op(guard.Min, n.Op(guard.Max, n.Exact(v.Args[1]), n.Point(1)), n.Point(naturals32.Hi))
		whole := v.Op == ir.Div && n.Computable(v.Args[0])
		if whole {
			d = n.Op(guard.Min, n.Op(guard.Max, n.Op(guard.Div, n.Exact(v.Args[0]), d), n.Point(0)), n.Point(naturals32.Hi))
		}
		if !n.divisors[d] && len(n.divisors) == tuning.Divisors {
			continue
		}
		n.divisors[d] = true
		if n.requireOneNumber(d); whole {
			found[v] = [2]*ir.Value{n.f.Leaf(ir.Computed, ir.I32, n.step(d))}
			n.NoteStep(n.step(d), d)
			continue
		}
		m := n.Op(guard.Reciprocal, d, d)
		found[v] = [2]*ir.Value{n.f.Leaf(ir.Computed, ir.U32, n.step(m)), n.f.Leaf(ir.Computed, ir.U32, n.step(n.Op(guard.Log2, d, d)))}
		n.guard.divisors[n.step(m)] = n.step(d)
		n.NoteStep(n.step(d), d)
	}
	return found
}

// requireOneNumber makes the guard fail unless t has just one value. A leaf that is computed from it may be used
// anywhere, so it must not be empty, as it is if an operand divides by zero: that would meet every requirement.
func (n *narrower) requireOneNumber(t *ranges.Term) {
	spread := n.Op(guard.Sub, t, t)
	n.require(spread, guard.Point(0), ranges.Place{})
	n.guard.program.Require(n.Point(0), spread, inputsOf(n.f))
}

var highProduct = &ir.Function{Name: "high product", C: "(ulong)$0 * $1 >> 32"} // PoCL's mul_hi is slow

// narrowed emits the 32-bit form of v.
func (n *narrower) narrowed(b *ir.Builder, v *ir.Value, low func(*ir.Value) *ir.Value, reciprocals map[*ir.Value][2]*ir.Value) *ir.Value {
	noWrap := func(op ir.Op, args ...*ir.Value) *ir.Value {
		return b.Emit(ir.Value{Op: op, Type: args[0].Type, Args: args, NoWrap: true})
	}
	if v.Op == ir.Select {
		return b.Select(v.Args[0], low(v.Args[1]), low(v.Args[2]))
	}
	x := low(v.Args[0])
	switch {
	case v.Op == ir.Convert:
		return x
	case v.Op == ir.Neg:
		return noWrap(ir.Sub, b.Const(ir.I32, 0), x)
	case len(v.Args) == 1:
		return b.Op(v.Op, ir.I32, x)
	case v.Op == ir.Shl && v.Args[1].Op == ir.Const && v.Args[1].Int < 31:
		return noWrap(ir.Mul, x, b.Const(ir.I32, 1<<v.Args[1].Int))
	case v.Op == ir.Shl || v.Op == ir.Shr:
		return b.Binary(v.Op, x, v.Args[1])
	}
	y := low(v.Args[1])
	switch r, known := reciprocals[v]; {
	case n.unsigned[v]:
		return b.Binary(ir.Lt, b.Convert(ir.U32, x), b.Convert(ir.U32, y))
	case known && r[1] == nil:
		return r[0]
	case known:
		twice := b.Binary(ir.Shl, b.Convert(ir.U32, x), b.Int(1))
		q := b.Convert(ir.I32, noWrap(ir.Shr, b.Emit(ir.Value{Op: ir.Builtin, Type: ir.U32, Aux: highProduct, Args: []*ir.Value{twice, r[0]}}), r[1]))
		if v.Op == ir.Div {
			return q
		}
		return noWrap(ir.Sub, x, noWrap(ir.Mul, q, y))
	case (v.Op == ir.Div || v.Op == ir.Rem) && n.natural[v]:
		return b.Convert(ir.I32, b.Binary(v.Op, b.Convert(ir.U32, x), b.Convert(ir.U32, y)))
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul:
		return noWrap(v.Op, x, y)
	}
	return b.Binary(v.Op, x, y)
}

// narrowCoordinates makes the item's coordinates 32-bit values.
func (n *narrower) narrowCoordinates() {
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
