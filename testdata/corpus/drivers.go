package corpus

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// Drivers compile the plain translation of each of these kernels wrongly, or crash on it.

// An item that may fault resumes in the middle of both loops, so the cycle has two entries. PoCL's compiler crashes on it.
//
//gokernel:kernel
func resumeInLoops(it kernel.Item, out []int64, data []uint8, rounds int, leave bool) {
	l, items, shared := it.Local().X, it.GroupSize().X, kernel.Local[int64](it)
	sum := int64(data[data[l]])
	for range rounds {
		for step := 1; step < items; step *= 2 {
			atomic.AddInt64(shared, sum)
			it.Barrier()
			sum ^= *shared
			it.Barrier()
			if leave {
				return
			}
		}
	}
	out[it.X()] = sum
}

// So it does on this one.
//
//gokernel:kernel
func gotoAfterBarrier(it kernel.Item, out []int, rounds int) {
	it.Barrier()
	sum, iterations := it.X(), 0
	if sum&1 == 0 {
		goto second
	}
first:
	sum = sum*5 + 1
second:
	sum ^= 9
	if iterations++; iterations < rounds {
		goto first
	}
	out[it.X()] = sum
}

// NVIDIA's assembler lets the items of a warp fall out of step in a loop that begins with such an atomic.
//
//gokernel:kernel
func atomicBeginsLoop(it kernel.Item, out []int64, rounds int) {
	shared, sum := kernel.Local[int64](it), int64(it.X())
	for range rounds & 3 {
		atomic.AddInt64(shared, sum)
		it.Barrier()
		sum ^= *shared
		it.Barrier()
		if it.Local().X > 0 {
			sum += out[it.X()]
		}
	}
	out[it.X()] = sum
}

// The wide loads give the kernel two copies. PoCL must not take one item's way to their common end for the group's.
//
//gokernel:kernel
func joinThenPart(it kernel.Item, out []int64, data []int32, n int) {
	x, shared := it.X(), kernel.Local[int64](it)
	sum := int64(x)
	if n&1 == 0 {
		atomic.AddInt64(shared, sum)
		it.Barrier()
		sum += *shared + int64(data[4*x]+data[4*x+1]-data[4*x+2]^data[4*x+3])
	} else {
		it.Barrier()
	}
	if it.Local().X == 0 {
		out[x] += sum
	}
}

// Its optimiser merges the tests of these loops, and it then finds no place where the group chooses its barrier.
//
//gokernel:kernel
func twinLoops(it kernel.Item, out []int64) {
	g, shared, sum := it.Group().X, kernel.Local[int64](it), int64(it.X())
	if g&1 == 1 {
		for range g + 2 {
			atomic.AddInt64(shared, sum)
		}
		it.Barrier()
		sum ^= *shared
	} else {
		for range g + 2 {
			atomic.AddInt64(shared, sum)
		}
		it.Barrier()
		sum -= *shared
		it.Barrier()
	}
	out[it.X()] += sum
}

// Once its optimiser has moved the sum, a branch follows the second barrier at once, and its arms meet at the end.
//
//gokernel:kernel
func branchAfterBarrier(it kernel.Item, out []int64, rounds int) {
	x, items, shared := it.X(), it.GroupSize().X, kernel.Local[int64](it)
	sum := int64(x)
	for range 2 {
		for range rounds & 3 {
			atomic.OrInt64(shared, sum)
		}
		it.Barrier()
		sum ^= *shared
		it.Barrier()
		if items == 1 {
			if sum&1 == 0 {
				out[x] -= sum
			}
			return
		}
	}
	if it.Local().X == items-1 {
		out[x] += sum
	}
}

// twoExits has a loop with one exit that Mesa can count, and one that it cannot.
//
//gokernel:kernel
func twoExits(it kernel.Item, out []int, start int32) {
	n := 0
	for v := start; v > 6 && n != 90; v-- {
		n++
	}
	out[it.X()] = n
}

// sumsInOrder has the float sums that Intel's CPU runtime would vectorise.
//
//gokernel:kernel
func sumsInOrder(it kernel.Item, out [][2]float32, in []int32) {
	var all, some float32
	for _, v := range in[it.X():] {
		all += float32(float32(v) * 0.1)
	}
	for _, v := range in[it.X():] {
		if v > 0 {
			some += float32(float32(v) * 0.1)
		}
	}
	out[it.X()] = [2]float32{all, some}
}

// NVIDIA's compiler takes the remainder apart, and subtracts the hash from 8*it.X() in 32 bits.
//
//gokernel:kernel
func remainderInAddress(it kernel.Item, out, rows []int64, hashes []int32, head uint64, n int) {
	row := rows[8*it.X() : 8*it.X()+8 : 8*it.X()+8]
	sum := int64(0)
	for _, x := range row[1:][(head-uint64(hashes[it.X()]))%5:][:n] {
		sum = sum*5 + x
	}
	out[it.X()] = sum
}
