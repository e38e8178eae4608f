package corpus

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func places(it kernel.Item, out [][6]kernel.Dim) {
	size := it.Size()
	out[(it.Z()*size.Y+it.Y())*size.X+it.X()] = [6]kernel.Dim{
		{X: it.X(), Y: it.Y(), Z: it.Z()}, size, it.Local(), it.Group(), it.GroupSize(), it.Groups(),
	}
}

// passOn gives each item its neighbour's value. Each call site has memory of its own.
func passOn(it kernel.Item, v int64) int64 {
	n, self := it.GroupSize().X, it.Local().X
	ring := kernel.LocalSlice[int64](it, n+2)[1:]
	ring[self] += v
	it.Barrier()
	v = ring[(self+1)%n]
	it.Barrier()
	return v
}

// Items from active on return at once, and the item numbered faulty faults between barriers.
//
//gokernel:kernel
func cooperate(it kernel.Item, rounds, active, faulty int, s []int64) {
	self := it.Local().X
	if self >= active {
		return
	}
	first := kernel.Local[cell](it)
	v := s[it.X()]
	for round := range rounds {
		for range round % 3 {
			v = passOn(it, v)*3 + first.level
		}
		it.Barrier()
		if self == 0 {
			first.level += v
		}
		v /= int64(it.X() - faulty)
		if it.Barrier(); it.Group().X%2 == 1 {
			v -= passOn(it, first.level)
		}
	}
	s[it.X()] = v
}

//gokernel:kernel
func diverge(it kernel.Item, s []int64) {
	if s[it.X()] > 0 {
		it.Barrier()
		s[it.X()] = 1
	} else {
		it.Barrier()
		s[it.X()] = -1
	}
}

//gokernel:kernel
func groupFolds(it kernel.Item, in []int32, out [][5]float32) {
	v := in[it.X()]
	out[it.X()] = [5]float32{
		kernel.GroupSum(it, float32(v)*0.1), float32(kernel.GroupMin(it, int8(v))), float32(kernel.GroupMax(it, uint64(v))),
		float32(kernel.GroupScan(it, v)), kernel.GroupBroadcast(it, cell{ratio: float32(v)}, 2).ratio,
	}
}

// Each kind of atomic, alone on one location, returns what Go's does.
type lone struct {
	i32     int32
	u32     uint32
	i64     int64
	u64     uint64
	ptr     uintptr
	flag    atomic.Bool
	results [9]uint64
}

