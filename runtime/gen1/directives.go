package gen1

import (
	"unsafe"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/engine"
)

// Foreach returns the grid for a foreach directive. If dst does not suit src, it leaves an error for Wait instead.
func Foreach[U, T any](q *runtime.Queue, name string, dst []U, src []T) (grid runtime.Grid, ok bool) {
	return runtime.Range(len(src)), !collective.Refuse(q, name, collective.Aligned(dst, src))
}

// A Reducer launches a kernel in which group g combines Part(src, g, span) into dst[g], after seed if seeded.
// A group may have any size. The span is a multiple of 256, and only a seeded part can be empty.
type Reducer[T any] = func(q *runtime.Queue, grid runtime.Grid, dst, src []T, span int, seeded bool, seed T)

// A Scanner launches a kernel in which group g scans its part of src into dst, after carries[g-1] unless g is 0.
// Groups and spans are as for a Reducer.
type Scanner[T any] = func(q *runtime.Queue, grid runtime.Grid, dst, src, carries []T, span int)

// Part returns the span of s that a group takes.
func Part[T any](s []T, group, span int) []T {
	s = s[group*span:]
	return s[:min(span, len(s))]
}

// Reduce is the launcher of a reduce directive.
func Reduce[T any](q *runtime.Queue, name string, out *T, src []T, identity T, reduce Reducer[T]) {
	if (*engine.Queue)(q).Recording() { // Device.Compile promises that any arguments will do
		reduce(q, runtime.Grid{}, nil, nil, 0, false, identity)
		return
	}
	if collective.Refuse(q, name, collective.Present("out", out)) {
		return
	}
	collective.Reduce(q, unsafe.Slice(out, 1), src, func(p collective.Plan, dst, src []T) {
		reduce(q, p.Grid(), dst, src, p.Span, p.Groups == 1, identity)
	})
}

// Scan is the launcher of a scan directive.
func Scan[T any](q *runtime.Queue, name string, dst, src []T, reduce Reducer[T], scan Scanner[T]) {
	var unused T
	if (*engine.Queue)(q).Recording() {
		reduce(q, runtime.Grid{}, nil, nil, 0, false, unused)
		scan(q, runtime.Grid{}, nil, nil, nil, 0)
		return
	}
	if collective.Refuse(q, name, collective.Aligned(dst, src)) {
		return
	}
	scanner := func(p collective.Plan, dst, src, carries []T) { scan(q, p.Grid(), dst, src, carries, p.Span) }
	collective.Scan(q, dst, src, func(p collective.Plan, dst, src []T) {
		reduce(q, p.Grid(), dst, src, p.Span, false, unused)
	}, scanner, scanner)
}
