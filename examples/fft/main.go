// Fft finds the tones in a signal. It queues one launch for each stage of the transform, and waits once, so the
// data travels only once each way.
package main

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

//gokernel:kernel
func reorder(it kernel.Item, dst, src []complex128) {
	shift := 65 - bits.Len64(uint64(len(src)))
	dst[it.X()] = src[bits.Reverse64(uint64(it.X()))>>shift]
}

// butterfly joins pairs of transforms of length half.
//
//gokernel:kernel
func butterfly(it kernel.Item, s []complex128, half int) {
	k := it.X() % half
	i := 2*it.X() - k
	twisted := s[i+half] * cmplx.Rect(1, -math.Pi*float64(k)/float64(half))
	s[i], s[i+half] = s[i]+twisted, s[i]-twisted
}

func fft(ctx context.Context, q *runtime.Queue, signal []complex128) ([]complex128, error) {
	n := len(signal)
	if bits.OnesCount(uint(n)) != 1 {
		return nil, fmt.Errorf("the signal's length, %d, is not a power of two", n)
	}
	spectrum := make([]complex128, n)
	launchReorder(q, runtime.Range(n), spectrum, signal)
	for half := 1; half < n; half *= 2 {
		launchButterfly(q, runtime.Range(n/2), spectrum, half)
	}
	return spectrum, q.Wait(ctx)
}

func main() {
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		const rate = 1 << 16 // samples in the one second
		signal := make([]complex128, rate)
		for i := range signal {
			t := 2 * math.Pi * float64(i) / rate
			signal[i] = complex(math.Sin(440*t)+0.5*math.Sin(660*t), 0)
		}
		spectrum, err := fft(ctx, q, signal)
		if err != nil {
			return err
		}
		for hertz, z := range spectrum[:rate/2] {
			if amplitude := 2 * cmplx.Abs(z) / rate; amplitude > 0.01 {
				fmt.Printf("%d Hz, amplitude %.2f\n", hertz, amplitude)
			}
		}
		return nil
	})
}
