package corpus

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// In each of these, the items of a group come to one place in the source by different copies of its code. They
// return a count of the items that met there.

// rollCall counts the items that share its variable and its barrier.
func rollCall(it kernel.Item) int32 {
	n := kernel.Local[int32](it)
	atomic.AddInt32(n, 1)
	it.Barrier()
	return *n
}

func signAndLeave(it kernel.Item, n *int32) {
	defer it.Barrier()
	atomic.AddInt32(n, 1)
	switch it.Local().X % 3 {
	case 0:
		return
	case 1:
		atomic.AddInt32(n, 0)
		return
	}
}

func countOnLeaving(it kernel.Item) (n int32) {
	defer func() { n = rollCall(it) }()
	if it.Local().X&1 == 0 {
		return -1
	}
	return -2
}

// countTwiceOnLeaving's two calls have a variable each.
func countTwiceOnLeaving(it kernel.Item) (n int32) {
	defer func() { n = max(n, rollCall(it)) }()
	defer func() { n = rollCall(it) }()
	if it.Local().X&1 == 0 {
		return -1
	}
	return 0
}

func waitThroughValue(it kernel.Item, n *int32) {
	wait := it.Barrier
	defer wait()
	if atomic.AddInt32(n, 1); it.Local().X == 0 {
		return
	}
}

func roller(extra int32) func(kernel.Item) int32 {
	return func(it kernel.Item) int32 { return rollCall(it) + extra }
}

func rollAs[T int8 | float64](it kernel.Item) int32 { return rollCall(it) + int32(T(0)) }

type (
	caller     interface{ call(kernel.Item) int32 }
	monitor    struct{ extra int32 }
	headOfYear struct{ monitor }
)

func (m monitor) call(it kernel.Item) int32 { return rollCall(it) + m.extra }

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

// wrapper has a name that go/ssa also uses for functions of its own making.
func wrapper[T int32](it kernel.Item) int32 {
	twice := kernel.Local[int32](it)
	once := kernel.Local[int32](it)
	atomic.AddInt32(twice, 2)
	atomic.AddInt32(once, 1)
	it.Barrier()
	return *twice - *once
}

type pupil kernel.Item

func (p pupil) answer() int32 { return rollCall(kernel.Item(p)) }

// The ways in which the items of meet come to one barrier.
const (
	meetDeferredBarrier = iota
	meetDeferredLocal
	meetTwoDefers
	meetDeferredMethodValue
	meetInlinedLiteral
	meetGenericInstances
	meetMethodWrappers
	meetRangeOverFunction
	meetJumpThreading
	meetUnrolling
	meetLoopVersioning
	meetTwoOnALine
	meetFunctionCalledWrapper
	meetTypeDeclaredAsItem
	meetTwoRanges
)

var meetings = []string{
	meetDeferredBarrier:       "deferred barrier",
	meetDeferredLocal:         "deferred Local",
	meetTwoDefers:             "two defers",
	meetDeferredMethodValue:   "deferred method value",
	meetInlinedLiteral:        "inlined literal",
	meetGenericInstances:      "generic instances",
	meetMethodWrappers:        "method wrappers",
	meetRangeOverFunction:     "range over a function",
	meetJumpThreading:         "jump threading",
	meetUnrolling:             "unrolling",
	meetLoopVersioning:        "loop versioning",
	meetTwoOnALine:            "two on a line",
	meetFunctionCalledWrapper: "a function called wrapper",
	meetTypeDeclaredAsItem:    "a type declared as Item",
	meetTwoRanges:             "two ranges over one function",
}

//gokernel:kernel
func meet(it kernel.Item, out []int32, rows []int32, which int) {
	l, got := it.Local().X, int32(0)
	switch which {
	case meetDeferredBarrier:
		n := kernel.Local[int32](it)
		signAndLeave(it, n)
		got = *n
	case meetDeferredLocal:
		got = countOnLeaving(it)
	case meetTwoDefers:
		got = countTwiceOnLeaving(it)
	case meetDeferredMethodValue:
		n := kernel.Local[int32](it)
		waitThroughValue(it, n)
		got = *n
	case meetInlinedLiteral:
		f := roller(0)
		if l&1 == 1 {
			f = roller(rows[0])
		}
		got = f(it)
	case meetGenericInstances:
		got = [2]func(kernel.Item) int32{rollAs[int8], rollAs[float64]}[l&1](it)
	case meetMethodWrappers:
		got = [3]caller{monitor{}, &monitor{}, headOfYear{}}[l%3].call(it)
	case meetRangeOverFunction:
		for i := range upTo(3) {
			if i == l%3 {
				got = rollCall(it)
				break
			}
		}
	case meetJumpThreading:
		odd := false
		if l&1 == 1 {
			odd = true
		}
		if it.Barrier(); odd {
			got++
		}
		got += rollCall(it) - int32(l&1)
	case meetUnrolling:
		for i := range 4 { // each item waits once, in an iteration of its own
			if i == l&3 {
				got = rollCall(it)
			}
		}
	case meetLoopVersioning:
		for i := rows[l&1]; i < rows[2+l&1]; i++ {
			got += rows[i] >> 8
			if i == rows[l&1] {
				got += rollCall(it)
			}
		}
	case meetTwoOnALine:
		a, b := kernel.Local[int32](it), kernel.Local[int32](it)
		atomic.AddInt32(a, 2)
		atomic.AddInt32(b, 1)
		it.Barrier()
		got = *a - *b
	case meetFunctionCalledWrapper:
		got = wrapper[int32](it)
	case meetTypeDeclaredAsItem:
		pupils := [2]pupil{pupil(it), pupil(it)}
		got = pupils[l&1].answer()
	case meetTwoRanges:
		registers := func(yield func(*int32) bool) { yield(kernel.Local[int32](it)) }
		var first, twice, once *int32
		for first = range registers {
		}
		for twice = range registers {
		}
		for once = range registers {
		}
		atomic.AddInt32(twice, 2)
		atomic.AddInt32(once, 1)
		it.Barrier()
		got = *twice - *once + *first
	}
	out[it.X()] = got
}

func leaveEarly(it kernel.Item) { defer it.Barrier() }

// partWays has its items wait in two calls of one function, or fault with a barrier deferred.
//
//gokernel:kernel
func partWays(it kernel.Item, s []int32, fault bool) {
	if fault {
		defer it.Barrier()
		s[it.X()] /= s[it.X()]
		return
	}
	if s[it.X()] == 0 {
		leaveEarly(it)
	} else {
		leaveEarly(it)
	}
}

// scratchIfSmall asks for local memory only in some launches.
//
//gokernel:kernel
func scratchIfSmall(it kernel.Item, out []int, n, parts int, forced bool) {
	if n <= 64 && n >= 0 || forced {
		s := kernel.LocalSlice[int16](it, n/parts)
		out[it.X()] = len(s) + int(s[len(s)-1])
	}
}

// scratchInRounds asks for local memory only if its loop runs.
//
//gokernel:kernel
func scratchInRounds(it kernel.Item, out []int, n, first, last int) {
	for round := first; round <= last; round++ {
		s := kernel.LocalSlice[int16](it, n)
		out[it.X()] += len(s) + int(s[n-1])
	}
}

// scratchOfChoice has one length in each launch, though its call is copied.
//
//gokernel:kernel
func scratchOfChoice(it kernel.Item, out []int, large bool) {
	n := 3
	defer func() {
		for range 2 {
			s := kernel.LocalSlice[int32](it, n)
			out[it.X()] += len(s) + int(s[n-1])
		}
	}()
	if large {
		n = 40
		return
	}
}
