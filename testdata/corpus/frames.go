package corpus

import (
	"slices"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func frames(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = frameCase(name, a[it.X()], b[it.X()])
}

func frameCase(name string, a, b uint64) uint64 {
	switch name {
	case "heldByStack":
		return heldByStack(a%5, b)
	case "writtenAfterReturn":
		var total uint64
		markedCells(a%6, &total)
		return total + b
	case "swappedResults":
		return mix(swapTimes(a%5, a, b))
	case "ignoredBreak":
		for v := range func(yield func(uint64) bool) { yieldAll(a%4, yield) } {
			if v == b%8 {
				break
			}
		}
		return a
	}
	panic(noSuchCase)
}

// In private memory, h.p becomes a value, and x with it. Once h is on the stack, x is in memory again.
func heldByStack(n, v uint64) uint64 {
	x := n*3 + v
	var h struct {
		p     *uint64
		table [80]uint32
	}
	h.p, h.table[(n+v)%80] = &x, uint32(n)
	if n > 0 {
		v = heldByStack(n-1, v+1)
	}
	return *h.p + 7*v + uint64(h.table[v%80])
}

type markedCell struct {
	mark   uint64 // never read
	values [8]uint32
}

// The result of markedCells is used only for stores that private memory can do without.
func markedCells(n uint64, total *uint64) []markedCell {
	var inner []markedCell
	if n > 0 {
		inner = markedCells(n-1, total)
	}
	s := make([]markedCell, n+4)
	for i := range inner {
		inner[i].mark = 1<<40 + 1
	}
	for i := range 8 * len(s) {
		*total += uint64(s[i/8].values[i%8]) + n
	}
	return s
}

func swapTimes(n, x, y uint64) (uint64, uint64) {
	if n == 0 {
		return x, y
	}
	x, y = swapTimes(n-1, x, y+1)
	return y, x
}

// yieldAll goes on when it is told to stop.
func yieldAll(n uint64, yield func(uint64) bool) {
	if n > 0 {
		yieldAll(n-1, yield)
	}
	yield(n)
}

// meetInLoops is too large to inline, and runs one iterator inside itself, which is no recursion.
//
//gokernel:kernel
func meetInLoops(it kernel.Item, out []uint64, steps []uint64) {
	x, state := out[it.X()], [4]uint64{}
	for i := range slices.Values(steps) {
		for j := range slices.Values(steps) {
			x += i * j
			it.Barrier()
		}
	}
	if x == 0 {
		x = stir6(&state, x)
	}
	out[it.X()] = x
}

// countRows changes a kept graph before it recurses, so a launch that runs out must undo that.
//
//gokernel:kernel
func countRows(it kernel.Item, rows [][]int, depth int) {
	rows[it.X()][0]++
	rows[it.X()][1] = plumb(depth)
}

//gokernel:kernel
func plumbUnderLock(it kernel.Item, held *atomic.Bool, total *int, depth int) {
	for done := false; !done; {
		if done = held.CompareAndSwap(false, true); done {
			*total += plumb(depth)
			held.Store(false)
		}
	}
}
