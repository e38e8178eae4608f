package parallel

import (
	"fmt"
	"math"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/parallel/internal/segment"
	"github.com/gokernel/gokernel/runtime"
)

// SumSegments sets dst[i] to the sum of src[offsets[i]:offsets[i+1]], which is 0 if that is empty.
//
// There must be one more offset than elements of dst, and dst must overlap neither of the others. Offsets that fall, or
// that lie outside src, are a [runtime.Fault]. Segments of any lengths may be mixed at no cost.
func SumSegments[T Number](q *runtime.Queue, dst, src []T, offsets []int) {
	reduceSegments(q, "parallel.SumSegments", dst, src, offsets, sumOfEach)
}

// MinSegments is [SumSegments] for the least element, as [Min] finds it. An empty segment gives the greatest value of
// T, which for a float is +Inf.
func MinSegments[T Number](q *runtime.Queue, dst, src []T, offsets []int) {
	reduceSegments(q, "parallel.MinSegments", dst, src, offsets, minOfEach)
}

// MaxSegments is [MinSegments] for the greatest element. An empty segment gives the least value of T.
func MaxSegments[T Number](q *runtime.Queue, dst, src []T, offsets []int) {
	reduceSegments(q, "parallel.MaxSegments", dst, src, offsets, maxOfEach)
}

func reduceSegments[T Number](q *runtime.Queue, call string, dst, src []T, offsets []int, r reduction) {
	var count error
	if len(offsets) != len(dst)+1 {
		count = fmt.Errorf("dst has length %d, so offsets must have %d, not %d", len(dst), len(dst)+1, len(offsets))
	}
	if !collective.Refuse(q, call, count, collective.Apart("dst", dst, "src", src), collective.Apart("dst", dst, "offsets", offsets)) {
		operandOf[T]().segments(q, memoryOf(dst), memoryOf(src), offsets, nil, r, classOf[T]())
	}
}

// A reduction is what is taken of each segment.
type reduction int

const (
	sumOfEach reduction = iota
	minOfEach
	maxOfEach
)

func (byOperand[T]) segments(q *runtime.Queue, dst, src memory, offsets, count []int, r reduction, c class) {
	op := segment.Operator[T]{Least: r != sumOfEach, Scale: 1}
	if r == maxOfEach {
		op.Scale = -op.Scale
	}
	switch {
	case r == sumOfEach:
	case c == floating:
		op.Offset, op.Identity = T(math.Copysign(0, -1)), T(math.Inf(1)) // adding -0 changes nothing
	default:
		op.Identity--
		if c == signed {
			op.Offset = op.Identity/2 + 1
		}
		if r == maxOfEach {
			op.Offset--
		}
	}
	segment.Reduce(q, view[T](dst), view[T](src), offsets, count, op)
}
