package lower

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A candidate whose code is refused is left out. A refusal in its case says so at once. A limit on the whole kernel does
// not say who is to blame, so all are left out, and then let back in by halves.

// maxTrials bounds the lowerings that let candidates back in.
const maxTrials = 24

// A search is the state of that.
type search struct {
	own   []ir.Refusal  // the first that lay in no case
	lists [][]Candidate // for each interface and function type, at that time

	started bool
	waiting [][]Candidate // groups that are yet to be let back in
	trying  []Candidate
	trials  int
}

// LeaveOut omits the candidates that may have caused these refusals, and reports whether the kernel is worth lowering
// again.
func (b *Brought) LeaveOut(refusals []ir.Refusal, fset *token.FileSet) bool {
	before, s := len(b.Omitted), &b.search
	var own []ir.Refusal
	for _, r := range refusals {
		if tag := b.caseAt(r.Pos); tag != nil {
			b.omit(describe(r, fset), b.tags[tag])
		} else {
			own = append(own, r)
		}
	}
	if s.own == nil && own != nil {
		s.own = own
		for _, known := range b.lists {
			s.lists = append(s.lists, b.candidates(known.tags))
		}
	}
	if len(b.Omitted) > before {
		return true
	}
	group := s.trying
	if !s.started && !slices.ContainsFunc(refusals, func(r ir.Refusal) bool { return r.Pos != nil }) {
		// The package's own, and those that with= names, come back first.
		all := b.candidates(b.order)
		chosen := func(c Candidate) bool { return b.offer.Chosen(c.Type, c.Func) }
		group = append(slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool { return !chosen(c) }), slices.DeleteFunc(all, chosen)...)
		s.started = true
	}
	b.omit(describe(refusals[0], fset), group...)
	if half := len(group) / 2; half > 0 {
		s.waiting = slices.Insert(s.waiting, 0, group[:half], group[half:])
	}
	if s.trying != nil {
		b.TryMore()
	}
	return len(group) > 0
}

// TryMore lets some of the candidates back in that a limit has put out, and reports whether there were any.
func (b *Brought) TryMore() bool {
	s := &b.search
	if s.trying = nil; len(s.waiting) == 0 || s.trials == maxTrials {
		return false
	}
	s.trying, s.waiting, s.trials = s.waiting[0], s.waiting[1:], s.trials+1
	b.Omitted = slices.DeleteFunc(b.Omitted, func(o Omission) bool { return slices.ContainsFunc(s.trying, o.is) })
	return true
}

// Hidden returns the kernel's own refusals that may have gone only because nothing follows a call with no case.
func (b *Brought) Hidden() []ir.Refusal {
	for _, list := range b.search.lists {
		if len(list) > 0 && !slices.ContainsFunc(list, func(c Candidate) bool { return !b.omits(c) }) {
			return b.search.own
		}
	}
	return nil
}

func (b *Brought) omit(why string, group ...Candidate) {
	for _, c := range group {
		if !b.omits(c) {
			b.Omitted = append(b.Omitted, Omission{c, why})
		}
	}
}

func (b *Brought) candidates(tags []*ir.Object) (list []Candidate) {
	for _, tag := range tags {
		list = append(list, b.tags[tag])
	}
	return list
}

// caseAt returns the host's tag in whose case some code lies, the innermost if there are several, or nil.
func (b *Brought) caseAt(pos *ir.Pos) *ir.Object {
	for ; pos != nil; pos = pos.Caller {
		if _, ok := b.tags[b.cases[pos]]; ok {
			return b.cases[pos]
		}
	}
	return nil
}

// describe words a refusal for an error at a launch. It has no line numbers, which would change the generated files at
// every edit.
func describe(r ir.Refusal, fset *token.FileSet) string {
	for p := r.Pos; p != nil && r.Does != ""; p = p.Caller {
		if fset.Position(p.At).Column > 0 { // not a wrapper
			return fmt.Sprintf("%s %s, and %s", p.Func, r.Does, r.Why)
		}
	}
	return r.Why
}
