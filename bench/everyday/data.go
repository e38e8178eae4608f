package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/runtime"
)

// data is the slices of one job, kept on a queue's device. Their contents are the same in every run.
type data struct {
	q       *runtime.Queue
	small   bool
	buffers []io.Closer

	// The one slice that the job writes.
	words    []uint32
	reset    func() // gives it its first contents, on the host and the device
	download func()
}

// size chooses between the size that is timed and a small one that divides by nothing.
func (d *data) size(full, small int) int {
	if d.small {
		return small
	}
	return full
}

func (d *data) Close() error { return runtime.Release(d.buffers...) }

// input returns n random elements for the kernel to read.
func input[T any](d *data, n int, element func(*source) T) []T {
	s := make([]T, n)
	fill(s, len(d.buffers), element)
	d.buffers = append(d.buffers, runtime.Keep(d.q, s))
	return s
}

func (d *data) floats(n int) []float32 { return input(d, n, (*source).float) }

// signed returns n floats between -limit and limit.
func (d *data) signed(n int, limit float32) []float32 {
	return input(d, n, func(s *source) float32 { return limit * (2*s.float() - 1) })
}

func (d *data) matrix(rows, cols int) matrix[float32] {
	return matrix[float32]{d.floats(rows * cols), rows, cols}
}

// output returns n zeros for the kernel to write. They must fill whole 32-bit words, and have no padding.
func output[T any](d *data, n int) []T {
	return updated(d, n, func(*source) (zero T) { return zero })
}

// updated is output with random contents.
func updated[T any](d *data, n int, element func(*source) T) []T {
	seed, buffer := len(d.buffers), runtime.Make[T](d.q, n)
	d.buffers = append(d.buffers, buffer)
	s := buffer.Slice()
	if s == nil {
		s = make([]T, n) // too large for the device, as the next Wait says
	}
	d.words = unsafe.Slice((*uint32)(unsafe.Pointer(&s[0])), n*int(unsafe.Sizeof(s[0]))/4)
	d.reset = func() {
		fill(s, seed, element)
		runtime.Put(d.q, s)
	}
	d.download = func() { runtime.Get(d.q, s) }
	return s
}

// result launches once on q, which is a queue of the data's device, and returns what that leaves in a fresh output.
// The next result overwrites it.
func (d *data) result(q *runtime.Queue, launch launcher) ([]uint32, error) {
	if err := wait(d.q); err != nil { // the inputs are on their way, and the output may be too
		return nil, err
	}
	d.reset()
	if err := wait(d.q); err != nil {
		return nil, err
	}
	launch(q)
	if err := wait(q); err != nil {
		return nil, err
	}
	d.download()
	return d.words, wait(d.q)
}

func wait(q *runtime.Queue) error { return q.Wait(context.Background()) }

// fill works on all cores.
func fill[T any](s []T, seed int, element func(*source) T) {
	const length = 1 << 18
	var wg sync.WaitGroup
	for start := 0; start < len(s); start += length {
		wg.Go(func() {
			var random source
			random.pcg.Seed(uint64(seed), uint64(start))
			for i := start; i < min(start+length, len(s)); i++ {
				s[i] = element(&random)
			}
		})
	}
	wg.Wait()
}

// A source makes random values.
type source struct {
	pcg rand.PCG
	_   [112]byte // keeps the sources of two cores out of one cache line
}

func (s *source) bits() uint64      { return s.pcg.Uint64() }
func (s *source) byte() byte        { return byte(s.bits()) }
func (s *source) float() float32    { return float32(int32(s.bits()>>40)) / (1 << 24) }
func (s *source) below(n int) int32 { return int32(s.bits() >> 32 * uint64(n) >> 32) }
func (s *source) vector() vector    { return vector{s.float(), s.float(), s.float()} }

// A precision says when two results of a job must have the same bits. Where they need not, they are float32s.
type precision int

const (
	exact            precision = iota
	exactOnOneDevice           // it calls a function, such as Exp, that each device rounds in its own way
	fastmath
)

// tolerance is the relative difference that is allowed between two results.
func (p precision) tolerance(oneDevice bool) float64 {
	switch {
	case p == fastmath:
		return 1e-3
	case p == exactOnOneDevice && !oneDevice:
		return 1e-6
	}
	return 0
}

func compare(got, want []uint32, tolerance float64) error {
	if !slices.ContainsFunc(want, func(word uint32) bool { return word != 0 }) {
		return errors.New("the result is all zeros")
	}
	for i := range want {
		if got[i] == want[i] {
			continue
		}
		g, w := float64(math.Float32frombits(got[i])), float64(math.Float32frombits(want[i]))
		// A value near zero is what cancellation left of larger ones, and has their error.
		if tolerance == 0 || !(math.Abs(g-w) <= tolerance*max(math.Abs(w), 0.1)) {
			return fmt.Errorf("word %d of the result is %#x, not %#x (as float32s, %g and %g)", i, got[i], want[i], g, w)
		}
	}
	return nil
}
