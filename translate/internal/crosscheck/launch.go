package crosscheck

import (
	"fmt"
	goruntime "runtime"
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

	*sample                       // for the form that is being checked
	samples map[teamShape]*sample // one for the variants without teams, and one for each shape of team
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
	if v.Team > 0 {
		run.Group, run.Team = [3]int{v.Team, 1, 1}, true
	}
	run.Nodes, run.Computed, run.LocalBytes = l.marks, make([]guard.Interval, len(v.Guard)), map[*ir.Object]int64{}
	if v.Disjoint && l.overlaps(func(o *ir.Object) bool { return l.marks[o].Read || l.marks[o].Written }) ||
		v.Current != nil && l.overlaps(func(o *ir.Object) bool { return slices.Contains(v.Current, slices.Index(l.described, o)) }) ||
		!v.Guard.Holds(run.Inputs, run.Computed) {
		return nil
	}
	for o, step := range f.sized {
		size := run.Computed[step]
		if size.Empty() || size.Lo < 0 {
			return nil
		}
		run.LocalBytes[o] = size.Hi
	}
	return run
}

func (l *launch) input(in input) (value int64, known bool) {
	switch s := l.direct[in.object]; {
	case in.Kind == format.GridSize:
		return int64(l.Size[in.Dim]), true
	case in.Kind == format.GroupSize:
		return int64(l.Group[in.Dim]), l.Group[in.Dim] > 0
	case in.Kind == format.MaxProcs:
		return int64(goruntime.GOMAXPROCS(0)), true
	case in.Kind == format.NumCPU:
		return int64(goruntime.NumCPU()), true
	case in.Kind == format.Scale || in.Kind == format.Parts || in.Kind == format.Pass: // see runPass
		return 0, true
	case s == nil:
		return 0, l.passed[in.object]
	case in.Kind == format.Length:
		return s.length - s.spare, true
	case in.Kind == format.Capacity:
		return s.length, true
	case in.Kind == format.NotNil:
		return 1, true
	case in.Offset+int64(in.Size) > s.End-s.Start:
		return 0, true
	default:
		return word(l.before[s.Start+in.Offset:], int64(in.Size), in.Signed), true
	}
}

// overlaps reports whether memory that the kernel writes overlaps another span of one of those objects.
func (l *launch) overlaps(among func(*ir.Object) bool) bool {
	return slices.ContainsFunc(l.spans, func(w *span) bool {
		return l.marks[w.object].Written && slices.ContainsFunc(l.spans, func(s *span) bool {
			return s != w && max(s.Start, w.Start) < min(s.End, w.End) && !l.marks[s.object].Copied && among(s.object)
		})
	})
}

func (l *launch) String() string {
	text := fmt.Sprint("range ", l.Size)
	if l.Group[0] > 0 {
		text += fmt.Sprint(" in groups of ", l.Group)
	}
	var values []string
	for _, in := range l.last().result().inputs {
		switch value, _ := l.input(in); in.Kind {
		case format.Length:
			values = append(values, fmt.Sprintf("len(%s)=%d", in.object.Name, value))
		case format.Scalar:
			number, _ := scalarAt(in.object.Go, in.Offset)
			name := strings.TrimPrefix(in.object.Name+number.name, l.objects[0].Name+".")
			if s := l.direct[in.object]; s != nil && s.End > s.Start {
				values = append(values, name+"="+number.show(l.before[s.Start+in.Offset:]))
			}
		}
	}
	return strings.Join(append([]string{text}, values...), ", ")
}
