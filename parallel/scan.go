package parallel

import (
	"math/bits"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/runtime"
)

// Scan sets dst[i] to the sum of src[:i+1]. The lengths must match, and dst may be src.
//
// If no element is negative, the sums never fall, and stay level at each zero. So they can be searched to draw samples.
func Scan[T Number](q *runtime.Queue, dst, src []T) {
	if !collective.Refuse(q, "parallel.Scan", collective.Aligned(dst, src)) {
		scan[T](q, memoryOf(dst), memoryOf(src), false)
	}
}

// ExclusiveScan sets dst[i] to the sum of src[:i], as [Scan] computes it. The lengths must match, and dst may be src.
func ExclusiveScan[T Number](q *runtime.Queue, dst, src []T) {
	if !collective.Refuse(q, "parallel.ExclusiveScan", collective.Aligned(dst, src)) {
		scan[T](q, memoryOf(dst), memoryOf(src), true)
	}
}

func scan[T Number](q *runtime.Queue, dst, src memory, exclusive bool) {
	switch operandOf[T]().(type) {
	case byOperand[float32]:
		floatScan(q, view[float32](dst), view[float32](src), exclusive)
	case byOperand[float64]:
		floatScan(q, view[float64](dst), view[float64](src), exclusive)
	default:
		widthOf[T]().scan(q, dst, src, exclusive)
	}
}

func (byWidth[W]) scan(q *runtime.Queue, dst, src memory, exclusive bool) {
	scanner := func(exclusive bool) collective.Scanner[W] {
		return func(p collective.Plan, dst, src, carries []W) {
			launchIntegerScans(q, p.Grid(), dst, src, carries, p.Span, exclusive)
		}
	}
	collective.Scan(q, view[W](dst), view[W](src), summer[W](q), scanner(false), scanner(exclusive))
}

func floatScan[F float](q *runtime.Queue, dst, src []F, exclusive bool) {
	if len(src) == 0 {
		return
	}
	tiles := (len(src)-1)/(tileRuns*runOf[F]()) + 1
	up := carryLayout{shift: max(4, uint(bits.Len(uint(tiles-1))+carryLevels-1)/carryLevels)}
	for level := range carryLevels {
		up.starts[level+1] = up.starts[level]
		if blocks := (tiles-1)>>(uint(level)*up.shift) + 1; blocks > 1 {
			up.starts[level+1] += blocks
		}
	}
	p, carries := collective.SplitFinely(q, len(src), 0), collective.Scratch[F](q, collective.Counts, up.starts[carryLevels])
	if tiles > 1 {
		launchTileTotals(q, p.Grid(), carries[:tiles], src, p.Span)
	}
	for level := 0; level < carryLevels && up.starts[level] < len(carries); level++ {
		parts := carries[up.starts[level]:up.starts[level+1]]
		launchCarryUp(q, runtime.Range((len(parts)-1)>>up.shift+1), carries[up.starts[level+1]:], parts, 1<<up.shift)
	}
	launch := launchFloatScans[F]
	if p.Items == 1 {
		launch = launchFloatScansAlone[F]
	}
	launch(q, p.Grid(), dst, src, carries, up, p.Span, exclusive)
}
