package crosscheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/internal/probe"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// A launch is one that is being examined.
type launch struct {
	*checker
	*probe.Launch
	*image

	tiles [][3]int // the first item of each, in Go's order
	steps int64    // that the pilot took for them
	want  *reference
}

// prepare returns what the interpreter needs to run f, or nil if the runtime would not choose f's variant.
func (l *launch) prepare(f *form) *interp.Launch {
	run := &interp.Launch{Group: l.Group, Memory: &l.Memory, OnePlace: f.onePlace, Lockstep: f.lockstep}
	for i, in := range f.inputs {
		value, known := l.input(in)
		if run.Inputs = append(run.Inputs, value); !known {
			run.Missing = append(run.Missing, i)
		}
	}
	if f.stage < ir.Frozen {
		return run
	}
	v := &f.variant
	run.Nodes, run.Computed, run.LocalBytes = l.marks, make([]guard.Interval, len(v.Guard)), map[*ir.Object]int64{}
	if v.Disjoint && l.overlaps(func(n int) bool { return l.nodes[n].Read || l.nodes[n].Written }) ||
		v.Steady != nil && l.overlaps(func(n int) bool { return slices.Contains(v.Steady, n) }) ||
		!v.Guard.Holds(run.Inputs, run.Computed) {
		return nil
	}
	for o, step := range f.sized {
		size := run.Computed[step]
		if size.Lo != size.Hi || size.Lo < 0 {
			return nil
		}
		run.LocalBytes[o] = size.Lo
	}
	return run
}

func (l *launch) input(in input) (value int64, known bool) {
	_, known = l.marks[in.object]
	switch s := l.direct[in.object]; {
	case in.Kind == format.GridSize:
		return int64(l.Size[in.Dim]), true
	case in.Kind == format.GroupSize:
		return int64(l.Group[in.Dim]), l.Group[in.Dim] > 0
	case s == nil:
		return 0, known
	case in.Kind == format.Length:
		return s.length, true
	case in.Kind == format.NotNil:
		return 1, true
	case in.Offset+int64(in.Size) > s.End-s.Start:
		return 0, true
	default:
		return word(l.before[s.Start+in.Offset:], int64(in.Size), in.Signed), true
	}
}

// overlaps reports whether memory that the kernel writes overlaps another span of one of those nodes.
func (l *launch) overlaps(among func(node int) bool) bool {
	own := func(s *span) bool { return s.node < len(l.nodes) && !l.nodes[s.node].Copied && s.End > s.Start }
	for _, w := range l.spans {
		if !own(w) || !l.nodes[w.node].Written {
			continue
		}
		if slices.ContainsFunc(l.spans, func(s *span) bool {
			return s != w && s.Start < w.End && w.Start < s.End && own(s) && among(s.node)
		}) {
			return true
		}
	}
	return false
}

func (l *launch) String() string {
	text := fmt.Sprint("range ", l.Size)
	if l.Group[0] > 0 {
		text += fmt.Sprint(" in groups of ", l.Group)
	}
	var values []string
	for _, in := range l.last().result().inputs {
		switch value, _ := l.input(in); {
		case in.Kind == format.Length:
			values = append(values, fmt.Sprintf("len(%s)=%d", in.object.Name, value))
		case in.Kind == format.Scalar:
			number, _ := scalarAt(in.object.Go, in.Offset)
			name := strings.TrimPrefix(in.object.Name+number.name, l.objects[0].Name+".")
			if s := l.direct[in.object]; s != nil && s.End > s.Start {
				values = append(values, name+"="+number.show(l.before[s.Start+in.Offset:]))
			}
		}
	}
	return strings.Join(append([]string{text}, values...), ", ")
}
