// Histogram counts bytes. Each group counts in its local memory first, so that few atomics reach global memory.
package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

const groupSize = 64

//gokernel:kernel
func count(it kernel.Item, bins *[256]uint32, data []byte) {
	local := kernel.Local[[256]uint32](it)
	for i := it.X(); i < len(data); i += it.Size().X {
		atomic.AddUint32(&local[data[i]], 1)
	}
	it.Barrier()
	for bin := it.Local().X; bin < len(bins); bin += groupSize {
		atomic.AddUint32(&bins[bin], local[bin])
	}
}

func histogram(ctx context.Context, q *runtime.Queue, data []byte) (*[256]uint32, error) {
	groups := 1 + len(data)/(256*groupSize)
	bins := new([256]uint32)
	launchCount(q, runtime.Range(groups*groupSize).Group(groupSize), bins, data)
	return bins, q.Wait(ctx)
}

// rolls returns n throws of three dice.
func rolls(n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(3 + random.IntN(6) + random.IntN(6) + random.IntN(6))
	}
	return data
}

func main() {
	n := example.Count("n", 10_000_000, 1<<30, "how many throws of three dice")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		bins, err := histogram(ctx, q, rolls(*n))
		if err != nil {
			return err
		}
		for sum := 3; sum <= 18; sum++ {
			fmt.Printf("%2d %9d %s\n", sum, bins[sum], strings.Repeat("#", int(400*float64(bins[sum])/float64(*n))))
		}
		return nil
	})
}
