package kernel_test

import "github.com/gokernel/gokernel/kernel"

// A place is all that an item knows of itself.
type place struct{ item, size, local, group, groupSize, groups kernel.Dim }

//gokernel:kernel
func locate(it kernel.Item, out []place) {
	size := it.Size()
	out[(it.Z()*size.Y+it.Y())*size.X+it.X()] = place{
		kernel.Dim{X: it.X(), Y: it.Y(), Z: it.Z()}, size, it.Local(), it.Group(), it.GroupSize(), it.Groups(),
	}
}

type folds struct{ sum, least, most, scan int32 }

// fold runs for some turns. In each, the items whose value is that turn's number return first.
//
//gokernel:kernel
func fold(it kernel.Item, values []int32, turns int32, out []folds) {
	v := values[it.X()]
	for turn := range turns {
		if v == turn {
			return
		}
		out[it.X()] = folds{kernel.GroupSum(it, v), kernel.GroupMin(it, v), kernel.GroupMax(it, v), kernel.GroupScan(it, v)}
	}
}

//gokernel:kernel
func sumFloats(it kernel.Item, s []float32) { s[it.X()] = kernel.GroupSum(it, s[it.X()]) }

//gokernel:kernel
func broadcast(it kernel.Item, s []int32, from int) {
	for range 2 {
		s[it.X()] = kernel.GroupBroadcast(it, s[it.X()], from) + int32(it.Local().X)
		from++
	}
}

func counter(it kernel.Item) *int32 { return kernel.Local[int32](it) }

// locals gives the values of two variables from one helper, and of one in a loop.
//
//gokernel:kernel
func locals(it kernel.Item, out [][3]int32, spare int) {
	a, b := counter(it), counter(it)
	var c *int32
	for range 3 {
		if c = counter(it); it.Local().X == 0 {
			*a, *b, *c = *a+1, *b+10, *c+100
		}
	}
	room := kernel.LocalSlice[int32](it, spare)
	it.Barrier()
	out[it.X()] = [3]int32{*a, *b, *c + room[0]}
}

//gokernel:kernel
func diverge(it kernel.Item, s []int32) {
	if s[it.X()] == 0 {
		it.Barrier()
		s[it.X()] = 1
	} else {
		it.Barrier()
		s[it.X()] = 2
	}
}

//gokernel:kernel
func hoard(it kernel.Item, s []int32) {
	var private [1 << 14]int32
	private[s[it.X()]] = 7
	it.Barrier()
	s[it.X()] = private[it.Local().X]
}

type extremes struct {
	least, most   int32
	uLeast, uMost uint32
	wide          int64
	xor           uint64
	sum           float32
	wideSum       float64
}

//gokernel:kernel
func contend(it kernel.Item, e *extremes, sums []float32) {
	v := int32(it.X() - it.Size().X/2)
	kernel.AtomicMin(&e.least, v)
	kernel.AtomicMax(&e.most, v)
	kernel.AtomicMin(&e.uLeast, uint32(v))
	kernel.AtomicMax(&e.uMost, uint32(v))
	kernel.AtomicMin(&e.wide, int64(v)<<32)
	kernel.AtomicXor(&e.xor, uint64(it.X()+1)<<32)
	kernel.AtomicAdd(&e.wideSum, 0.5)
	sums[it.X()] = kernel.AtomicAdd(&e.sum, 1)
}
