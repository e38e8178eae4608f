package parallel

import (
	"fmt"
	"math"
	"math/bits"
	"sort"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// Histogram divides the values from lo to hi, both included, into len(counts) bins of equal width, and sets each count
// to the number of elements of src in its bin. Other elements and NaNs are not counted.
//
// An integer x is in bin (x-lo)*len(counts)/(hi-lo+1), and a float in bin (x-lo)*len(counts)/(hi-lo), with hi in the
// last. Both are computed exactly, so a value on an edge belongs to the upper bin.
func Histogram[T Number](q *runtime.Queue, counts []int64, src []T, lo, hi T) {
	if collective.Refuse(q, "parallel.Histogram", binnable(len(counts), lo, hi), collective.Apart("counts", counts, "src", src)) {
		return
	}
	Fill(q, counts, 0)
	switch operandOf[T]().(type) {
	case byOperand[float32]:
		floatHistogram[uint32](q, counts, view[float32](memoryOf(src)), float32(lo), float32(hi))
	case byOperand[float64]:
		floatHistogram[uint64](q, counts, view[float64](memoryOf(src)), float64(lo), float64(hi))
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

// A histogram is the counts, as halves of 32 bits. Some devices have no wider atomics.
type histogram struct {
	halves []uint32
	low    uint // which half of a count is the less significant
	local  int  // how many bins a group counts in local memory: all, if they fit
}

func histogramOf(counts []int64) histogram {
	one := int64(1)
	h := histogram{halves: view[uint32](memoryOf(counts)), low: uint(view[uint32](memoryAt(&one))[1])}
	if len(counts) <= 4096 {
		h.local = len(counts)
	}
	return h
}

// add adds n to a count. Whoever makes the low half wrap also carries.
func (h histogram) add(bin uint, n uint32) {
	low, high := 2*bin+h.low, 2*bin+(h.low^1)
	if low < uint(len(h.halves)) && atomic.AddUint32(&h.halves[low], n) < n && high < uint(len(h.halves)) {
		atomic.AddUint32(&h.halves[high], 1)
	}
}

// floatHistogram takes the word of F's width.
func floatHistogram[W uint32 | uint64, F float](q *runtime.Queue, counts []int64, src []F, lo, hi F) {
	edges := collective.Scratch[F](q, collective.Counts, len(counts))
	p := collective.Each(q, len(edges))
	launchFindEdges(q, p.Grid(), view[W](memoryOf(edges)), p.Span, view[W](memoryAt(&lo))[0], view[W](memoryAt(&hi))[0])

	// Three roundings must leave an element's place within half a bin, so nothing may come near to underflow.
	scale := F(len(counts)) / (hi - lo)
	if len(counts) > 1<<20 || scale < 0x1p-90 || scale > 0x1p90 {
		scale = 0
	}
	p = collective.Split(q, len(src), 0)
	launchBinFloats(q, p.Grid(), histogramOf(counts), src, p.Span, edges, lo, hi, scale)
}

func (byWidth[W]) histogram(q *runtime.Queue, counts []int64, src memory, lo, width uint64) {
	s := view[W](src)
	p := collective.Split(q, len(s), 0)
	launchBinIntegers(q, p.Grid(), histogramOf(counts), s, p.Span, W(lo), W(width), ratioOf(uint64(len(counts)), width+1))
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
func binIntegers[W word](it kernel.Item, h histogram, src []W, span int, lo, width W, scale ratio) {
	t := newTally(it, h)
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

// binFloats estimates which edge is nearest to an element, and then sees on which side that lies. With a scale of 0, it
// searches the edges.
//
//gokernel:kernel types=float32,float64
func binFloats[F float](it kernel.Item, h histogram, src []F, span int, edges []F, lo, hi, scale F) {
	t := newTally(it, h)
	src = part(it, src, span)
	for i, step := uint(it.Local().X), uint(it.GroupSize().X); i < uint(len(src)); i += step {
		x := src[i]
		if inside := lo <= x && x <= hi; !inside {
			continue
		}
		bin := min(uint(uint32(int32((x-lo)*scale+0.5))), uint(len(edges)-1))
		if scale == 0 {
			bin = uint(sort.Search(len(edges), func(k int) bool { return x < load(edges, k) }) - 1)
		} else {
			bin -= uint(oneIf(x < load(edges, int(bin))))
		}
		if t.alone && bin < uint(len(t.bins)) {
			t.bins[bin]++
		} else {
			t.share(bin)
		}
	}
	t.flush(it)
}

// A tally is a group's part of a histogram.
type tally struct {
	histogram
	bins  []uint32 // in local memory; empty if they do not fit
	alone bool     // the item needs no atomics for them
}

func newTally(it kernel.Item, h histogram) tally {
	bins := kernel.LocalSlice[uint32](it, h.local)
	return tally{h, bins, alone(it)}
}

func (t *tally) share(bin uint) {
	if bin < uint(len(t.bins)) {
		atomic.AddUint32(&t.bins[bin], 1)
	} else {
		t.add(bin, 1)
	}
}

func (t *tally) flush(it kernel.Item) {
	it.Barrier()
	for bin := uint(it.Local().X); bin < uint(len(t.bins)); bin += uint(it.GroupSize().X) {
		if t.bins[bin] != 0 {
			t.add(bin, t.bins[bin])
		}
	}
}
