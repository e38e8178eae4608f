package ir

import "slices"

// A loan is a value that is renumbered while its routine is edited apart, and the ID that it gets back.
type loan struct {
	value *Value
	id    int
}

// EditApart passes the code of each chosen routine, the kernel's own included, to edit as a function by itself. Its
// values and blocks are numbered from 0 meanwhile, so that a pass costs only what the routine's size does. An edit must
// keep the first block, and cannot follow a call or a parameter.
//
// It returns the codes for which edit reports true. Only their routines and blocks are up to date.
func (f *Func) EditApart(chosen func(*Code) bool, edit func(*Func) bool) (edited []*Code) {
	g := f.findCodes()
	blocks := slices.DeleteFunc(f.Blocks, func(b *Block) bool { return g.ofBlock[b.ID] != nil }) // leaves the Starts
	for _, c := range g.Codes {
		if chosen(c) && f.editCode(c, edit) {
			edited = append(edited, c)
		}
		blocks = append(blocks, c.Blocks...)
	}
	f.setBlocks(blocks)
	f.Order()
	return edited
}

func (f *Func) editCode(c *Code, edit func(*Func) bool) bool {
	part := &Func{Unit: f.Unit, Stage: f.Stage, whole: f}
	part.setBlocks(c.Blocks)
	for _, b := range part.Blocks {
		for _, v := range b.Values {
			for _, a := range v.Args {
				part.borrow(a)
			}
			part.borrow(v)
		}
		if b.Cond != nil {
			part.borrow(b.Cond)
		}
	}
	// The simplifier sorts operands by ID, so the order stays.
	slices.SortFunc(part.loans, func(a, b loan) int { return a.id - b.id })
	for i, l := range part.loans {
		l.value.ID = i
	}
	first := part.Blocks[0]
	chain := first.Preds
	first.Preds = nil
	ok := edit(part)
	first.Preds, c.Blocks = chain, part.Blocks
	for _, l := range part.loans {
		l.value.ID = l.id
	}
	return ok
}

func (f *Func) setBlocks(blocks []*Block) {
	f.Blocks, f.blocks = blocks, len(blocks)
	for i, b := range blocks {
		b.ID = i
	}
}

// borrow gives a value of the whole function one of f's numbers, unless it has one.
func (f *Func) borrow(v *Value) *Value {
	if v.ID >= f.values || f.loans[v.ID].value != v {
		f.loans = append(f.loans, loan{v, v.ID})
		v.ID = f.values
		f.values++
	}
	return v
}
