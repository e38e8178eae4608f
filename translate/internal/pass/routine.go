package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// removeUncalled removes the routines that the kernel cannot reach. Pending code may yet call any.
func removeUncalled(f *ir.Func) (changed bool) {
	if f.Stage == ir.Inlining || !f.HasRoutines() {
		return false
	}
	g := f.CallGraph()
	main := g.Codes[len(g.Codes)-1]
	for _, c := range g.Codes {
		if c != main && !main.Reaches[c] {
			detach(c)
			changed = true
		}
	}
	closeGaps(f)
	return changed
}

// detach takes c off the chain of branches that makes routines part of the function.
func detach(c *ir.Code) {
	link := c.Blocks[0].Preds[0]
	link.Values = nil
	link.Take(1)
}

// closeGaps mends the chain after [detach].
func closeGaps(f *ir.Func) {
	b := f.Blocks[0]
	for len(b.Values) == 0 || b.Values[0].Op != ir.Enter {
		if b.Cond == nil {
			absorb(b)
		} else {
			b = b.Succs[1]
		}
	}
	if f.Order(); !f.HasRoutines() {
		b.Values = b.Values[1:]
	}
}

// PropagateArguments gives a routine the constants and inputs that all its calls pass, and the calls those that it
// always returns. It also stops passing what is not used.
//
//	c void = call true n {f}            c void = call false n {f}
//	…                            =>     …
//	quiet bool = param e                goto skip
//	if quiet goto skip else report
func PropagateArguments(f *ir.Func) (changed bool) {
	if !f.HasRoutines() {
		return false
	}
	type slot struct {
		op      ir.Op
		routine *ir.Routine
		n       int64
	}
	g, readers := f.CallGraph(), map[slot][]*ir.Value{}
	for v := range f.Values() {
		if v.Op == ir.Param || v.Op == ir.Result {
			s := slot{v.Op, v.Args[0].Routine(), v.Int}
			readers[s] = append(readers[s], v)
		}
	}
	for _, c := range g.Codes {
		for op, lists := range map[ir.Op][]*ir.Value{ir.Param: possibleCallers(g, c), ir.Result: c.Exits} {
			for i := 0; len(lists) > 0 && i < len(lists[0].Args); i++ {
				changed = propagate(f, lists, i, readers[slot{op, c.Routine, int64(i)}]) || changed
			}
		}
	}
	f.Resolve()
	return changed
}

// propagate works on argument number i of some calls or exits, which the readers get.
func propagate(f *ir.Func, lists []*ir.Value, i int, readers []*ir.Value) (changed bool) {
	var given []*ir.Value
	for _, list := range lists {
		a := list.Args[i]
		if readers == nil && !a.Is(0) {
			list.Args[i], changed = f.Const(a.Type, 0), true
		} else if !slices.Contains(readers, a) && !slices.Contains(given, a) {
			given = append(given, a)
		}
	}
	// A private object is named only where it is made, so that the passes see where it is passed.
	if readers == nil || len(given) != 1 || !given[0].Op.IsLeaf() || given[0].Obj != nil && given[0].Obj.Space <= ir.Heap {
		return changed
	}
	for _, v := range readers {
		v.Replace(given[0])
	}
	return true
}
