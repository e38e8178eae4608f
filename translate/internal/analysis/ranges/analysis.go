package ranges

import (
	"cmp"
	"math"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/loops"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// An Analysis gives the ranges of one function's values. It is valid until the function changes.
type Analysis struct {
	*Terms
	f    *ir.Func
	flow *ir.Flow
	root *scope

	places []*fact // before each value, by ID
	ends   []*fact // at the end of each block, by ID

	forms      affine.Analysis
	exacts     map[*ir.Value]*Term
	computable map[*ir.Value]bool

	effort int // facts that may yet be searched under guesses; after that, a guess sees only the nearest
}

// A Place is a point in a function, with the facts that hold there. The zero Place is the entry.
type Place struct{ facts *fact }

// Analyze starts an analysis of f, whose loops must have one entry each. Analyses that share terms can share the
// steps of a [Program].
func Analyze(f *ir.Func, terms *Terms) *Analysis {
	a := &Analysis{
		Terms: terms, f: f, flow: f.Flow(), places: make([]*fact, f.NumValues()), ends: make([]*fact, f.NumBlocks()),
		forms: affine.Analysis{}, exacts: map[*ir.Value]*Term{}, computable: map[*ir.Value]bool{},
	}
	if a.flow.Irreducible {
		panic("the range analysis was given a cycle with two entries")
	}
	if a.effort = math.MaxInt; f.Size() > tuning.ThoroughSize {
		a.effort = tuning.GuessedFacts
	}
	a.root = a.newScope(nil, nil, nil)
	a.collectFacts()
	return a
}

// Flow returns the function's dominators and loops.
func (a *Analysis) Flow() *ir.Flow { return a.flow }

// Before returns the place just before v.
func (a *Analysis) Before(v *ir.Value) Place { return Place{a.places[v.ID]} }

// End returns the place after b's values, before its branch.
func (a *Analysis) End(b *ir.Block) Place { return Place{a.ends[b.ID]} }

// Of returns v's range where it is defined.
func (a *Analysis) Of(v *ir.Value) *Term { return a.root.rangeOf(v) }

// At returns v's range at a place that its definition dominates.
func (a *Analysis) At(v *ir.Value, p Place) *Term { return a.root.rangeAt(v, p.facts) }

// Unwrapped returns the range of v, which is integer arithmetic, before it is cut to its type. That is [guard.Unknown]
// if it may not fit in an int64.
func (a *Analysis) Unwrapped(v *ir.Value) *Term { return a.root.result(v, a.root.operands(v)) }

// Holds returns a term that is natural only if cond has that truth at a place.
func (a *Analysis) Holds(cond *ir.Value, truth bool, p Place) *Term {
	return a.root.holds(cond, truth, p.facts, tuning.ProvedConditionDepth)
}

// Reachable returns a term that is 0, or else empty if the launch's inputs rule out a branch on the way to a place.
func (a *Analysis) Reachable(p Place) *Term { return a.root.reachable(p.facts) }

// Enters is as [Analysis.Reachable] for the start of a block, and follows each way there, as a || b has two.
func (a *Analysis) Enters(target *ir.Block) *Term {
	entered, after := map[*ir.Block]*Term{a.f.Blocks[0]: a.Point(0)}, uniform.Postdominators(a.f)
	for _, b := range a.f.Blocks[1 : slices.Index(a.f.Blocks, target)+1] {
		for _, p := range b.Preds {
			if !a.flow.Before(p, b) {
				continue
			}
			way := entered[p]
			if p.Cond != nil {
				way = a.Op(guard.Add, way, a.root.reachable(a.onFirstTaking(p, b)))
			}
			entered[b] = a.Op(guard.Union, cmp.Or(entered[b], way), way)
		}
		if above := a.flow.Dominator(b); after[above] == b {
			entered[b] = entered[above] // the same, in fewer steps
		}
	}
	return entered[target]
}

// onFirstTaking returns what holds the first time that a branch goes to a block. If a loop's head either stays or
// leaves, it first stays in the first iteration, when its phis are what they start as.
func (a *Analysis) onFirstTaking(from, to *ir.Block) *fact {
	facts, l := assume(nil, from.Cond, from.Succs[0] == to), a.flow.Loop(from)
	if l == nil || l.Head != from || !a.flow.Contains(l, to) || a.flow.Contains(l, from.Succs[0]) == a.flow.Contains(l, from.Succs[1]) {
		return facts
	}
	entrance, _ := loops.Edges(a.flow, l)
	start := func(v *ir.Value) *ir.Value {
		if entrance != nil && v.Op == ir.Phi && v.Block == from {
			return Strip(v.Args[from.PredIndex(entrance)])
		}
		return v
	}
	for c := facts; c != nil; c = c.before {
		c.x, c.y = start(c.x), start(c.y)
	}
	return facts
}

// IsCounter reports whether v is a phi to which every iteration of its loop adds the same amount.
func (a *Analysis) IsCounter(v *ir.Value) bool {
	l := a.headed(v)
	return l != nil && a.step(v, l) != nil
}

// Polynomial multiplies v out.
func (a *Analysis) Polynomial(v *ir.Value) affine.Polynomial { return a.forms.Of(v) }

// Evaluate returns a polynomial's range at a place that its variables dominate.
func (a *Analysis) Evaluate(p affine.Polynomial, at Place) *Term { return a.root.evaluate(p, at.facts) }

// Reserved returns, for each Reserve, the most elements that it can ask for in any launch, and whether the guard
// can compute the number.
func Reserved(f *ir.Func) (most map[*ir.Value]int64, computable map[*ir.Value]bool) {
	a := Analyze(f, NewTerms())
	most, computable = map[*ir.Value]int64{}, map[*ir.Value]bool{}
	for v := range f.Values() {
		if v.Op == ir.Reserve {
			most[v], computable[v] = max(0, a.At(v.Args[0], a.Before(v)).always.Hi), a.Computable(v.Args[0])
		}
	}
	return most, computable
}
