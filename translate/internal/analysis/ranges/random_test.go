package ranges_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

var functions = flag.Int("functions", 400, "how many random functions to analyse and run")

// A generator makes a function of branches, checks and loops, on a few variables of one integer type.
type generator struct {
	*rand.Rand
	ir.Builder
	typ    ir.Type
	leaves []*ir.Value
	vars   []*ir.Value
}

func pick[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

// number is usually small, and otherwise near an end of the type.
func (g *generator) number() int64 {
	return g.typ.Wrap(pick(g.Rand, 0, 0, 0, 0, 0, 9, 40, int64(1)<<(g.typ.Bits()-1)) + g.Int64N(9) - 3)
}

func (g *generator) invariant() *ir.Value {
	return pick(g.Rand, pick(g.Rand, g.leaves...), g.Const(g.typ, g.number()))
}

func (g *generator) operand() *ir.Value {
	return pick(g.Rand, pick(g.Rand, g.vars...), g.invariant())
}

func (g *generator) check(cond *ir.Value) {
	g.Emit(ir.Value{Op: ir.Check, Args: []*ir.Value{cond}, Aux: new(ir.Site)})
}

func (g *generator) arithmetic(x, y *ir.Value) *ir.Value {
	op := pick(g.Rand, ir.Add, ir.Add, ir.Add, ir.Sub, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.And, ir.Min, ir.Max, ir.Shr, ir.Shl, ir.Select, ir.Convert)
	switch op {
	case ir.Div, ir.Rem:
		g.check(g.Binary(ir.Ne, y, g.Const(g.typ, 0)))
	case ir.Shl, ir.Shr:
		g.check(g.Binary(ir.Le, g.Const(g.typ, 0), y))
	case ir.Select:
		return g.Select(g.condition(g.operand()), x, y)
	case ir.Convert:
		return g.Convert(g.typ, g.Convert(pick(g.Rand, integers...), x))
	default:
	}
	return g.Binary(op, x, y)
}

// part returns a quotient or a remainder of x, or a part of that.
func (g *generator) part(x *ir.Value) *ir.Value {
	d := g.invariant()
	g.check(g.Binary(ir.Ne, d, g.Const(g.typ, 0)))
	if x = g.Binary(pick(g.Rand, ir.Div, ir.Rem), x, d); g.IntN(3) == 0 {
		return g.part(x)
	}
	return x
}

func (g *generator) condition(x *ir.Value) *ir.Value {
	y := g.operand()
	switch g.IntN(12) {
	case 10:
		x = g.part(x)
	case 11: // the ends of a window
		x, y = g.arithmetic(x, y), g.arithmetic(g.Binary(ir.Add, x, g.invariant()), y)
	case 0:
		return g.Binary(pick(g.Rand, ir.And, ir.Or), g.condition(x), g.condition(y))
	case 1, 2: // as for an index
		x, y = g.Convert(ir.U64, x), g.Convert(ir.U64, y)
	case 3:
		x = g.Binary(ir.Add, x, g.invariant())
	case 4, 5:
		x, y = y, x
	}
	return g.Binary(pick(g.Rand, ir.Lt, ir.Lt, ir.Lt, ir.Lt, ir.Le, ir.Le, ir.Ne, ir.Eq), x, y)
}

// statements assigns only to the variables from first on.
func (g *generator) statements(first, depth int) {
	for range 1 + g.IntN(3) {
		i := first + g.IntN(len(g.vars)-first)
		switch n := g.IntN(10); {
		case n < 3 && depth > 0:
			g.loop(i, depth)
		case n < 5 && depth > 0:
			yes, no := g.Branch(g.condition(g.operand()))
			before := slices.Clone(g.vars)
			g.Block = yes
			g.statements(first, depth-1)
			g.join(no, before)
		case n == 5:
			g.check(g.condition(g.operand()))
		default:
			g.vars[i] = g.arithmetic(pick(g.Rand, g.vars[i], g.operand()), g.operand())
		}
	}
}

// join merges the current block with another, which has other values in the variables.
func (g *generator) join(other *ir.Block, theirs []*ir.Value) {
	b := g.NewBlock()
	g.Block.Link(b)
	other.Link(b)
	for i, v := range g.vars {
		if v != theirs[i] {
			g.vars[i] = g.NewPhi(b, g.typ, v, theirs[i])
		}
	}
	g.Block = b
}

// loop makes a loop on variable i, with its test at the top, at the bottom, or before it and at the bottom.
func (g *generator) loop(i, depth int) {
	form, limit, before := g.IntN(3), g.operand(), slices.Clone(g.vars)
	var skipped, exit *ir.Block
	if form == 2 {
		g.Block, skipped = g.Branch(g.Binary(ir.Lt, g.vars[i], limit))
	}
	head := g.NewBlock()
	g.Block.Link(head)
	for j := i; j < len(g.vars); j++ {
		g.vars[j] = g.NewPhi(head, g.typ, g.vars[j])
	}
	g.Block = head
	test := func() {
		cond := g.Binary(ir.Lt, g.vars[i], limit)
		if g.IntN(2) == 0 {
			cond = g.condition(g.vars[i])
		}
		g.Block, exit = g.Branch(cond)
	}
	after := slices.Clone(g.vars)
	if form == 0 {
		test()
	}
	g.statements(min(i+1, len(g.vars)-1), depth-1)
	if j := i + 1; j < len(g.vars) && g.IntN(3) == 0 { // a second counter
		g.vars[j] = g.Binary(ir.Add, after[j], g.invariant())
	}
	switch g.IntN(6) {
	case 0:
		g.vars[i] = g.arithmetic(g.vars[i], g.operand())
	case 1:
		g.vars[i] = g.Binary(ir.Add, g.vars[i], g.arithmetic(g.invariant(), g.invariant()))
	case 2:
		g.vars[i] = g.Binary(pick(g.Rand, ir.Shr, ir.Div), g.vars[i], g.Const(g.typ, 2))
	default:
		g.vars[i] = g.Binary(ir.Add, g.vars[i], pick(g.Rand, g.Const(g.typ, 1), g.invariant()))
	}
	if form != 0 {
		after = slices.Clone(g.vars)
		test()
	}
	g.Block.Link(head)
	for j, phi := range head.Phis() {
		phi.Args = append(phi.Args, g.vars[i+j])
	}
	if g.Block, g.vars = exit, after; skipped != nil {
		g.join(skipped, before)
	}
}

func generate(seed uint64) *generator {
	f := ir.NewFunc(new(ir.Unit))
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), Builder: ir.Builder{Func: f, Block: f.Blocks[0]}}
	g.typ = pick(g.Rand, ir.I8, ir.I8, ir.U8, ir.I64, ir.I64, ir.U64)
	for i := range int64(3) {
		g.leaves = append(g.leaves, f.Input(g.typ, format.Input{Kind: format.Scalar, Offset: i, Size: int(g.typ.Size()), Signed: g.typ.IsSigned()}))
	}
	g.leaves = append(g.leaves, g.Convert(g.typ, f.Leaf(ir.GlobalID, ir.I64, 0)))
	for range 4 {
		g.vars = append(g.vars, g.invariant())
	}
	g.loop(0, 3)
	g.statements(0, 2)
	return g
}

