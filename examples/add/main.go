// Add adds two vectors. It is the smallest whole program, and needs nothing from the other examples.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

//gokernel:kernel
func add(it kernel.Item, sum, a, b []float32) {
	i := it.X()
	sum[i] = a[i] + b[i]
}

func addVectors(ctx context.Context, a, b []float32) ([]float32, error) {
	q, err := runtime.Open()
	if err != nil {
		return nil, err
	}
	sum := make([]float32, len(a))
	launchAdd(q, runtime.Range(len(sum)), sum, a, b)
	return sum, errors.Join(q.Wait(ctx), q.Close())
}

func main() {
	sum, err := addVectors(context.Background(), []float32{1, 2, 3}, []float32{10, 20, 30})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sum)
}
