package parallel

import (
	"fmt"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// Histogram divides the values from lo to hi, both included, into len(counts) bins of equal width, and sets each count
// to the number of elements of src in its bin. Other elements and NaNs are not counted.
//
// An integer x is in bin (x-lo)*len(counts)/(hi-lo+1), computed exactly. A float is in bin (x-lo)/width, where width
// is (hi-lo)/len(counts), and hi is in the last.
func Histogram[T Number](q *runtime.Queue, counts []int64, src []T, lo, hi T) {
	if collective.Refuse(q, "parallel.Histogram", binnable(len(counts), lo, hi), collective.Apart("counts", counts, "src", src)) {
		return
	}
	Fill(q, counts, 0)
	switch operandOf[T]().(type) {
	case byOperand[float32]:
		floatHistogram(q, counts, view[float32](memoryOf(src)), float32(lo), float32(hi))
	case byOperand[float64]:
		floatHistogram(q, counts, view[float64](memoryOf(src)), float64(lo), float64(hi))
	default:
		widthOf[T]().histogram(q, counts, memoryOf(src), uint64(lo), uint64(hi)-uint64(lo))
	}
}

func binnable[T Number](bins int, lo, hi T) error {
	if bins == 0 {
		return fmt.Errorf("counts is empty")
	}
	if classOf[T]() == floating {
		if width := float64((hi - lo) / T(bins)); width > 0 && width <= math.MaxFloat64 {
			return nil
		}
	} else if lo <= hi {
		return nil
	}
	return fmt.Errorf("the range from %v to %v cannot be divided into %d bins", lo, hi, bins)
}

// localBins returns how many bins a group counts in local memory: all, if they fit.
func localBins(counts []int64) int {
	if len(counts) > 4096 {
		return 0
	}
	return len(counts)
}

func floatHistogram[F float](q *runtime.Queue, counts []int64, src []F, lo, hi F) {
	p := collective.Split(q, len(src), 0)
	launchBinFloats(q, p.Grid(), counts, src, p.Span, localBins(counts), lo, hi, (hi-lo)/F(len(counts)))
}

func (byWidth[W]) histogram(q *runtime.Queue, counts []int64, src memory, lo, width uint64) {
	s := view[W](src)
	p := collective.Split(q, len(s), 0)
	launchBinIntegers(q, p.Grid(), counts, s, p.Span, localBins(counts), W(lo), W(width), ratioOf(uint64(len(counts)), width+1))
}

// A ratio has 128 bits after the point, rounded up. That makes the whole part of its product with a uint64 exact.
type ratio struct{ whole, high, low uint64 }

// ratioOf returns a/b, where a b of 0 stands for 2⁶⁴.
func ratioOf(a, b uint64) ratio {
	if b == 0 {
		return ratio{high: a}
	}
	high, rest := bits.Div64(a%b, 0, b)
	low, rest := bits.Div64(rest, 0, b)
	return ratio{a / b, high, low + min(rest, 1)}
}

func (r ratio) times(x uint64) uint64 {
	whole, fraction := bits.Mul64(x, r.high)
	more, _ := bits.Mul64(x, r.low)
	_, carry := bits.Add64(fraction, more, 0)
	return x*r.whole + whole + carry
}

//gokernel:kernel types=uint8,uint16,uint32,uint64
func binIntegers[W word](it kernel.Item, counts []int64, src []W, span, local int, lo, width W, scale ratio) {
	t := newTally(it, counts, local)
	src = part(it, src, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(src)); i += step {
		if x := src[i] - lo; x <= width {
			if bin := uint(scale.times(uint64(x))); t.alone && bin < uint(len(t.bins)) {
				t.bins[bin]++
			} else {
				t.share(bin)
			}
		}
	}
	t.flush(it)
}

//gokernel:kernel types=float32,float64
func binFloats[F float](it kernel.Item, counts []int64, src []F, span, local int, lo, hi, width F) {
	t := newTally(it, counts, local)
	src = part(it, src, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(src)); i += step {
		if x := src[i]; lo <= x && x <= hi {
			if bin := uint(min(int((x-lo)/width), len(counts)-1)); t.alone && bin < uint(len(t.bins)) {
				t.bins[bin]++
			} else {
				t.share(bin)
			}
		}
	}
	t.flush(it)
}

// A tally is a group's part of a histogram.
type tally struct {
	counts []int64
	bins   []uint32 // in local memory; empty if they do not fit
	alone  bool     // the item needs no atomics for them
}

func newTally(it kernel.Item, counts []int64, local int) tally {
	bins := kernel.LocalSlice[uint32](it, local)
	return tally{counts, bins, alone(it)}
}

func (t *tally) share(bin uint) {
	if bin < uint(len(t.bins)) {
		atomic.AddUint32(&t.bins[bin], 1)
	} else if bin < uint(len(t.counts)) {
		atomic.AddInt64(&t.counts[bin], 1)
	}
}

func (t *tally) flush(it kernel.Item) {
	it.Barrier()
	for bin := it.Local().X; bin < min(len(t.bins), len(t.counts)); bin += it.GroupSize().X {
		if t.bins[bin] != 0 {
			atomic.AddInt64(&t.counts[bin], int64(t.bins[bin]))
		}
	}
}
