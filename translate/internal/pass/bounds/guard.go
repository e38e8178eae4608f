package bounds

import (
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A Guard is the program that a variant asks the runtime to evaluate.
type Guard struct {
	Proved int  // checks removed
	Narrow bool // it requires a grid whose coordinates fit in an int32, with room for padding

	// A table that bytes index has 256 entries, or else one for each value of an enumeration. Nothing tells which.
	ChecksBytes bool // it leaves the checks of such indexes
	TrustsBytes bool // it has proved one, and so fails for a short table

	terms   *ranges.Terms
	program *ranges.Program

	divisors map[int64]int64 // for each step that gives a multiplier, the step of its divisor
}

// NewGuard returns a guard that every launch passes.
func NewGuard() *Guard {
	return &Guard{terms: ranges.NewTerms(), program: ranges.NewProgram(), divisors: map[int64]int64{}}
}

// Clone returns a guard that asks what g does, and can go on apart from it.
func (g *Guard) Clone() *Guard {
	clone := *g
	clone.program = g.program.Clone()
	return &clone
}

// Require makes the guard fail unless v, at the end of a block, lies within an interval.
func (g *Guard) Require(f *ir.Func, v *ir.Value, at *ir.Block, within guard.Interval) {
	p := g.prover(f)
	p.require(p.At(v, p.End(at)), within, p.End(at))
}

// RequireTrue makes the guard fail unless a bool input is true.
func (g *Guard) RequireTrue(f *ir.Func, input *ir.Value) {
	g.program.Require(g.terms.Input(f.Inputs[input.Int], ir.Bool), g.terms.Point(1), inputsOf(f))
}

// Excess returns the step that gives v, at the end of a block, less an amount.
func (g *Guard) Excess(f *ir.Func, v *ir.Value, at *ir.Block, amount int64) int {
	p := g.prover(f)
	return int(p.step(p.Op(guard.Sub, p.At(v, p.End(at)), p.Point(amount))))
}

// Program returns the guard's steps so far.
func (g *Guard) Program() guard.Program { return g.program.Steps }

// full reports whether to ask for no more than must be asked, since every launch evaluates the guard.
func (g *Guard) full() bool { return len(g.program.Steps) > tuning.GuardSteps }

// inputsOf returns the function that numbers f's inputs. It adds those that only the guard reads.
func inputsOf(f *ir.Func) func(format.Input) int64 {
	return func(in format.Input) int64 { return f.Input(ir.I64, in).Int }
}

// A prover has the ranges of a function, and the guard that it runs behind.
type prover struct {
	*ranges.Analysis
	f     *ir.Func
	guard *Guard
}

func (g *Guard) prover(f *ir.Func) prover { return prover{ranges.Analyze(f, g.terms), f, g} }

// step adds t to the guard, and returns its number.
func (p prover) step(t *ranges.Term) int64 { return p.guard.program.Add(t, inputsOf(p.f)) }

// require makes the guard fail unless t lies within an interval, or the launch cannot reach the place.
func (p prover) require(t *ranges.Term, within guard.Interval, at ranges.Place) {
	if !t.Always().Within(within) {
		p.guard.program.Require(p.Op(guard.Add, t, p.Reachable(at)), p.Interval(within), inputsOf(p.f))
	}
}

// Bytes returns the step whose upper bound is the size of what the Reserves ask for, in whole words. One that the
// launch cannot reach, or whose count divides by zero, asks for nothing.
func (g *Guard) Bytes(f *ir.Func, reserves []*ir.Value) int {
	p := g.prover(f)
	n := p.Point(0)
	for _, v := range reserves {
		asked := p.Op(guard.Add, p.Exact(v.Args[0]), p.Enters(v.Block))
		n = p.Op(guard.Max, n, p.Op(guard.Union, asked, p.Point(0)))
	}
	bytes := p.Op(guard.Add, p.Op(guard.Mul, n, p.Point(reserves[0].Obj.Elem)), p.Point(7))
	return int(p.step(p.Op(guard.Mul, p.Op(guard.Div, bytes, p.Point(8)), p.Point(8))))
}

// Items returns the step that gives how many adjacent elements the items cover. That is the grid's size along one
// dimension, times its size along the other if row, an input or nil, equals the first. If it does not, it is 0.
func (g *Guard) Items(f *ir.Func, along int64, row *ir.Value) int {
	ts := g.terms
	n := ts.Grid(along)
	if row != nil {
		pitch := ts.Input(f.Inputs[row.Int], row.Type)
		apart := ts.Op(guard.Max, ts.Op(guard.Sub, pitch, n), ts.Op(guard.Sub, n, pitch))
		equal := ts.Op(guard.Max, ts.Op(guard.Sub, ts.Point(1), apart), ts.Point(0)) // 1 or 0
		n = ts.Op(guard.Mul, ts.Op(guard.Mul, n, ts.Grid(1-along)), equal)
	}
	return int(g.program.Add(n, inputsOf(f)))
}
