package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify returns the first way in which f is not well formed.
func (f *Func) Verify() error {
	flow := f.Flow()
	place := make([]int, f.values) // in its block, from 1
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			place[v.ID] = i + 1
		}
	}
	available := func(v *Value, b *Block, before int) bool {
		return v.forward == nil && (v.Op.IsLeaf() ||
			place[v.ID] > 0 && flow.Dominates(v.Block, b) && (v.Block != b || place[v.ID] <= before))
	}
	for _, b := range f.Blocks {
		if err := verifyEdges(b); err != nil {
			return fmt.Errorf("%s: %w", b, err)
		}
		if b.Cond != nil && (b.Cond.Type != Bool || !available(b.Cond, b, len(b.Values))) {
			return fmt.Errorf("%s: bad condition %s", b, b.Cond)
		}
		phis := len(b.Phis())
		for i, v := range b.Values {
			if v.Block != b || v.Op.IsLeaf() || v.Op == Phi && (i >= phis || len(v.Args) != len(b.Preds)) {
				return fmt.Errorf("%s: %s is out of place", b, v.Definition())
			}
			for j, a := range v.Args {
				at, before := b, i
				if v.Op == Phi {
					at, before = b.Preds[j], len(b.Preds[j].Values)
				}
				if !available(a, at, before) {
					return fmt.Errorf("%s: %s uses %s where it is not defined", b, v.Definition(), a)
				}
			}
			if !wellTyped(v) {
				return fmt.Errorf("%s: %s has the wrong types", b, v.Definition())
			}
		}
	}
	return nil
}

func verifyEdges(b *Block) error {
	if len(b.Succs) > 2 || (b.Cond != nil) != (len(b.Succs) == 2) || b.Cond != nil && b.Succs[0] == b.Succs[1] {
		return errors.New("bad way out")
	}
	for _, s := range b.Succs {
		if !slices.Contains(s.Preds, b) {
			return fmt.Errorf("%s does not know the edge to it", s)
		}
	}
	for _, p := range b.Preds {
		if !slices.Contains(p.Succs, b) {
			return fmt.Errorf("%s does not know the edge from it", p)
		}
	}
	return nil
}

func wellTyped(v *Value) bool {
	all := func(t Type, args []*Value) bool {
		return !slices.ContainsFunc(args, func(a *Value) bool { return a.Type != t })
	}
	switch {
	case v.Op == Shl || v.Op == Shr:
		return v.Type.IsInt() && v.Args[0].Type == v.Type && v.Args[1].Type.IsInt()
	case Phi <= v.Op && v.Op <= Not:
		return all(v.Type, v.Args)
	case v.Op.IsCompare():
		return v.Type == Bool && all(v.Args[0].Type, v.Args)
	case v.Op == Select:
		return v.Args[0].Type == Bool && all(v.Type, v.Args[1:])
	case v.Op == Bitcast:
		return v.Type.Size() == v.Args[0].Type.Size()
	case v.Op == Elem:
		return v.Args[0].Type == I64 && v.Args[1].Type.IsInt()
	case v.Op.Accesses() || v.Op == Pack || v.Op == Address:
		return v.Args[0].Type == Ref && v.Args[1].Type == I64
	case v.Op == Check:
		return v.Args[0].Type == Bool
	}
	return true
}