// A claim is what the analysis says of a value, when an item gets to another.
type claim struct {
	of    *ir.Value
	truth int64 // of a condition, which it has if the term is natural
	term  *ranges.Term
	step  int64
}

// run executes one item for a while, and calls visit before each value, with the values so far.
func run(f *ir.Func, inputs []int64, item int64, visit func(v *ir.Value, get func(*ir.Value) int64)) {
	values := make([]int64, f.NumValues())
	get := func(v *ir.Value) int64 {
		switch v.Op {
		case ir.Const:
			return v.Int
		case ir.Input:
			return inputs[v.Int]
		case ir.GlobalID:
			return item
		default:
			return values[v.ID]
		}
	}
	for b, fuel := f.Blocks[0], 800; fuel > 0; fuel-- {
		for _, v := range b.Values[len(b.Phis()):] {
			visit(v, get)
			x, y := get(v.Args[0]), get(v.Args[len(v.Args)-1])
			switch {
			case v.Op == ir.Check && x == 0:
				return
			case v.Op == ir.Check:
			case v.Op == ir.Select:
				values[v.ID] = get(v.Args[2-x])
			case v.Op == ir.Convert:
				values[v.ID] = v.Type.Wrap(x)
			default:
				z, _ := ir.Evaluate(v.Op, v.Args[0].Type, x, y)
				values[v.ID] = v.Type.Wrap(z)
			}
		}
		if b.Succs == nil {
			return
		}
		next := b.Succs[0]
		if b.Cond != nil && get(b.Cond) == 0 {
			next = b.Succs[1]
		}
		var incoming []int64
		for _, phi := range next.Phis() {
			incoming = append(incoming, get(phi.Args[next.PredIndex(b)]))
		}
		for i, phi := range next.Phis() {
			values[phi.ID] = incoming[i]
		}
		b = next
	}
}

