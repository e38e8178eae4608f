package kernel_test

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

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

// fold runs for some rounds. In each, the items whose value is that round's number return first.
//
//gokernel:kernel
func fold(it kernel.Item, values []int32, rounds int32, out []folds) {
	v := values[it.X()]
	for round := range rounds {
		if v == round {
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

// An account's fields are plain memory, which its lock guards. They lie in several cache lines.
type account struct {
	word          int32
	held          atomic.Bool
	next, serving atomic.Uint64

	deposits int
	_        [40]int
	balance  float64
}

func (a *account) deposit() {
	a.deposits++
	a.balance += float64(a.deposits)
}

//gokernel:kernel
func depositWithCompareAndSwap(it kernel.Item, accounts []account) {
	a := &accounts[it.X()%len(accounts)]
	for range 2 {
		for !atomic.CompareAndSwapInt32(&a.word, 0, 1) {
		}
		a.deposit()
		atomic.StoreInt32(&a.word, 0)
	}
}

//gokernel:kernel
func depositWithSwap(it kernel.Item, accounts []account) {
	a := &accounts[it.X()%len(accounts)]
	for range 2 {
		for a.held.Load() || a.held.Swap(true) {
		}
		a.deposit()
		a.held.Store(false)
	}
}

//gokernel:kernel
func depositWithTicket(it kernel.Item, accounts []account) {
	a := &accounts[it.X()%len(accounts)]
	for range 2 {
		for ticket := a.next.Add(1) - 1; a.serving.Load() != ticket; {
		}
		a.deposit()
		a.serving.Add(1)
	}
}

//gokernel:kernel
func depositInGroup(it kernel.Item, accounts []account) {
	a := kernel.Local[account](it)
	for range 2 {
		for !atomic.CompareAndSwapInt32(&a.word, 0, 1) {
		}
		a.deposit()
		atomic.StoreInt32(&a.word, 0)
	}
	if it.Barrier(); it.Local().X == 0 {
		accounts[it.Group().X].deposits, accounts[it.Group().X].balance = a.deposits, a.balance
	}
}

// sumInLastGroup has the group that finishes last add up what the others have left. Each reads the slice first, so
// that its cache holds the old values.
//
//gokernel:kernel
func sumInLastGroup(it kernel.Item, parts []int, done *atomic.Int32, total *atomic.Int64) {
	last := kernel.Local[bool](it)
	parts[it.X()] += it.X()
	if it.Barrier(); it.Local().X == 0 {
		*last = int(done.Add(1)) == it.Groups().X
	}
	if it.Barrier(); *last {
		for i := it.Local().X; i < len(parts); i += it.GroupSize().X {
			total.Add(int64(parts[i]))
		}
	}
}

// passOn adds the value of the next item in the group.
func passOn(it kernel.Item, ring *[4]int, h int) int {
	ring[it.Local().X&3] = h
	it.Barrier()
	h += ring[(it.Local().X+1)%it.GroupSize().X&3]
	it.Barrier()
	return h
}

// PoCL aborts on this in groups of one or two, if it compiles those as copies of the code.
//
//gokernel:kernel
func barriersInBranches(it kernel.Item, out []int, _ *[32]int) {
	ring, h, g := kernel.Local[[4]int](it), it.X(), it.Group().X
	for range g >> 2 & 3 {
		switch g & 3 {
		case 0:
			h = passOn(it, ring, h)
		case 1:
			h = passOn(it, ring, 3*h)
		}
	}
	out[it.X()] = passOn(it, ring, h)
}

// mixSome does work that differs between the items of a group, with no barrier.
func mixSome(it kernel.Item, in *[32]int, h int) int {
	if it.Local().X&1 == 1 {
		for j := range h & 3 {
			h += in[j+1]
		}
	}
	return h
}

// Here PoCL puts a barrier of its own in a case that falls through, once LLVM has found that the return is dead.
//
//gokernel:kernel
func barriersAfterFallthrough(it kernel.Item, out []int, in *[32]int) {
	ring, h, g := kernel.Local[[4]int](it), it.X()+in[it.X()&31], it.Group().X
	switch g & 3 {
	case 0:
		if in[h&31] > 5 {
			h = h*3 + in[(h+1)&31]
		}
		fallthrough
	case 1:
		if g>>2&3 != 3 {
			if g&3 == 3 {
				return
			}
			h = passOn(it, ring, mixSome(it, in, h))
		}
		fallthrough
	case 2:
		h = passOn(it, ring, h)
	}
	out[it.X()] = mixSome(it, in, h)
}

// Here it puts one in the first of two cases that share a barrier.
//
//gokernel:kernel
func barriersInSomeCases(it kernel.Item, out []int, in *[32]int) {
	ring, h, g := kernel.Local[[4]int](it), it.X()+in[it.X()&31], it.Group().X
	switch g & 3 {
	case 0:
		if h&2 == 0 {
			out[it.X()] += in[h&31]
		}
		fallthrough
	case 1:
		h = passOn(it, ring, mixSome(it, in, h))
	}
	out[it.X()] += h
}
