package ir_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

var (
	bytes    = []ir.Type{ir.I8, ir.U8}
	integers = []ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.U8, ir.U16, ir.U32, ir.U64}
	numbers  = append([]ir.Type{ir.F32, ir.F64}, integers...)

	comparisons = []ir.Op{ir.Eq, ir.Ne, ir.Lt, ir.Le}
	onFloats    = append([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Min, ir.Max}, comparisons...)
	binary      = append([]ir.Op{ir.Rem, ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr}, onFloats...)
)

// A prover holds the simplifier to plain evaluation, for every value of two 8-bit variables.
type prover struct {
	*testing.T
	ir.Builder
	x, y   *ir.Value
	tables map[*ir.Value][]result // of operands
	proved int
}

func newProver(t *testing.T, of ir.Type) *prover {
	f := ir.NewFunc(new(ir.Unit))
	p := &prover{T: t, Builder: ir.Builder{Func: f, Block: f.Blocks[0]}, tables: map[*ir.Value][]result{}}
	p.x, p.y = f.Leaf(ir.Input, of, 0), f.Leaf(ir.Input, of, 1)
	for i := range int64(1 << 16) {
		p.tables[p.y] = append(p.tables[p.y], result{of.Wrap(i >> 8), true})
		if i < 1<<8 {
			p.tables[p.x] = append(p.tables[p.x], result{of.Wrap(i), true})
		}
	}
	return p
}

// table returns v for each x + y<<8. It is short if v does not depend on y, or on either: see [at].
func (p *prover) table(v *ir.Value) []result {
	if v.Op == ir.Const {
		return []result{{v.Int, true}}
	}
	if known := p.tables[v]; known != nil {
		return known
	}
	var args [][]result
	n := 1
	for _, a := range v.Args {
		p.tables[a] = p.table(a)
		args, n = append(args, p.tables[a]), max(n, len(p.tables[a]))
	}
	table := make([]result, n)
	for i := range table {
		switch x, y := at(args[0], i), at(args[len(args)-1], i); {
		case !x.defined || !y.defined || v.Op == ir.Select && !at(args[1], i).defined:
		case v.Op == ir.Select:
			table[i] = at(args[2-x.bits], i)
		default:
			table[i] = plain(v, x.bits, y.bits)
		}
	}
	return table
}

func at(table []result, i int) result { return table[i&(len(table)-1)] }

func operation(op ir.Op, args ...*ir.Value) ir.Value {
	v := ir.Value{Op: op, Type: args[0].Type, Args: args}
	if op.IsCompare() {
		v.Type = ir.Bool
	} else if op == ir.Select {
		v.Type = args[1].Type
	}
	return v
}

// emit simplifies v, and fails unless the result is the same wherever v is defined. So it may not gain a false NoWrap.
func (p *prover) emit(v ir.Value) *ir.Value {
	p.Block.Values = p.Block.Values[:0]
	w := p.Emit(v)
	unchanged := w.Op == v.Op && w.Type == v.Type && w.Int == v.Int && w.NoWrap == v.NoWrap
	if unchanged && (slices.Equal(w.Args, v.Args) || commutes(v.Op) && w.Args[0] == v.Args[1] && w.Args[1] == v.Args[0]) {
		return w
	}
	p.proved++
	want, got := p.table(&v), p.table(w)
	for i := range max(len(want), len(got)) {
		if at(want, i).defined && (at(got, i) != at(want, i) || w.Type != v.Type) {
			p.Fatalf("%s became %s: with input0 = %#x and input1 = %#x, got %v, want %v", tree(&v), tree(w), i&255, i>>8, at(got, i), at(want, i))
		}
	}
	return w
}

func commutes(op ir.Op) bool {
	return slices.Contains([]ir.Op{ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max, ir.Eq, ir.Ne}, op)
}

func tree(v *ir.Value) string {
	if v.Op.IsLeaf() {
		return v.String()
	}
	words := []string{v.Op.String(), v.Type.String()}
	for _, a := range v.Args {
		words = append(words, tree(a))
	}
	return fmt.Sprintf("(%s [%d] nowrap=%t)", strings.Join(words, " "), v.Int, v.NoWrap)
}

// combine emits each operation on each pair, with and without NoWrap, and returns the results that are not leaves.
func (p *prover) combine(ops []ir.Op, xs, ys []*ir.Value) (made []*ir.Value) {
	for _, op := range ops {
		for _, x := range xs {
			for _, y := range ys {
				v := operation(op, x, y)
				made = append(made, p.emit(v))
				if v.NoWrap = op <= ir.Mul; v.NoWrap {
					made = append(made, p.emit(v))
				}
			}
		}
	}
	return slices.DeleteFunc(made, func(v *ir.Value) bool { return v.Op.IsLeaf() })
}

