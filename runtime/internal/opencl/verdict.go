package opencl

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
)

// A verdict is what a variant's guard last gave. A solver launches the same sizes again and again, and a guard takes
// half as long as a GPU's launch.
type verdict struct {
	read    []reading
	results []guard.Interval
	holds   bool
}

// A reading is an input that the guard depends on, and the value that it had.
type reading struct{ input, value int64 }

// judge sets the planner's results to those of v's guard, and reports whether that holds.
func (p *planner) judge(v *format.Variant) bool {
	last, known := p.verdicts[v]
	if !known {
		last = &verdict{results: make([]guard.Interval, len(v.Guard))}
		for _, step := range v.Guard {
			if step[0] == guard.Input {
				last.read = append(last.read, reading{input: step[1]})
			}
		}
		if p.verdicts == nil {
			p.verdicts = map[*format.Variant]*verdict{}
		}
		p.verdicts[v] = last
	}
	if !known || slices.ContainsFunc(last.read, func(r reading) bool { return p.inputs[r.input] != r.value }) {
		for i, r := range last.read {
			last.read[i].value = p.inputs[r.input]
		}
		last.holds = v.Guard.Holds(p.inputs, last.results)
	}
	p.results = last.results
	return last.holds
}
