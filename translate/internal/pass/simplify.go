package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A simplifier walks down the dominator tree. It applies the IR's rules, shares equal values, and folds conditions
// that an earlier branch or check has decided.
//
//	ok bool = lt i n
//	check ok                        ok bool = lt i n
//	j i64 = add i 0          =>     check ok
//	again bool = lt j n
//	check again
type simplifier struct {
	ir.Builder
	flow    *ir.Flow
	known   map[expression]*ir.Value
	auxes   map[ir.Aux]int32
	undo    []binding
	values  []*ir.Value // of the current block, as they were
	changed bool
}

// An expression identifies a pure value. With Op Phi and one argument, it stands for the truth of that condition.
// It has only numbers and no padding, which makes it quick to hash.
type expression struct {
	n            int64
	op, typ, aux int32
	args         [3]int32 // IDs, from 1
}

type binding struct {
	key expression
	old *ir.Value
}

func operation(op ir.Op, t ir.Type, args ...*ir.Value) expression {
	e := expression{op: int32(op), typ: int32(t)}
	for i, a := range args {
		e.args[i] = int32(a.ID + 1)
	}
	return e
}

func (s *simplifier) expressionOf(v *ir.Value) expression {
	e := operation(v.Op, v.Type, v.Args...)
	if e.n = v.Int; v.Aux != nil {
		if s.auxes[v.Aux] == 0 {
			s.auxes[v.Aux] = int32(len(s.auxes) + 1)
		}
		e.aux = s.auxes[v.Aux]
	}
	return e
}

func truthOf(cond *ir.Value) expression { return operation(ir.Phi, ir.Void, cond) }

func simplify(f *ir.Func) bool {
	s := &simplifier{Builder: ir.Builder{Func: f}, flow: f.Flow(), known: map[expression]*ir.Value{}, auxes: map[ir.Aux]int32{}}
	if s.visit(f.Blocks[0]); s.changed {
		f.Order()
		f.Resolve()
	}
	return s.changed
}

func (s *simplifier) bind(key expression, v *ir.Value) {
	s.undo = append(s.undo, binding{key, s.known[key]})
	s.known[key] = v
}

var negations = map[ir.Op]ir.Op{ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.Lt: ir.Le, ir.Le: ir.Lt}

func (s *simplifier) assume(cond *ir.Value, truth bool) {
	if cond.Op == ir.Const || s.known[truthOf(cond)] != nil {
		return
	}
	s.bind(truthOf(cond), s.Bool(truth))
	switch {
	case cond.Op == ir.Not:
		s.assume(cond.Args[0], !truth)
	case cond.Op == ir.And && truth, cond.Op == ir.Or && !truth:
		s.assume(cond.Args[0], truth)
		s.assume(cond.Args[1], truth)
	case cond.Op.IsCompare() && !cond.Args[0].Type.IsFloat():
		e, op := s.expressionOf(cond), negations[cond.Op]
		s.bind(e, s.Bool(truth))
		if e.op = int32(op); op == ir.Lt || op == ir.Le {
			e.args[0], e.args[1] = e.args[1], e.args[0]
		}
		s.bind(e, s.Bool(!truth))
	}
}

func (s *simplifier) decided(cond *ir.Value) *ir.Value {
	if truth := s.known[truthOf(cond)]; truth != nil {
		s.changed = true
		return truth
	}
	return cond
}

func (s *simplifier) visit(b *ir.Block) {
	mark := len(s.undo)
	if len(b.Preds) == 1 && b.Preds[0].Cond != nil {
		s.assume(b.Preds[0].Cond, b.Preds[0].Succs[0] == b)
	}
	if b != s.Blocks[0] && !slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return !s.flow.Dominates(b, p) }) {
		s.abandon(b)
	} else {
		s.block(b)
		for _, child := range s.flow.Children(b) {
			s.visit(child)
		}
	}
	for _, u := range slices.Backward(s.undo[mark:]) {
		if u.old == nil {
			delete(s.known, u.key)
		} else {
			s.known[u.key] = u.old
		}
	}
	s.undo = s.undo[:mark]
}

