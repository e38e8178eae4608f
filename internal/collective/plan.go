// Package collective sequences the launches of package algo's kernels, for generated launchers and package parallel.
//
// OpenCL does not let one group wait for another, so a reduction or a scan is several launches: each group reduces a
// span, and the spans' totals are then reduced or scanned in turn.
package collective

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/internal/bridge"
	"github.com/gokernel/gokernel/runtime"
)

// A Plan divides a slice among groups. It depends only on the length and the device, so that floats round alike
// each time.
type Plan struct {
	Groups int // at least 1
	Items  int // in each group
	Span   int // elements for each group
}

// Grid returns the launch's grid. A driver tells a kernel's limit on groups only once it has compiled it, so the
// device may give each group fewer items than the plan does.
func (p Plan) Grid() runtime.Grid {
	if limit := int(TestLimit.Load()); limit > 0 {
		p.Items = min(p.Items, limit)
	}
	return bridge.Elastic(runtime.Range(p.Groups * p.Items).Group(p.Items))
}

const (
	gpuItems  = 256
	gpuSpan   = 4096 // the least, and a multiple of every tile
	gpuGroups = 4096 // several for each place on a large GPU, yet few enough for one group to finish the job
	cpuSpan   = 32768

	// Reductions and scans have more groups. Those that run together then read nearby memory, which is 2 to 4% faster.
	levelGroups = 65536

	// spareLocal is local memory left for the driver, and for what a kernel needs whatever its group's size.
	spareLocal = 4096
)

// TestItems, if not 0, is the size of groups on every device. It lets tests run a GPU's plan on a CPU.
var TestItems atomic.Int32

// TestLimit, if not 0, stands for every kernel's limit on groups.
var TestLimit atomic.Int32

// Split plans a launch over n elements, for a kernel that needs that many bytes of local memory for each item.
func Split(q *runtime.Queue, n, localBytes int) Plan { return split(q, n, localBytes, gpuGroups) }

// SplitFinely is Split for the spans of a reduction or a scan.
func SplitFinely(q *runtime.Queue, n, localBytes int) Plan {
	return split(q, n, localBytes, levelGroups)
}

// Each plans a launch over n elements that are each enough work for an item of a GPU.
func Each(q *runtime.Queue, n int) Plan {
	p := Split(q, n, 0)
	if p.Span = p.Items; p.Items == 1 {
		p.Span = gpuSpan
	}
	return p.Spanning(n, 0)
}

func split(q *runtime.Queue, n, localBytes, groups int) Plan {
	p := Plan{Items: int(TestItems.Load()), Span: gpuSpan}
	if p.Items == 0 {
		if kind := q.Device().Kind(); kind == runtime.Go || kind == runtime.CPU {
			return Plan{Items: 1}.Spanning(n, cpuSpan)
		}
		p.Items = min(fitting(q, localBytes), 1<<(bits.Len(uint(q.Device().Info().MaxGroup))-1))
	}
	return p.Spanning(n, n/groups)
}

// fitting returns for how many items, up to a GPU's group, the device has that much local memory each.
func fitting(q *runtime.Queue, localBytes int) int {
	items, room := gpuItems, q.Device().Info().LocalMemory-spareLocal
	for items > 1 && int64(items)*int64(localBytes) > room {
		items /= 2
	}
	return items
}

// Spanning returns p for n elements, with spans of at least that many.
func (p Plan) Spanning(n, least int) Plan {
	p.Span = max(p.Span, (least+gpuSpan-1)/gpuSpan*gpuSpan)
	p.Groups = max(n-1, 0)/p.Span + 1
	return p
}

// A Reducer launches a kernel that combines each span of src into one element of dst.
type Reducer[T any] func(p Plan, dst, src []T)

// Reduce reduces src into out, which has one element. Only its last launch has a single group.
func Reduce[T any](q *runtime.Queue, out, src []T, reduce Reducer[T]) {
	for level := firstLevel; ; level++ {
		p := SplitFinely(q, len(src), int(unsafe.Sizeof(src[0])))
		if p.Groups == 1 {
			reduce(p, out, src)
			return
		}
		totals := Scratch[T](q, level, p.Groups)
		reduce(p, totals, src)
		src = totals
	}
}

// A Scanner launches a kernel that scans each span of src into dst, after the carry of the span before it.
type Scanner[T any] func(p Plan, dst, src, carries []T)

// Scan scans src into dst with last. The carries come from reduce and inclusive.
func Scan[T any](q *runtime.Queue, dst, src []T, reduce Reducer[T], inclusive, last Scanner[T]) {
	if len(src) > 0 {
		scanLevel(q, firstLevel, dst, src, reduce, inclusive, last)
	}
}

func scanLevel[T any](q *runtime.Queue, level Slot, dst, src []T, reduce Reducer[T], inclusive, last Scanner[T]) {
	p := SplitFinely(q, len(src), int(unsafe.Sizeof(src[0])))
	carries := Scratch[T](q, level, p.Groups-1)
	if p.Groups > 1 {
		head := src[:(p.Groups-1)*p.Span] // nothing comes after the last span
		reduce(p.Spanning(len(head), 0), carries, head)
		scanLevel(q, level+1, carries, carries, reduce, inclusive, inclusive)
	}
	last(p, dst, src, carries)
}