func (p *prover) constants(t ir.Type, ns ...int64) (list []*ir.Value) {
	for _, n := range ns {
		list = append(list, p.Const(t, n))
	}
	return list
}

func (p *prover) allBytes() (list []*ir.Value) {
	for n := range int64(256) {
		list = append(list, p.Const(p.x.Type, n))
	}
	return list
}

// forBytes runs a test for signed and unsigned variables, and fails if fewer rules fired than it expects.
func forBytes(t *testing.T, atLeast int, test func(p *prover, variables []*ir.Value)) {
	for _, of := range bytes {
		p := newProver(t, of)
		if test(p, []*ir.Value{p.x, p.y}); p.proved < atLeast {
			t.Errorf("%s: only %d operations were simplified", of, p.proved)
		}
	}
}

var edgeBytes = []int64{0, 1, 2, 3, 7, 8, 100, 127, -128, -2, -1}

func TestArithmeticRules(t *testing.T) {
	forBytes(t, 3000, func(p *prover, variables []*ir.Value) {
		x, edges := variables[:1], p.constants(p.x.Type, edgeBytes...)
		p.combine(binary, x, p.allBytes())
		p.combine(binary, p.allBytes(), x)
		arithmetic := binary[:len(binary)-len(comparisons)]
		withConstant := append(p.combine(arithmetic, x, edges), p.emit(operation(ir.Not, p.x)), p.emit(operation(ir.Neg, p.x)))
		p.combine(binary, withConstant, edges)
		for _, v := range withConstant {
			p.emit(operation(ir.Not, v))
		}
		inner := slices.Concat(p.combine(arithmetic, x, variables[1:]), p.combine(arithmetic, variables[1:], x), p.combine(arithmetic, x, edges[6:7]))
		p.combine(binary, variables, variables)
		p.combine(binary, variables, inner)
		p.combine(binary, inner, variables)
		sums := p.combine([]ir.Op{ir.Add}, variables, append(edges[6:8:8], p.y))
		p.combine([]ir.Op{ir.Add, ir.Sub}, sums, sums)
	})
}

func TestConditionRules(t *testing.T) {
	forBytes(t, 1000, func(p *prover, variables []*ir.Value) {
		edges := p.constants(p.x.Type, 0, 1, -128)
		conditions := slices.Concat(p.combine(comparisons, variables, variables), p.combine(comparisons, variables[:1], edges))
		for _, c := range conditions {
			p.emit(operation(ir.Not, c))
		}
		odd := p.Binary(ir.Xor, p.Binary(ir.Lt, p.x, p.Const(p.x.Type, 5)), p.Binary(ir.Eq, p.x, p.Const(p.x.Type, 9)))
		bools := []*ir.Value{p.Bool(false), p.Bool(true), odd, p.Not(odd), conditions[len(conditions)-1]}
		p.combine([]ir.Op{ir.And, ir.Or, ir.Xor, ir.Eq, ir.Ne}, bools, bools)
		p.emit(operation(ir.Not, p.Not(odd)))
		selects := func(conditions, arms []*ir.Value) (made []*ir.Value) {
			for _, c := range conditions {
				for _, yes := range arms {
					for _, no := range arms {
						made = append(made, p.emit(operation(ir.Select, c, yes, no)))
					}
				}
			}
			return made
		}
		selects(bools, bools)
		selects(slices.Concat(conditions, bools), slices.Concat(variables, edges))
		p.combine(comparisons, selects(bools, edges), p.constants(p.x.Type, edgeBytes...))
	})
}

func TestConversionRules(t *testing.T) {
	forBytes(t, 500, func(p *prover, _ []*ir.Value) {
		convert := func(to ir.Type, x *ir.Value) *ir.Value {
			return p.emit(ir.Value{Op: ir.Convert, Type: to, Args: []*ir.Value{x}})
		}
		for _, first := range numbers {
			wide := convert(first, p.x)
			if first.IsInt() {
				wide = p.Binary(ir.Mul, wide, p.Const(first, 0x0102_0304_0506_0709)) // reaches the high bits
			} else {
				wide = p.Binary(ir.Div, wide, p.Float(first, 0.3))
			}
			for _, second := range numbers {
				for _, third := range numbers {
					convert(third, convert(second, wide))
				}
			}
		}
		for _, to := range integers {
			x, other := []*ir.Value{convert(to, p.x)}, p.constants(to, 0, 1, 127, 128, 255, 256, -1, -128, -129)
			other = append(other, convert(to, p.y), convert(to, convert(ir.I8+ir.U8-p.x.Type, p.x)))
			p.combine(comparisons, x, other)
			p.combine(comparisons, other, x)
			p.combine([]ir.Op{ir.Shl, ir.Shr}, p.constants(ir.I64, -77), x)
		}
	})
}

