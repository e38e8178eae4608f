package ir

import "slices"

// Flow holds a function's dominators and loops. It is valid until an edge changes.
type Flow struct {
	Loops       []*Loop // outer ones first
	Irreducible bool    // some cycle has two entries, and is not among Loops

	blocks []flowBlock
}

type flowBlock struct {
	order        int
	idom         *Block
	children     []*Block
	enter, leave int
	loop         *Loop
	retreat      bool
}

// A Loop is a cycle with one entry.
type Loop struct {
	Head   *Block
	Blocks []*Block // in order, those of inner loops included
	Parent *Loop
	Inner  bool // it holds another loop
}

// Flow orders the function's blocks and analyses them.
func (f *Func) Flow() *Flow {
	f.Order()
	w := &Flow{blocks: make([]flowBlock, f.blocks)}
	for i, b := range f.Blocks {
		w.at(b).order = i
	}
	w.findDominators(f.Blocks)
	w.findLoops(f.Blocks)
	return w
}

func (w *Flow) at(b *Block) *flowBlock { return &w.blocks[b.ID] }

// findDominators follows Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
func (w *Flow) findDominators(blocks []*Block) {
	entry := blocks[0]
	for changed := true; changed; {
		changed = false
		for _, b := range blocks[1:] {
			var d *Block
			for _, p := range b.Preds {
				switch {
				case p != entry && w.at(p).idom == nil:
				case d == nil:
					d = p
				default:
					d = w.Common(d, p)
				}
			}
			changed = changed || d != w.at(b).idom
			w.at(b).idom = d
		}
	}
	for _, b := range blocks[1:] {
		d := w.at(w.at(b).idom)
		d.children = append(d.children, b)
	}
	clock := 0
	var number func(*Block)
	number = func(b *Block) {
		clock++
		w.at(b).enter = clock
		for _, c := range w.at(b).children {
			number(c)
		}
		w.at(b).leave = clock
	}
	number(entry)
}

func (w *Flow) findLoops(blocks []*Block) {
	for _, head := range blocks {
		var work []*Block
		for _, p := range head.Preds {
			if w.Before(p, head) {
				continue
			}
			w.at(head).retreat = true
			if w.Dominates(head, p) {
				work = append(work, p)
			} else {
				w.Irreducible = true
			}
		}
		if work == nil {
			continue
		}
		l := &Loop{Head: head, Blocks: []*Block{head}, Parent: w.at(head).loop}
		if l.Parent != nil {
			l.Parent.Inner = true
		}
		w.at(head).loop = l
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if w.at(b).loop != l {
				w.at(b).loop = l
				l.Blocks = append(l.Blocks, b)
				work = append(work, b.Preds...)
			}
		}
		slices.SortFunc(l.Blocks, func(a, b *Block) int { return w.at(a).order - w.at(b).order })
		w.Loops = append(w.Loops, l)
	}
}

// Common returns the nearest block that dominates both.
func (w *Flow) Common(a, b *Block) *Block {
	for a != b {
		if w.Before(a, b) {
			b = w.at(b).idom
		} else {
			a = w.at(a).idom
		}
	}
	return a
}

// Before reports whether a comes before b in the function's order.
func (w *Flow) Before(a, b *Block) bool { return w.at(a).order < w.at(b).order }

// Dominates reports whether every path to b passes a.
func (w *Flow) Dominates(a, b *Block) bool {
	return w.at(a).enter <= w.at(b).enter && w.at(b).enter <= w.at(a).leave
}

// Dominator returns b's nearest dominator other than itself.
func (w *Flow) Dominator(b *Block) *Block { return w.at(b).idom }

// Children returns the blocks whose nearest dominator is b, in order.
func (w *Flow) Children(b *Block) []*Block { return w.at(b).children }

// Reentered reports whether an edge goes backward to b.
func (w *Flow) Reentered(b *Block) bool { return w.at(b).retreat }

// Loop returns the innermost loop around b, or nil.
func (w *Flow) Loop(b *Block) *Loop { return w.at(b).loop }

// Contains reports whether b, which is nil for a leaf's block, is in l.
func (w *Flow) Contains(l *Loop, b *Block) bool {
	if b == nil || b.ID >= len(w.blocks) {
		return false
	}
	in := w.at(b).loop
	for in != nil && in != l {
		in = in.Parent
	}
	return in != nil
}

// Leaves reports whether b has a successor outside l.
func (w *Flow) Leaves(l *Loop, b *Block) bool {
	return slices.ContainsFunc(b.Succs, func(s *Block) bool { return !w.Contains(l, s) })
}

// Reach returns the blocks that can follow b without passing stop, which may be nil. A path may end at stop.
func Reach(b, stop *Block) map[*Block]bool {
	seen := map[*Block]bool{}
	for work := slices.Clone(b.Succs); len(work) > 0; {
		s := work[len(work)-1]
		work = work[:len(work)-1]
		if !seen[s] && s != stop {
			work = append(work, s.Succs...)
		}
		seen[s] = true
	}
	return seen
}
