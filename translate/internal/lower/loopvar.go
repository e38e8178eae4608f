package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A for statement's variable is new in each iteration. If the instances outlive their iterations, they lie in an array
// that needs a bound on the loop's count. The range analysis cannot follow a counter through memory, so a load of the
// variable gives the value that the iteration began with, unless the whole kernel shows that something writes it.

// A loopInstance is one iteration's instance of such a variable.
type loopInstance struct {
	start     val
	unwritten *ir.Value // a question, until [Lowering.FindCounters] answers it
}

// A question asks whether only the stores at one place write an object.
type question struct {
	obj   *ir.Object
	start *ir.Pos
}

func (q question) String() string { return "unwritten " + q.obj.Name }

// isLoopVariable reports whether phi is the address of a for statement's variable, which is new in each iteration, and
// whose instances only the loop's condition and body can capture. Its value then goes round the loop in place of
// its address, so that a closure in the body does not keep a counter in memory.
func (l *Lowering) isLoopVariable(phi *ssa.Phi) bool {
	if phi.Block().Comment != "for.loop" && phi.Block().Comment != "for.body" || len(phi.Edges) != 2 {
		return false
	}
	for i, edge := range phi.Edges {
		a, ok := edge.(*ssa.Alloc)
		if !ok || a.Pos() != phi.Pos() || i == 1 && a.Block() != phi.Block().Preds[1] || l.layout(element(l.typeOf(a))).Big {
			return false
		}
		for _, use := range *a.Referrers() {
			store, isStore := use.(*ssa.Store)
			if _, load := use.(*ssa.UnOp); !load && use != ssa.Instruction(phi) && (!isStore || store.Val == edge) {
				return false
			}
		}
	}
	return true
}

func (l *Lowering) loopVariable(phi *ssa.Phi) val {
	t, start := element(l.typeOf(phi)), l.value(phi)
	o := l.object(t, phi.Comment)
	p := l.allocate(o, l.Int(1), func(val) {})
	l.store(p, t, start)
	if l.placeOf(o).fresh {
		l.frame.instances[phi] = loopInstance{start, l.Emit(ir.Value{Op: ir.Question, Type: ir.Bool, Aux: question{o, l.Pos}})}
	}
	return p
}

// dereference lowers *p.
func (l *Lowering) dereference(p ssa.Value) val {
	v := l.load(l.pointer(p), element(l.typeOf(p)))
	if instance, ok := l.frame.instances[p]; ok {
		for i := range v {
			v[i] = l.Select(instance.unwritten, instance.start[i], v[i])
		}
	}
	return v
}

// FindCounters finds the loop variables that only their post statements assign. It needs the whole kernel, and
// reports whether any were in question.
func (l *Lowering) FindCounters() bool {
	if !l.Has(ir.Question) {
		return false
	}
	sets, all := alias.Analyze(l.Func), slices.Collect(l.Values())
	for _, v := range all {
		if q, ok := v.Aux.(question); ok {
			v.Replace(l.Bool(q.answer(all, sets)))
		}
	}
	l.Resolve()
	return true
}

func (q question) answer(all []*ir.Value, sets *alias.Sets) (started bool) {
	for _, v := range all {
		if v.Writes() && slices.Contains(sets.Of(v.Args[0]), q.obj) {
			if v.Pos != q.start {
				return false
			}
			started = true // or else the passes have taken the object out of memory, and all its stores with it
		}
	}
	return started
}
