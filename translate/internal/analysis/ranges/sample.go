package ranges

import (
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A Sample is the number of one of [tuning.SampleLaunches].
type Sample int

// The samples from Usual up to Large, which is the last, are small.
const (
	Usual Sample = 0
	Large        = Sample(len(tuning.SampleLaunches) - 1)
)

func (s Sample) input(in format.Input) int64 {
	launch := &tuning.SampleLaunches[s]
	switch in.Kind {
	case format.Length, format.Capacity:
		return launch.Length
	case format.GridSize:
		return launch.Grid[in.Dim]
	case format.GroupSize:
		return launch.Group[in.Dim]
	case format.Scalar:
		if !in.Signed {
			return min(launch.Unsigned, 1<<(8*in.Size-2))
		}
		return min(launch.Signed, 1<<(8*in.Size-2))
	default:
		return 1
	}
}

// In returns t's range in a sample launch.
func (t *Term) In(s Sample) guard.Interval { return t.samples[s] }

// With returns t's range in a sample launch of the caller's own, which gives each input's range from its term.
func (t *Term) With(input func(format.Input, *Term) guard.Interval) guard.Interval {
	seen := map[*Term]guard.Interval{}
	var evaluate func(t *Term) guard.Interval
	evaluate = func(t *Term) guard.Interval {
		r, ok := seen[t]
		switch {
		case ok:
		case t.op == guard.Const:
			r = t.always
		case t.op == guard.Input:
			r = input(*t.input, t)
		default:
			r = applyInSample(t.op, evaluate(t.a), evaluate(t.b))
		}
		seen[t] = r
		return r
	}
	return evaluate(t)
}

// applyInSample is [guard.Apply], but does not make a range empty. All of a sample's scalars are equal, so a loop from
// one to another would seem dead, and everything in it provable.
func applyInSample(op guard.Op, a, b guard.Interval) guard.Interval {
	r := guard.Apply(op, a, b)
	switch {
	case !r.Empty() || a.Empty() || b.Empty():
		return r
	case op == guard.AtLeast || op == guard.Above || op == guard.Meet:
		return guard.Point(r.Lo)
	case op == guard.AtMost || op == guard.Below:
		return guard.Point(r.Hi)
	}
	return a
}

// improves reports whether a is tighter than b at either end, for every launch or in a sample. It keeps steps that
// would add nothing out of the guard.
func improves(a, b *Term) bool {
	for i := range a.samples {
		if !b.samples[i].Within(a.samples[i]) {
			return true
		}
	}
	return !b.always.Within(a.always)
}