func TestOffsetRules(t *testing.T) {
	forBytes(t, 500, func(p *prover, variables []*ir.Value) {
		indexes := p.combine([]ir.Op{ir.Add}, variables[:1], p.constants(p.x.Type, 1, 100, -1))
		for _, i := range append(indexes, p.x) {
			for _, to := range []ir.Type{ir.I16, ir.U16, ir.I64, ir.U64} {
				indexes = append(indexes, p.Convert(to, i), p.Binary(ir.Add, p.Convert(to, i), p.Const(to, -3)))
			}
		}
		indexes = append(indexes, p.x, p.Int(0), p.Int(-5), p.Const(p.x.Type, -1))
		row := p.Elem(p.Int(0), p.x, 12)
		for _, base := range []*ir.Value{p.Int(0), p.Int(8), row, p.Field(row, 4)} {
			for _, index := range indexes {
				for _, size := range []int64{0, 1, 4} {
					p.emit(ir.Value{Op: ir.Elem, Type: ir.I64, Args: []*ir.Value{base, index}, Int: size})
				}
			}
		}
	})
}

// fold fails unless an operation on constants gives plain evaluation's result. It may stay only where that is open, or
// where it converts a float.
func (p *prover) fold(v ir.Value) {
	want := plain(&v, v.Args[0].Int, v.Args[len(v.Args)-1].Int)
	w, _ := p.Simplify(&v)
	switch {
	case w == nil && (!want.defined || v.Op == ir.Convert && v.Args[0].Type.IsFloat()):
	case !want.defined && (v.Op == ir.Shl || v.Op == ir.Shr): // a negative count is never reached
	case w == nil || !want.defined || w.Type != v.Type || !w.Is(want.bits):
		p.Fatalf("%s became %v, want %v", tree(&v), w, want)
	}
}

func (p *prover) foldAll(ops []ir.Op, constants []*ir.Value) {
	for _, x := range constants {
		p.fold(operation(ir.Neg, x))
		if x.Type.IsInt() {
			p.fold(operation(ir.Not, x))
		}
		for _, to := range numbers {
			if to != x.Type {
				p.fold(ir.Value{Op: ir.Convert, Type: to, Args: []*ir.Value{x}})
			}
		}
		for _, y := range constants {
			for _, op := range ops {
				p.fold(operation(op, x, y))
			}
		}
	}
}

func TestFolding(t *testing.T) {
	forBytes(t, 0, func(p *prover, _ []*ir.Value) { p.foldAll(binary, p.allBytes()) })
	p := newProver(t, ir.I8)
	for _, of := range integers {
		top := int64(1) << (of.Bits() - 1)
		// The last rounds differently to float32 by way of float64.
		p.foldAll(binary, p.constants(of, 0, 1, 3, of.Bits()-1, of.Bits(), -1, -7, top-1, top, top+1, 1<<60+1<<36+1))
	}
	for _, of := range []ir.Type{ir.F32, ir.F64} {
		var constants []*ir.Value
		for _, x := range []float64{0, 0.1, 0.5, 1, 3, 127.9, 128, 256, 1<<24 + 1, 1 << 31, 1 << 63, 1e-45, 5e-324, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN()} {
			constants = append(constants, p.Float(of, x), p.Float(of, -x))
		}
		p.foldAll(onFloats, constants)
	}
}

// x + 0 changes -0, x × 0 keeps a NaN, and a NaN is not equal to itself.
func TestIntegerRulesLeaveFloatsAlone(t *testing.T) {
	p := newProver(t, ir.I8)
	x := p.Leaf(ir.Input, ir.F32, 2)
	for _, y := range []*ir.Value{x, p.Float(ir.F32, 0), p.Float(ir.F32, 1)} {
		for _, op := range onFloats {
			if v := p.Binary(op, x, y); v.Op != op && (op != ir.Div || y.Int == 0 || y == x) {
				t.Errorf("%s of %s and %s became %s", op, x, y, tree(v))
			}
		}
		less := p.Binary(ir.Lt, x, y)
		if v := p.Not(less); v.Op != ir.Not {
			t.Errorf("not %s became %s", tree(less), tree(v))
		}
		if v := p.Select(less, x, y); v.Op == ir.Min {
			t.Errorf("a select became %s", tree(v))
		}
	}
}

func TestOnlyExactReciprocalsReplaceDivisions(t *testing.T) {
	p := newProver(t, ir.I8)
	for divisor, exact := range map[float64]bool{1: true, -0.25: true, 1 << 24: true, 3: false, 0: false, 0x1p127: false, 0x1p-140: false, math.Inf(1): false} {
		v := p.Binary(ir.Div, p.Leaf(ir.Input, ir.F32, 2), p.Float(ir.F32, divisor))
		if (v.Op == ir.Mul) != exact || exact && v.Args[1].Float()*divisor != 1 {
			t.Errorf("a division by %v became %s", divisor, tree(v))
		}
	}
}
