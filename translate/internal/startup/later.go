package startup

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
)

// A timing says when a function can run. Its zero value is only while its package is initialised.
type timing struct {
	later bool
	onces []once // that would run it
}

// A schedule finds the timings of a package's functions, given what its variables hold now.
type schedule struct {
	*pkg
	known map[*ssa.Function]timing
}

func (s schedule) of(fn *ssa.Function) timing {
	if t, ok := s.known[fn]; ok {
		return t
	}
	var t timing
	heap := s.survey()
	for callers, i := []*ssa.Function{source(fn)}, 0; i < len(callers) && !t.later; i++ {
		fn := callers[i]
		mentions := s.mentionsOf(fn)
		switch onces, captured := s.capturedOnces(receiverOf(only(mentions))); {
		case fn.Pkg == s.Package && front.IsInit(fn):
			continue
		case captured && fn.Parent() != nil:
			t.onces = append(t.onces, onces...)
			continue
		case fn.Pkg != s.Package, len(mentions) == 0, heap.alive[fn], s.linked[fn],
			fn.Parent() == nil && (s.hides || token.IsExported(fn.Name()) || fn.Name() == "main"):
			t.later = true // code that nothing calls counts too, for the files of other builds may
		}
		for _, memo := range heap.memos[fn] {
			t.onces = append(t.onces, once{memo: memo})
		}
		for _, use := range mentions {
			if o, ok := s.globalOnce(use); ok {
				t.onces = append(t.onces, o)
			} else if _, concurrent := use.(*ssa.Go); concurrent {
				t.later = true
			} else if !slices.Contains(callers, use.Parent()) {
				callers = append(callers, use.Parent())
			}
		}
	}
	s.known[fn] = t
	return t
}

// mentionsOf returns the instructions that name fn, or may call it through an interface that only this package can use.
func (p *pkg) mentionsOf(fn *ssa.Function) []ssa.Instruction {
	if fn.Signature.Recv() == nil {
		return p.mentions[fn]
	}
	mentions := slices.Concat(p.mentions[fn], p.invokes[fn.Name()])
	for wrapper, uses := range p.mentions {
		if wrapper.Synthetic != "" && wrapper.Object() != nil && wrapper.Object().Name() == fn.Name() {
			mentions = append(mentions, uses...) // an interface's method as a value
		}
	}
	return mentions
}
