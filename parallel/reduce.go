package parallel

import (
	"errors"
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/runtime"
)

// Sum sets *out to the sum of src, which is 0 if src is empty. The rounding error does not grow with the length.
func Sum[T Number](q *runtime.Queue, out *T, src []T) {
	if !collective.Refuse(q, "parallel.Sum", collective.Present("out", out)) {
		operandOf[T]().sum(q, memoryAt(out), memoryOf(src))
	}
}

// Product sets *out to the product of src, which is 1 if src is empty.
func Product[T Number](q *runtime.Queue, out *T, src []T) {
	if collective.Refuse(q, "parallel.Product", collective.Present("out", out)) {
		return
	}
	switch operandOf[T]().(type) {
	case byOperand[float32]:
		floatProduct[float32](q, memoryAt(out), memoryOf(src))
	case byOperand[float64]:
		floatProduct[float64](q, memoryAt(out), memoryOf(src))
	default:
		widthOf[T]().product(q, memoryAt(out), memoryOf(src))
	}
}

// Dot sets *out to the sum of x[i]*y[i]. The lengths must match.
func Dot[T Number](q *runtime.Queue, out *T, x, y []T) {
	if !collective.Refuse(q, "parallel.Dot", collective.Present("out", out), collective.SameLength("x", x, "y", y)) {
		operandOf[T]().dot(q, memoryAt(out), memoryOf(x), memoryOf(y))
	}
}

// Min sets *out to the least element of src, which must not be empty.
// As in [slices.Min], any NaN makes the result NaN, and -0 is less than +0.
func Min[T Number](q *runtime.Queue, out *T, src []T) {
	if !collective.Refuse(q, "parallel.Min", collective.Present("out", out), notEmpty(src)) {
		widthOf[T]().extreme(q, memoryAt(out), memoryOf(src), classOf[T](), false)
	}
}

// Max is [Min] for the greatest element.
func Max[T Number](q *runtime.Queue, out *T, src []T) {
	if !collective.Refuse(q, "parallel.Max", collective.Present("out", out), notEmpty(src)) {
		widthOf[T]().extreme(q, memoryAt(out), memoryOf(src), classOf[T](), true)
	}
}

func memoryAt[T any](p *T) memory { return memoryOf(unsafe.Slice(p, 1)) }

func notEmpty[T any](src []T) error {
	if len(src) == 0 {
		return errors.New("src is empty")
	}
	return nil
}

func summer[T operand](q *runtime.Queue) collective.Reducer[T] {
	return func(p collective.Plan, dst, src []T) {
		launch := launchSums[T]
		if p.Items == 1 {
			launch = launchSumsAlone[T]
		}
		launch(q, p.Grid(), dst, src, p.Span)
	}
}

func (byOperand[T]) sum(q *runtime.Queue, out, src memory) {
	collective.Reduce(q, view[T](out), view[T](src), summer[T](q))
}

func (byWidth[W]) product(q *runtime.Queue, out, src memory) {
	collective.Reduce(q, view[W](out), view[W](src), func(p collective.Plan, dst, src []W) {
		launchIntegerProducts(q, p.Grid(), dst, src, p.Span)
	})
}

func floatProduct[T float](q *runtime.Queue, out, src memory) {
	collective.Reduce(q, view[T](out), view[T](src), func(p collective.Plan, dst, src []T) {
		launchFloatProducts(q, p.Grid(), dst, src, p.Span)
	})
}

func (byOperand[T]) dot(q *runtime.Queue, out, x, y memory) {
	p := collective.Split(q, len(view[T](x)), int(unsafe.Sizeof(T(0))))
	totals := collective.Scratch[T](q, collective.Counts, p.Groups)
	launchDots(q, p.Grid(), totals, view[T](x), view[T](y), p.Span)
	collective.Reduce(q, view[T](out), totals, summer[T](q))
}

func (byWidth[W]) extreme(q *runtime.Queue, out, src memory, c class, largest bool) {
	by := extremeOrder[W](c, largest)
	collective.Reduce(q, view[W](out), view[W](src), func(p collective.Plan, dst, src []W) {
		launchFirsts(q, p.Grid(), dst, src, p.Span, by)
	})
}
