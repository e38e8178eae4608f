package ir

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Verify returns the first way in which f is not well formed.
func (f *Func) Verify() error {
	flow := f.Flow()
	if flow.Irreducible && Placed <= f.Stage && f.Stage < Final {
		return fmt.Errorf("a cycle has several entries at the %s stage", f.Stage)
	}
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
			if err := verifyOp(v, f.Stage); err != nil {
				return fmt.Errorf("%s: %s %w", b, v.Definition(), err)
			}
		}
	}
	return f.verifyRoutines()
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

// verifyOp holds v to its row of the table.
func verifyOp(v *Value, stage Stage) error {
	info := &ops[v.Op]
	switch {
	case stage < info.first || stage > info.last:
		return fmt.Errorf("does not belong to the %s stage", stage)
	case v.NoWrap && info.is&canWrap == 0, v.Int != 0 && info.is&hasInt == 0, (v.Obj != nil) != (info.is&hasObj != 0),
		(v.Aux != nil) != (info.aux != nil) && info.is&mayLackAux == 0, v.Aux != nil && !reflect.TypeOf(v.Aux).AssignableTo(info.aux):
		return errors.New("lacks a field, or has one that means nothing there")
	case !fits(info.result, v.Type, Void, Void):
		return errTypes
	}
	letters, open := strings.CutSuffix(info.args, "*")
	if n := len(v.Args); n != len(letters) && (!open || n < len(letters)-1) {
		return errors.New("has the wrong number of arguments")
	}
	previous := Void
	for i, a := range v.Args {
		if !fits(letters[min(i, len(letters)-1)], a.Type, v.Type, previous) {
			return errTypes
		}
		if previous = a.Type; a.Op.IsLeaf() {
			if err := verifyOp(a, stage); err != nil {
				return fmt.Errorf("uses %s, which %w", a, err)
			}
		}
	}
	return nil
}

var errTypes = errors.New("has the wrong types")