// Whatever an item computes lies in the range for its launch, and that lies in the range for all launches.
func TestRandomFunctions(t *testing.T) {
	var claimed, useful int
	for seed := range uint64(*functions) {
		g := generate(seed)
		if err := g.Verify(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		a, p := ranges.Analyze(g.Func, ranges.NewTerms()), ranges.NewProgram()
		claims := make([][]claim, g.NumValues())
		for v := range g.Values() {
			add := func(of *ir.Value, truth int64, term *ranges.Term) {
				step := p.Add(term, func(in format.Input) int64 { return g.Input(ir.I64, in).Int })
				claims[v.ID] = append(claims[v.ID], claim{of, truth, term, step})
			}
			at := a.Before(v)
			for _, x := range v.Args {
				switch {
				case v.Op == ir.Phi:
				case x.Type == ir.Bool:
					add(x, 1, a.Holds(x, true, at))
				case a.Computable(x):
					add(x, 0, a.Op(guard.Meet, a.Exact(x), a.At(x, at)))
				default:
					add(x, 0, a.Op(guard.Add, a.At(x, at), a.Reachable(at)))
				}
			}
			if v.Op.IsCompare() {
				add(v, 0, a.Holds(v, false, at))
				add(v, 1, a.Holds(v, true, at))
			}
		}
		results := make([]guard.Interval, len(p.Steps))
		for range 12 {
			inputs := []int64{g.number(), g.number(), g.number(), 1 + g.Int64N(4)}
			p.Steps.Holds(inputs, results)
			for item := range inputs[3] {
				run(g.Func, inputs, item, func(v *ir.Value, get func(*ir.Value) int64) {
					for _, c := range claims[v.ID] {
						r, x := results[c.step], get(c.of)
						if c.of == v {
							x, _ = ir.Evaluate(v.Op, v.Args[0].Type, get(v.Args[0]), get(v.Args[1]))
						}
						ok, says := guard.Point(x).Within(r), r != ranges.TypeRange(c.of.Type)
						if c.of.Type == ir.Bool {
							says = r.Within(ranges.Natural)
							ok = !says || x == c.truth
						}
						if claimed++; says {
							useful++
						}
						if !ok || !r.Within(c.term.Always()) {
							t.Fatalf("seed %d, inputs %v, item %d: before %s, %s is %d, and its term is %v, or %v for any launch\n%s",
								seed, inputs, item, v, c.of, x, r, c.term.Always(), g.Func)
						}
					}
				})
			}
		}
	}
	if 4*useful < claimed {
		t.Errorf("only %d of %d claims said anything", useful, claimed)
	}
}
