package standin

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unique"
	"unsafe"
)

// No other item can reach the memory that these work on, so plain loads and stores will do. Each keeps its state in the
// first field of the type that it stands in for.

// first returns the field at the start of *p.
func first[T, U any](p *U) *T { return (*T)(unsafe.Pointer(p)) }

// own returns p. On a device it refuses the kernel, unless p is to the item's own memory.
func own[T any](p *T) *T { return p }

// ownUnlessConstant is own, but gives nil for memory that is built into the kernel.
func ownUnlessConstant[T any](p *T) *T { return p }

func sameType(x, y any) bool { return reflect.TypeOf(x) == reflect.TypeOf(y) }

// A lock's state is the number of its readers, or this.
const held = -1

const deadlock = "deadlock: the item waits for a lock that it holds"

func tryLock(state *int32) bool {
	if state = own(state); *state != 0 {
		return false
	}
	*state = held
	return true
}

func unlock(state *int32, misuse string) {
	if state = own(state); *state != held {
		panic(misuse)
	}
	*state = 0
}

// MutexTryLock stands in for sync.Mutex.TryLock.
func MutexTryLock(m *sync.Mutex) bool { return tryLock(first[int32](m)) }

// MutexLock stands in for sync.Mutex.Lock.
func MutexLock(m *sync.Mutex) {
	if !MutexTryLock(m) {
		panic(deadlock)
	}
}

// MutexUnlock stands in for sync.Mutex.Unlock.
func MutexUnlock(m *sync.Mutex) { unlock(first[int32](m), "sync: unlock of unlocked mutex") }

// WriterTryLock stands in for sync.RWMutex.TryLock.
func WriterTryLock(m *sync.RWMutex) bool { return tryLock(first[int32](m)) }

// WriterLock stands in for sync.RWMutex.Lock.
func WriterLock(m *sync.RWMutex) {
	if !WriterTryLock(m) {
		panic(deadlock)
	}
}

// WriterUnlock stands in for sync.RWMutex.Unlock.
func WriterUnlock(m *sync.RWMutex) { unlock(first[int32](m), "sync: Unlock of unlocked RWMutex") }

// ReaderTryLock stands in for sync.RWMutex.TryRLock. A constant lock gets no new writer, so its readers need no count.
func ReaderTryLock(m *sync.RWMutex) bool {
	state := ownUnlessConstant(first[int32](m))
	if *first[int32](m) == held {
		return false
	} else if state != nil {
		*state++
	}
	return true
}

// ReaderLock stands in for sync.RWMutex.RLock.
func ReaderLock(m *sync.RWMutex) {
	if !ReaderTryLock(m) {
		panic(deadlock)
	}
}

// ReaderUnlock stands in for sync.RWMutex.RUnlock.
func ReaderUnlock(m *sync.RWMutex) {
	if state := ownUnlessConstant(first[int32](m)); state != nil {
		if *state <= 0 {
			panic("sync: RUnlock of unlocked RWMutex")
		}
		*state--
	}
}

// OnceDo stands in for sync.Once.Do. One that is built into the kernel has run at generation.
func OnceDo(o *sync.Once, f func()) {
	const done, running = 1, 2
	switch state := ownUnlessConstant(first[uint32](o)); {
	case *first[uint32](o) == done:
	case state == nil:
		panic("a sync.Once in a frozen variable has not run")
	case *state == running:
		panic(deadlock)
	default:
		*state = running
		f()
		*state = done
	}
}

// OnceFunc stands in for sync.OnceFunc.
func OnceFunc(f func()) func() {
	var once sync.Once
	return func() { OnceDo(&once, f) }
}

// OnceValue stands in for sync.OnceValue.
func OnceValue[T any](f func() T) func() T {
	var once sync.Once
	var v T
	return func() T {
		OnceDo(&once, func() { v = f() })
		return v
	}
}

// OnceValues stands in for sync.OnceValues.
func OnceValues[T1, T2 any](f func() (T1, T2)) func() (T1, T2) {
	var once sync.Once
	var v T1
	var w T2
	return func() (T1, T2) {
		OnceDo(&once, func() { v, w = f() })
		return v, w
	}
}

// The translator builds in the closures of these, for a function of sync.OnceFunc or its kin that has run at generation.

// ReturnNothing makes a function that does nothing.
func ReturnNothing() func() { return func() {} }

// ReturnValue makes a function that returns v.
func ReturnValue[T any](v T) func() T { return func() T { return v } }

// ReturnValues makes a function that returns v and w.
func ReturnValues[T1, T2 any](v T1, w T2) func() (T1, T2) { return func() (T1, T2) { return v, w } }

// PoolGet stands in for sync.Pool.Get. A pool may drop whatever it is given, and this one always does.
func PoolGet(p *sync.Pool) any {
	if p.New == nil {
		return nil
	}
	return p.New()
}

// load reads memory that no other item can write.
func load[T any](p *T) T {
	ownUnlessConstant(p)
	return *p
}

// PointerLoad stands in for atomic.Pointer.Load.
func PointerLoad[T any](x *atomic.Pointer[T]) *T { return load(first[*T](x)) }

// PointerStore stands in for atomic.Pointer.Store.
func PointerStore[T any](x *atomic.Pointer[T], v *T) { *own(first[*T](x)) = v }

// PointerSwap stands in for atomic.Pointer.Swap.
func PointerSwap[T any](x *atomic.Pointer[T], v *T) (old *T) {
	p := own(first[*T](x))
	old, *p = *p, v
	return old
}

// PointerCompareAndSwap stands in for atomic.Pointer.CompareAndSwap.
func PointerCompareAndSwap[T any](x *atomic.Pointer[T], old, v *T) bool {
	p := own(first[*T](x))
	if *p != old {
		return false
	}
	*p = v
	return true
}

// ValueLoad stands in for atomic.Value.Load.
func ValueLoad(x *atomic.Value) any { return load(first[any](x)) }

// slot returns where x holds its value, if v may take its place.
func slot(x *atomic.Value, v any, ifNil, ifOtherType string) *any {
	p := own(first[any](x))
	if v == nil {
		panic(ifNil)
	} else if *p != nil && !sameType(*p, v) {
		panic(ifOtherType)
	}
	return p
}

// ValueStore stands in for atomic.Value.Store.
func ValueStore(x *atomic.Value, v any) {
	*slot(x, v, "sync/atomic: store of nil value into Value", "sync/atomic: store of inconsistently typed value into Value") = v
}

// ValueSwap stands in for atomic.Value.Swap.
func ValueSwap(x *atomic.Value, v any) (old any) {
	p := slot(x, v, "sync/atomic: swap of nil value into Value", "sync/atomic: swap of inconsistently typed value into Value")
	old, *p = *p, v
	return old
}

// ValueCompareAndSwap stands in for atomic.Value.CompareAndSwap.
func ValueCompareAndSwap(x *atomic.Value, old, v any) bool {
	if old != nil && v != nil && !sameType(old, v) {
		panic("sync/atomic: compare and swap of inconsistently typed values")
	}
	p := slot(x, v, "sync/atomic: compare and swap of nil value into Value", "sync/atomic: compare and swap of inconsistently typed value into Value")
	if *p != old {
		return false
	}
	*p = v
	return true
}

// MakeHandle stands in for unique.Make. On a device, handles are compared by their values, so any copy will do.
func MakeHandle[T comparable](v T) (h unique.Handle[T]) {
	*first[*T](&h) = &v
	return h
}

// HandleValue stands in for unique.Handle.Value.
func HandleValue[T comparable](h unique.Handle[T]) T { return **first[*T](&h) }
