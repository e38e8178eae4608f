package ranges

import (
	"maps"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
)

// A Program writes terms as steps for the runtime, each of them once.
type Program struct {
	Steps guard.Program

	numbers  map[*Term]int64
	required map[requirement]bool
}

type requirement struct{ t, within *Term }

// Clone returns a program that can go on apart from p.
func (p *Program) Clone() *Program {
	return &Program{slices.Clone(p.Steps), maps.Clone(p.numbers), maps.Clone(p.required)}
}

// NewProgram returns a program that every launch passes.
func NewProgram() *Program {
	return &Program{numbers: map[*Term]int64{}, required: map[requirement]bool{}}
}

// Add returns the number of the step that gives t. Number gives the number of an input.
func (p *Program) Add(t *Term, number func(format.Input) int64) int64 {
	n, ok := p.numbers[t]
	if ok {
		return n
	}
	var step guard.Step
	switch t.op {
	case guard.Const:
		step = guard.Step{t.op, t.always.Lo, t.always.Hi}
	case guard.Input:
		step = guard.Step{t.op, number(*t.input), 0}
	default:
		step = guard.Step{t.op, p.Add(t.a, number), p.Add(t.b, number)}
	}
	n = int64(len(p.Steps))
	p.Steps, p.numbers[t] = append(p.Steps, step), n
	return n
}

// Require makes a launch fail unless all of t lies within another range.
func (p *Program) Require(t, within *Term, number func(format.Input) int64) {
	if r := (requirement{t, within}); !p.required[r] {
		step := guard.Step{guard.Require, p.Add(t, number), p.Add(within, number)}
		p.Steps, p.required[r] = append(p.Steps, step), true
	}
}
