package selftest

import (
	"math"
	"math/bits"
	"strings"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// These kernels try the language, and the shapes that some driver is known to get wrong. Each product is converted
// before it is added, since Go may otherwise fuse the two, as it does on arm64.

//gokernel:kernel
func integers(it kernel.Item, out [][6]uint64, in []uint64) {
	a, b := in[it.X()], in[len(in)-1-it.X()]
	high, low := bits.Mul64(a, b)
	out[it.X()] = [6]uint64{
		a/(b>>(a&63)|1) + uint64(int64(a)%int64(int32(b)|1)),
		a<<(b&127) ^ uint64(int32(a)>>(b&63)),
		high ^ low,
		uint64(-int16(a&0x8001)) + uint64(int8(a)*int8(b)),
		uint64(bits.LeadingZeros64(a>>(b&63)) + bits.OnesCount64(a)<<8),
		uint64(bits.RotateLeft32(uint32(a), int(b))),
	}
}

//gokernel:kernel
func floats32(it kernel.Item, out [][5]float32, in []float32) {
	a, b := in[it.X()], in[len(in)-1-it.X()]
	out[it.X()] = [5]float32{float32(a*b) + a, a / b, float32(math.Sqrt(float64(a))), max(a, b), float32(int32(b * 1000))}
}

//gokernel:kernel
func floats64(it kernel.Item, out [][5]float64, in []float32) {
	a, b := float64(float64(in[it.X()])*1.1), float64(in[len(in)-1-it.X()])
	out[it.X()] = [5]float64{float64(a*b) + a, a / b, math.Sqrt(a), math.Floor(a * 1000), float64(float32(a))}
}

type loopResults struct {
	counted int
	hash    uint32
	sum     float32
}

//gokernel:kernel
func loops(it kernel.Item, out []loopResults, in []float32, start int32, long int) {
	var r loopResults
	for v := start; v > 6 && r.counted != 90; v-- {
		r.counted++
	}
	for i := range long {
		r.hash = r.hash*31 + uint32(i^it.X())
	}
	for _, v := range in[it.X():] {
		r.sum += v
	}
	out[it.X()] = r
}

//gokernel:kernel
func private(it kernel.Item, out [][12]uint8, in []uint64) {
	v := in[it.X()]
	var digits [12]uint8
	for i := range 6 {
		digits[i] = uint8(v >> (8 * i))
	}
	digits[v%12] = digits[v>>32%12] + 1
	out[it.X()] = digits
}

//gokernel:kernel
func groups(it kernel.Item, out [][3]float32, in []float32) {
	v, self, n := in[it.X()], it.Local().X, it.GroupSize().X
	ring := kernel.LocalSlice[float32](it, n)
	ring[self] = v
	it.Barrier()
	out[it.X()] = [3]float32{ring[(self+1)%n], kernel.GroupSum(it, v), kernel.GroupScan(it, v)}
}

//gokernel:kernel
func tally(it kernel.Item, bins []int32, total *int64, in []uint64) {
	v := in[it.X()]
	atomic.AddInt32(&bins[v%uint64(len(bins))], 1)
	atomic.AddInt64(total, int64(v))
}

//gokernel:kernel
func lookUp(it kernel.Item, out, table []uint64) { out[it.X()] = table[it.X()*it.X()] }

type document struct {
	title string
	lines []string
}

//gokernel:foreach
func score(d document, weights map[string]int) (n int) {
	for _, line := range d.lines {
		n += weights[line] + strings.Index(d.title, line)
	}
	return n
}

type tree struct{ left, right *tree }

func grow(shape uint64, depth int) *tree {
	if depth == 0 || shape%5 == 0 {
		return nil
	}
	return &tree{grow(shape/3, depth-1), grow(shape/7, depth-1)}
}

func (t *tree) weigh() int {
	if t == nil {
		return 1
	}
	return t.left.weigh() + 2*t.right.weigh()
}

//gokernel:foreach
func weighTree(shape uint64) int { return grow(shape, 6).weigh() }

//gokernel:reduce name=launchTotal
//gokernel:scan name=launchRunningTotals
func plus(a, b uint64) uint64 { return a + b }
