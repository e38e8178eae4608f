package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

func Example() {
	q, err := runtime.Open()
	if err != nil {
		log.Fatal(err)
	}
	prices, items := []float32{4, 1.5, 3, 1.5}, []int32{0, 1, 2, 3}
	var total float32
	parallel.SortPairs(q, prices, items)
	parallel.Sum(q, &total, prices)
	if err := errors.Join(q.Wait(context.Background()), q.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(prices, items, total)
	// Output: [1.5 1.5 3 4] [1 3 2 0] 10
}
