package bounds

import (
	"math"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// passable reports whether there is a launch in which t, the term for a condition, is natural. Whoever wrote
// x[i+65536] has such a launch in mind, however long its slices must be.
//
// It tries the samples, and then moves one input at a time to whichever size brings t closest. That decides what the
// guard asks for, and cannot make it unsound.
func passable(t *ranges.Term, cond *ir.Value) bool {
	for s := range ranges.Large {
		if t.In(s).Within(ranges.Natural) {
			return true
		}
	}
	var inputs []format.Input
	launch := map[format.Input]int64{}
	best := t.With(func(in format.Input, t *ranges.Term) guard.Interval {
		inputs, launch[in] = append(inputs, in), t.In(ranges.Usual).Lo
		return t.In(ranges.Usual)
	})
	most := largestInput(cond, map[*ir.Value]int64{})
	for round, moved := 0, best.Lo > math.MinInt64; moved && round < tuning.SearchRounds; round++ {
		moved = false
		for _, in := range inputs {
			for _, size := range sizes(in, most) {
				before := launch[in]
				launch[in] = size
				r := t.With(func(in format.Input, t *ranges.Term) guard.Interval {
					return guard.Point(min(launch[in], t.Always().Hi))
				})
				switch {
				case r.Within(ranges.Natural):
					return true
				case r.Lo > best.Lo:
					best, moved = r, true
				default:
					launch[in] = before
				}
			}
		}
	}
	return false
}

// sizes returns the values to try for an input. A grid never shrinks, since a few items would pass almost anything.
func sizes(in format.Input, most int64) (list []int64) {
	if in.Kind == format.Scalar || in.Kind == format.Length || in.Kind == format.Capacity {
		list = []int64{tuning.SampleLaunches[ranges.Usual].Signed / 4}
	} else if in.Kind != format.GridSize {
		return nil
	}
	for size := int64(1 << 8); size < most; size <<= 8 {
		list = append(list, size)
	}
	return append(list, most)
}

// largestInput returns how large an input may be, in a launch that is to pass a test of v. A launch must not pass just
// because its slices are longer than a type's whole range: an index that is loaded as a uint16 seldom has 65,536
// elements to choose from, and a uint32 that seems to wrap seldom does.
func largestInput(v *ir.Value, known map[*ir.Value]int64) int64 {
	most, ok := known[v]
	if ok {
		return most
	}
	most, known[v] = format.MaxLength, format.MaxLength
	operands := v.Args
	if v.Op == ir.Select {
		operands = operands[1:]
	}
	switch {
	case v.Op.IsLeaf() || v.Type.IsInt() && v.Type.Size() == 1:
	case v.Type.IsFloat() || v.Op != ir.Phi && !v.Op.IsPure():
		most = tuning.SampleLaunches[ranges.Usual].Length
	case v.Op == ir.Rem:
		most = largestInput(v.Args[1], known)
	case v.Type.IsInt() && (v.Op == ir.And || v.Op == ir.Min):
		most = max(largestInput(v.Args[0], known), largestInput(v.Args[1], known))
	default:
		for _, x := range operands {
			most = min(most, largestInput(x, known))
		}
		for _, limit := range limitsOf(v) {
			most = min(most, largestInput(limit, known))
		}
		if v.Type == ir.U32 || v.Type == ir.U16 {
			most = min(most, ranges.TypeRange(v.Type).Hi/2)
		}
	}
	known[v] = most
	return most
}

// limitsOf returns what a loop's counter is compared with, at either end of the loop. One that runs to a loaded length is
// as unknown as a loaded index.
func limitsOf(v *ir.Value) (limits []*ir.Value) {
	if v.Op != ir.Phi {
		return nil
	}
	for _, b := range append([]*ir.Block{v.Block}, v.Block.Preds...) {
		if b.Cond == nil || b.Cond.Op != ir.Lt && b.Cond.Op != ir.Le {
			continue
		}
		if counter := ranges.Strip(b.Cond.Args[0]); counter == v || counter.Increments(v) {
			limits = append(limits, b.Cond.Args[1])
		}
	}
	return limits
}