// abandon cuts off a block that has lost its last edge, so that the phis after it fold in this same walk.
func (s *simplifier) abandon(b *ir.Block) {
	b.End()
	s.changed = true
	for _, child := range s.flow.Children(b) {
		s.abandon(child)
	}
}

func (s *simplifier) block(b *ir.Block) {
	s.values = append(s.values[:0], b.Values...)
	values := s.values
	b.Values, s.Block = slices.Clip(b.Values)[:0], b
	for _, v := range values {
		v.Refresh()
		s.Pos = v.Pos
		if v.Op == ir.Check || v.Op == ir.Select {
			v.Args[0] = s.decided(v.Args[0])
		}
		if w, ok := s.simpler(v); ok {
			s.changed = true
			if w != nil {
				v.Replace(w)
			}
			continue
		}
		b.Append(v)
		if v.Op == ir.Check && v.Args[0].Is(0) {
			s.changed = s.changed || b.Succs != nil || v != values[len(values)-1]
			b.End()
			return
		} else if v.Op == ir.Check {
			s.assume(v.Args[0], true)
		}
	}
	if b.Cond == nil {
		return
	}
	for b.Cond = s.decided(b.Cond.Current()); b.Cond.Op == ir.Not; b.Cond = b.Cond.Args[0] {
		b.Succs[0], b.Succs[1] = b.Succs[1], b.Succs[0]
	}
	if b.Cond.Op == ir.Const {
		b.Take(int(1 - b.Cond.Int))
		s.changed = true
	}
}

func (s *simplifier) simpler(v *ir.Value) (*ir.Value, bool) {
	if v.Op == ir.Phi {
		w := soleInput(v)
		return w, w != nil && (w.Block == nil || s.flow.Before(w.Block, v.Block)) // or else the block is dead
	}
	if w, ok := s.Simplify(v); ok {
		return w, true
	}
	if len(v.Args) > len(expression{}.args) || !v.Op.IsPure() && !unchanging(v) {
		return nil, false
	}
	e := s.expressionOf(v)
	if w := s.known[e]; w != nil {
		return w, true
	}
	if w := s.reassociate(v); w != nil {
		return w, true
	}
	s.undo, s.known[e] = append(s.undo, binding{key: e}), v
	return nil, false
}

// reassociate returns x + (y + c) as (x + y) + c, if x + y is at hand and none of the sums can overflow.
func (s *simplifier) reassociate(v *ir.Value) *ir.Value {
	for i, inner := range v.Args {
		if v.Op != ir.Add || !v.NoWrap || inner.Op != ir.Add || !inner.NoWrap || inner.Args[1].Op != ir.Const {
			continue
		}
		for _, args := range [][2]*ir.Value{{v.Args[1-i], inner.Args[0]}, {inner.Args[0], v.Args[1-i]}} {
			if sum := s.known[operation(ir.Add, v.Type, args[:]...)]; sum != nil && sum.NoWrap && v.Args[1].Op != ir.Const {
				return s.Emit(ir.Value{Op: ir.Add, Type: v.Type, Args: []*ir.Value{sum, inner.Args[1]}, NoWrap: true})
			}
		}
	}
	return nil
}

// soleInput returns the one value that a phi can have, or nil.
func soleInput(phi *ir.Value) (sole *ir.Value) {
	for _, a := range phi.Args {
		if a = a.Current(); a != phi && a != sole {
			if sole != nil {
				return nil
			}
			sole = a
		}
	}
	return sole
}

// unchanging reports whether v loads memory that nothing can write.
func unchanging(v *ir.Value) bool {
	if !v.Op.IsLoad() || v.Args[0].Op != ir.Static {
		return false
	}
	o := v.Args[0].Obj
	return o.Space == ir.Constant || o.Host != nil && (o.Host.Fixed() || v.Op == ir.LoadHeader && !o.Host.Changes(v.Header()))
}
