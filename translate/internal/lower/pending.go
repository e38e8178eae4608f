package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A pending is code that is lowered in a later round. It is a call that is past the budget, and may yet prove dead, or
// a switch on a Ref whose possible objects are not all known.
type pending struct {
	frame   *frame
	lengths []int // of the operands
	results []ir.Type
	lower   func(target *ir.Object, operands []val) val // it holds no IR value, since the passes replace them
	callee  *ssa.Function                               // nil for a switch

	accepts func(*ir.Object) bool // the possible cases of a switch on the first operand; nil for a call
	done    []*ir.Object
}

func (*pending) String() string { return "pending" }

func (l *Lowering) postpone(p *pending, operands []val) (v val) {
	p.lengths = nil
	for _, o := range operands {
		p.lengths = append(p.lengths, len(o))
	}
	call := l.Emit(ir.Value{Op: ir.Pending, Aux: p, Args: slices.Concat(operands...)})
	for i, t := range p.results {
		v = append(v, l.Emit(ir.Value{Op: ir.Result, Type: t, Args: val{call}, Int: int64(i)}))
	}
	return v
}

func (p *pending) operands(v *ir.Value) (operands []val) {
	rest := v.Args
	for _, n := range p.lengths {
		operands, rest = append(operands, rest[:n:n]), rest[n:]
	}
	return operands
}

// dispatch lowers a switch on the first operand's first Ref, which is not nil.
func (l *Lowering) dispatch(operands []val, results []ir.Type, accepts func(*ir.Object) bool, lower func(*ir.Object, []val) val) val {
	if o := operands[0][0].Object(); o != nil && o.Space != ir.Opaque && accepts(o) {
		return lower(o, operands)
	}
	return l.postpone(&pending{frame: l.frame, results: results, accepts: accepts, lower: lower}, operands)
}

// cases returns the objects for which a switch has no code yet.
func (p *pending) cases(candidates alias.Set) (cases []*ir.Object) {
	for _, o := range candidates {
		if o != alias.Unknown && !slices.Contains(p.done, o) && (o.Space == ir.Opaque || p.accepts(o)) {
			cases = append(cases, o)
		}
	}
	return cases
}

// candidates returns the objects that a Ref may name, and the opaque ones that it is read from, which stand for what they hold.
func candidates(sets *alias.Sets, ref *ir.Value) alias.Set {
	all := slices.Clone(sets.Of(ref))
	if ref.Op == ir.RefOf {
		ref = ref.Args[0]
	}
	if ref.Op.IsLoad() {
		for _, o := range sets.Of(ref.Args[0]) {
			if o.Space == ir.Opaque && !slices.Contains(all, o) {
				all = append(all, o)
			}
		}
	}
	return all
}

// Expand lowers some of the pending code, and reports whether there was any.
//
// Calls and switches on a known Ref go first. A switch on any other Ref gets a case for each object that the Ref may
// name so far, and stays pending for more. Next comes a call that has lost the constant that steered its function, since
// the rest may prove it dead. Once no call is left and no switch gains a case, no more can come.
func (l *Lowering) Expand() bool {
	results := map[*ir.Value][]*ir.Value{}
	var waiting []*ir.Value
	for v := range l.Values() {
		switch v.Op {
		case ir.Pending:
			waiting = append(waiting, v)
		case ir.Result:
			results[v.Args[0]] = append(results[v.Args[0]], v)
		}
	}
	if waiting == nil {
		return false
	}
	var sets *alias.Sets
	cases := map[*ir.Value][]*ir.Object{}
	for _, v := range waiting {
		if p, _ := v.Aux.(*pending); p.accepts != nil {
			if sets == nil {
				sets = alias.Analyze(l.Func)
			}
			cases[v] = p.cases(candidates(sets, v.Args[0]))
		}
	}
	stages := []func(*ir.Value) bool{
		func(v *ir.Value) bool {
			p, _ := v.Aux.(*pending)
			return p.callee != nil && !l.losesText(p.frame, p.callee, p.operands(v)) || p.callee == nil && v.Args[0].Object() != nil
		},
		func(v *ir.Value) bool { return cases[v] != nil },
		func(v *ir.Value) bool { return v.Aux.(*pending).callee != nil },
		func(*ir.Value) bool { return true },
	}
	stage := slices.IndexFunc(stages, func(ready func(*ir.Value) bool) bool { return slices.ContainsFunc(waiting, ready) })
	chosen := map[*ir.Value]bool{}
	for _, v := range waiting {
		chosen[v] = stages[stage](v)
	}
	if stage == len(stages)-1 {
		var refs []*ir.Value
		for _, v := range waiting {
			refs = append(refs, v.Args[0])
		}
		l.Host.NoteSwitches(l.Func, refs)
	}
	l.budget = l.NumValues() + max(tuning.EagerInlining, 2*l.Size())
	// Cases know no budget, and thousands may come at once. Those wait that would take the kernel far past MaxSize.
	most := l.NumValues() + max(tuning.EagerInlining, 2*(MaxSize-l.Size()))
	l.Rebuild(func(v *ir.Value) bool { return chosen[v] && l.NumValues() < most }, func(v *ir.Value) {
		got := l.expand(v, cases[v])
		for _, r := range results[v] {
			r.Replace(got[r.Int])
		}
	})
	return true
}

func (l *Lowering) expand(v *ir.Value, cases []*ir.Object) val {
	p, _ := v.Aux.(*pending)
	operands := p.operands(v)
	l.frame = p.frame
	if p.accepts == nil {
		return p.lower(nil, operands)
	}
	j := l.newJoin(p.results)
	for _, o := range cases {
		if o.Space == ir.Opaque {
			l.Emit(ir.Value{Op: ir.Refuse, Aux: o.ReadOnly})
			yes, no := l.Branch(l.unknown(types.Typ[types.Bool])[0]) // so that the code after it gives its refusals too
			l.Block = yes
			l.arrive(j, l.unknownOf(p.results))
			l.Block = no
			continue
		}
		yes, no := l.Branch(l.Binary(ir.Eq, v.Args[0], l.Ref(o)))
		l.Block = yes
		l.arrive(j, p.lower(o, operands))
		l.Block = no
	}
	if cases != nil {
		more := *p
		more.done = slices.Concat(p.done, cases)
		l.arrive(j, l.postpone(&more, operands))
	} else {
		l.checkSite(l.Bool(false), ir.Unreachable)
	}
	return l.resume(j)
}
