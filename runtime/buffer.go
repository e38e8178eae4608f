package runtime

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/kept"
)

// A Buffer is a hold on kept memory: a slice that stays on a device, and moves only by [Put] and [Get].
//
// All the device's queues may read it at once, and see a write once the writer's Wait has returned. It lives until
// its last Buffer closes, or until the collector frees the slice itself.
type Buffer[T any] struct {
	slice []T
	entry atomic.Pointer[kept.Entry]
}

// Keep uploads s, which then stays on the queue's device. If it is kept already, nothing is uploaded.
// If T holds pointers, slices, strings, maps or interfaces, all that they reach is kept with s, and none of that may
// be kept already. An error comes from the next Wait.
func Keep[T any](q *Queue, s []T) *Buffer[T] {
	b := &Buffer[T]{slice: s}
	if err := q.core().CheckSlice(reflect.TypeFor[T](), len(s)); err != nil {
		q.core().Fail(fmt.Errorf("Keep: %w", err))
		return b
	}
	b.entry.Store(q.core().Keep(reflect.TypeFor[T](), region.Of(s), true))
	return b
}

// Make is make and [Keep], with no upload. If n is more than the device could ever hold, the slice is nil.
func Make[T any](q *Queue, n int) *Buffer[T] {
	if err := q.core().CheckSlice(reflect.TypeFor[T](), n); err != nil {
		q.core().Fail(fmt.Errorf("Make: %w", err))
		return new(Buffer[T])
	}
	b := &Buffer[T]{slice: make([]T, n)}
	b.entry.Store(q.core().Keep(reflect.TypeFor[T](), region.Of(b.slice), false))
	return b
}

// Slice returns the slice. Pass it, or any part of it, to launchers.
func (b *Buffer[T]) Slice() []T { return b.slice }

// Close gives up the hold, after the launches already queued. It downloads nothing. Closing again does nothing.
func (b *Buffer[T]) Close() error {
	if b != nil {
		if e := b.entry.Swap(nil); e != nil {
			e.Close()
		}
	}
	return nil
}

// Put enqueues a copy from the host to the device, of any part of a kept slice, and of all that it reaches.
// If that is other memory than before, it is kept in place of the old, and all that is kept with the slice moves.
func Put[T any](q *Queue, s []T) { q.core().Put(reflect.TypeFor[T](), region.Of(s)) }

// Get enqueues a copy from the device to the host, of any part of a kept slice, and of all that it reaches.
// It is complete at the next Wait. Of the pointers there, it brings only those that kernels have stored.
func Get[T any](q *Queue, s []T) { q.core().Get(reflect.TypeFor[T](), region.Of(s)) }

// Release closes each of closers, even if one fails, and returns all their errors. It skips nil and nil pointers.
func Release(closers ...io.Closer) error {
	var errs []error
	for _, c := range closers {
		if v := reflect.ValueOf(c); c != nil && (v.Kind() != reflect.Pointer || !v.IsNil()) {
			errs = append(errs, c.Close())
		}
	}
	return errors.Join(errs...)
}
