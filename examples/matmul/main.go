// Matmul multiplies matrices. The kernel is the textbook loop, over a struct that holds a slice.
package main

import (
	"context"
	"fmt"
	"time"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

type matrix struct {
	rows, cols int
	data       []float32
}

func newMatrix(rows, cols int, at func(row, col int) float32) matrix {
	m := matrix{rows, cols, make([]float32, rows*cols)}
	for i := range m.data {
		m.data[i] = at(i/cols, i%cols)
	}
	return m
}

func (m matrix) at(row, col int) float32 { return m.data[row*m.cols+col] }

//gokernel:kernel
func multiply(it kernel.Item, c, a, b matrix) {
	row, col := it.Y(), it.X()
	var sum float32
	for k := range a.cols {
		sum += a.at(row, k) * b.at(k, col)
	}
	c.data[row*c.cols+col] = sum
}

func product(ctx context.Context, q *runtime.Queue, a, b matrix) (matrix, error) {
	c := matrix{a.rows, b.cols, make([]float32, a.rows*b.cols)}
	launchMultiply(q, runtime.Range(c.cols, c.rows), c, a, b)
	return c, q.Wait(ctx)
}

func main() {
	n := example.Count("n", 1024, 16384, "the matrices' side")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		a := newMatrix(*n, *n, func(row, col int) float32 { return float32((row + col) % 7) })
		for _, label := range []string{"first, with the kernel's build", "again"} {
			start := time.Now()
			c, err := product(ctx, q, a, a)
			if err != nil {
				return err
			}
			fmt.Printf("%s: c[0][0] = %v in %v\n", label, c.at(0, 0), time.Since(start).Round(time.Microsecond))
		}
		return nil
	})
}