//gokernel:kernel
func atomicResults(it kernel.Item, s []lone, v int64) {
	l, p := &s[it.X()], uintptr(v)
	a, b, c, d := int32(v), uint32(v), v, uint64(v)
	private := a
	l.results = [9]uint64{
		mix(uint64(atomic.AddInt32(&l.i32, a)), uint64(atomic.AndInt32(&l.i32, a)), uint64(atomic.OrInt32(&l.i32, 9)),
			bit(atomic.CompareAndSwapInt32(&l.i32, a|9, 4)), uint64(atomic.SwapInt32(&l.i32, -a)), uint64(atomic.LoadInt32(&l.i32))),
		mix(uint64(atomic.AddUint32(&l.u32, b)), uint64(atomic.AndUint32(&l.u32, b)), uint64(atomic.OrUint32(&l.u32, 9)),
			bit(atomic.CompareAndSwapUint32(&l.u32, b|9, 4)), uint64(atomic.SwapUint32(&l.u32, -b)), uint64(atomic.LoadUint32(&l.u32))),
		mix(uint64(atomic.AddInt64(&l.i64, c)), uint64(atomic.AndInt64(&l.i64, c)), uint64(atomic.OrInt64(&l.i64, 9)),
			bit(atomic.CompareAndSwapInt64(&l.i64, c|9, 4)), uint64(atomic.SwapInt64(&l.i64, -c)), uint64(atomic.LoadInt64(&l.i64))),
		mix(atomic.AddUint64(&l.u64, d), atomic.AndUint64(&l.u64, d), atomic.OrUint64(&l.u64, 9),
			bit(atomic.CompareAndSwapUint64(&l.u64, d|9, 4)), atomic.SwapUint64(&l.u64, -d), atomic.LoadUint64(&l.u64)),
		mix(uint64(atomic.AddUintptr(&l.ptr, p)), uint64(atomic.AndUintptr(&l.ptr, p)), uint64(atomic.OrUintptr(&l.ptr, 9)),
			bit(atomic.CompareAndSwapUintptr(&l.ptr, p|9, 4)), uint64(atomic.SwapUintptr(&l.ptr, -p)), uint64(atomic.LoadUintptr(&l.ptr))),
		mix(uint64(kernel.AtomicMin(&l.i32, a)), uint64(kernel.AtomicMax(&l.u32, b)), uint64(kernel.AtomicXor(&l.u32, 77)), uint64(l.i32), uint64(l.u32)),
		mix(uint64(kernel.AtomicMax(&l.i64, c)), kernel.AtomicMin(&l.u64, d), uint64(kernel.AtomicXor(&l.i64, 77)), uint64(l.i64), l.u64),
		mix(bit(l.flag.Swap(v > 0)), bit(l.flag.CompareAndSwap(true, false)), bit(l.flag.Load())),
		uint64(atomic.AddInt32(&private, 3)),
	}
	if it.X()%2 == 1 {
		atomic.StoreInt32(&l.i32, a)
		atomic.StoreUint32(&l.u32, b)
		atomic.StoreInt64(&l.i64, c)
		atomic.StoreUint64(&l.u64, d)
		atomic.StoreUintptr(&l.ptr, p)
	}
}

type tally struct {
	count   atomic.Uint32
	sum     atomic.Int64
	product uint32
	least   int32
	most    uint64
	single  float32
	double  float64
}

func (t *tally) add(v int32) {
	t.count.Add(1)
	t.sum.Add(int64(v) << 20)
	kernel.AtomicMin(&t.least, v)
	kernel.AtomicMax(&t.most, uint64(v))
	kernel.AtomicAdd(&t.single, float32(v%8)) // small and whole, so any order gives the same sum
	kernel.AtomicAdd(&t.double, float64(v))
	for {
		old := atomic.LoadUint32(&t.product)
		if atomic.CompareAndSwapUint32(&t.product, old, (old|1)*uint32(v|1)) {
			return
		}
	}
}

//gokernel:kernel
func contend(it kernel.Item, in []int32, all *tally, byGroup []tally) {
	ours := kernel.Local[tally](it)
	all.add(in[it.X()])
	ours.add(in[it.X()])
	it.Barrier()
	if it.Local().X == 0 {
		byGroup[it.Group().X] = *ours
	}
}

// The adjacent loads put the whole kernel under a test of their alignment, so each barrier is on one of two paths.
//
//gokernel:kernel
func lastItemStores(it kernel.Item, in []int32, out []int64) {
	x, l, last := it.X(), it.Local().X, it.GroupSize().X-1
	first := kernel.Local[int64](it)
	if l == 0 {
		*first = int64(x + 1)
	}
	it.Barrier()
	sum := *first + int64(in[4*x]+in[4*x+1]-in[4*x+2]^in[4*x+3])
	if l == last {
		out[x] += sum
	}
}

// Four additions to neighbours may be one request. Each item has its own sums, so that their order is fixed.
//
//gokernel:kernel
func addVectors(it kernel.Item, sums, terms []float32, same int) {
	i := 4 * it.X()
	four := [4]float32(terms[i : i+4])
	for k := range 4 {
		kernel.AtomicAdd(&sums[i+k], four[k])
	}
	kernel.AtomicAdd(&sums[i], 1e30) // it may not join the last three of these, past the next
	kernel.AtomicAdd(&sums[i+same], -1e30)
	for k := 1; k < 4; k++ {
		kernel.AtomicAdd(&sums[i+k], four[0])
	}
	for k := range 4 {
		terms[i+k] = kernel.AtomicAdd(&sums[i+k], four[3-k])
	}
}
