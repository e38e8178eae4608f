package main

import (
	"context"
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

// steps counts the steps that the Collatz sequence takes from n to 1.
//
//gokernel:foreach
func steps(n int64) (count int32) {
	for ; n > 1; count++ {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return count
}

func init() {
	register.Function1x1(batch)
	register.DoFn2x2[context.Context, []int64, string, error](new(longestFn))
}

// A launch pays only for many elements, so the pipeline's elements are batches.
const batchSize = 1 << 16

func batch(index int) []int64 {
	numbers := make([]int64, batchSize)
	for i := range numbers {
		numbers[i] = int64(index)*batchSize + int64(i) + 1
	}
	return numbers
}

// longestFn finds the longest sequence of each batch. Beam makes one for each worker thread, and calls it from one
// goroutine at a time, which is what a queue asks for. The queues of a machine share its compiled kernels.
type longestFn struct{ q *runtime.Queue }

func (f *longestFn) Setup() (err error) {
	f.q, err = runtime.Open()
	return err
}

func (f *longestFn) ProcessElement(ctx context.Context, numbers []int64) (string, error) {
	counts := make([]int32, len(numbers))
	launchSteps(f.q, counts, numbers)
	if err := f.q.Wait(ctx); err != nil {
		return "", err // Beam retries the bundle, and the queue works again
	}
	best := 0
	for i, count := range counts {
		if count > counts[best] {
			best = i
		}
	}
	return fmt.Sprintf("%d takes %d steps", numbers[best], counts[best]), nil
}

func (f *longestFn) Teardown() error { return runtime.Release(f.q) }

// longest returns one line for each batch.
func longest(s beam.Scope, batches int) beam.PCollection {
	indices := make([]int, batches)
	for i := range indices {
		indices[i] = i
	}
	spread := beam.Reshuffle(s, beam.CreateList(s, indices)) // or one worker would get them all
	return beam.ParDo(s, new(longestFn), beam.ParDo(s, batch, spread))
}
