package corpus

import "github.com/gokernel/gokernel/kernel"

// Each kernel here has the shape that one rule of a pass or an analysis is for. make planted breaks those rules.

type parcel struct {
	filler [70]int32 // too large to be kept in registers
	owner  *int32
}

// A pointer in the middle of a large value survives a copy.
//
//gokernel:kernel
func pointerInCopy(it kernel.Item, out []int32) {
	mine := int32(it.X() + 3)
	var first parcel
	first.owner = &mine
	second := first
	second.filler[it.X()], first.filler[it.X()] = 1, 2
	out[it.X()] = *second.owner + second.filler[1] + 10*first.filler[2]
}

// The limit cannot be read once, before the loop.
//
//gokernel:kernel
func movingLimit(it kernel.Item, limits []int32) {
	limit := &limits[it.X()]
	for i := int32(0); i < *limit; i++ {
		*limit -= 2
	}
}

type span struct{ first, last int32 }

// The other field must still reach the device, so the slice is not filled.
//
//gokernel:kernel
func oneField(it kernel.Item, out []span) {
	out[it.X()].last = int32(it.X())
}

// The count of barriers differs between items only by the way that they came.
//
//gokernel:kernel
func roundsByPath(it kernel.Item, out []int32, rounds int) {
	x, n := it.X(), 1
	if x&1 == 1 {
		out[x], n = 5, rounds
	}
	for i := 0; i != n; i++ {
		it.Barrier()
		out[x]++
	}
}

// This check is made after the loop, and must still name the first bad index.
//
//gokernel:kernel
func sumOfPicks(it kernel.Item, out, in, picks, ends []int32) {
	sum := int32(0)
	for j := ends[it.X()]; j < ends[it.X()+1]; j++ {
		sum += in[picks[j]]
	}
	out[it.X()] = sum
}
