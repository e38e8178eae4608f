package kernel_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// run opens a queue, lets launch use it, and waits.
func run(launch func(q *runtime.Queue)) {
	q, err := runtime.Open()
	if err != nil {
		log.Fatal(err)
	}
	launch(q)
	if err := q.Wait(context.Background()); err != nil {
		log.Fatal(err)
	}
	if err := q.Close(); err != nil {
		log.Fatal(err)
	}
}

//gokernel:kernel
func timesTable(it kernel.Item, cells []int) {
	cells[it.Y()*it.Size().X+it.X()] = (it.X() + 1) * (it.Y() + 1)
}

// Each item of a grid of 4 × 2 fills one cell. The launcher comes from go generate, for this kernel:
//
//	//gokernel:kernel
//	func timesTable(it kernel.Item, cells []int) {
//		cells[it.Y()*it.Size().X+it.X()] = (it.X() + 1) * (it.Y() + 1)
//	}
func ExampleItem() {
	cells := make([]int, 8)
	run(func(q *runtime.Queue) { launchTimesTable(q, runtime.Range(4, 2), cells) })
	fmt.Println(cells)
	// Output: [1 2 3 4 2 4 6 8]
}

//gokernel:kernel
func reverseGroups(it kernel.Item, s []byte) {
	n, self := it.GroupSize().X, it.Local().X
	shared := kernel.LocalSlice[byte](it, n)
	shared[self] = s[it.X()]
	it.Barrier()
	s[it.X()] = shared[n-1-self]
}

// The items of a group exchange values through local memory. None reads before all have written:
//
//	//gokernel:kernel
//	func reverseGroups(it kernel.Item, s []byte) {
//		n, self := it.GroupSize().X, it.Local().X
//		shared := kernel.LocalSlice[byte](it, n)
//		shared[self] = s[it.X()]
//		it.Barrier()
//		s[it.X()] = shared[n-1-self]
//	}
func ExampleItem_Barrier() {
	s := []byte("stopdrawlive")
	run(func(q *runtime.Queue) { launchReverseGroups(q, runtime.Range(len(s)).Group(4), s) })
	fmt.Println(string(s))
	// Output: potswardevil
}

//gokernel:kernel
func shares(it kernel.Item, s []float32) { s[it.X()] /= kernel.GroupSum(it, s[it.X()]) }

// With a group for each row, every item gets its row's sum:
//
//	//gokernel:kernel
//	func shares(it kernel.Item, s []float32) { s[it.X()] /= kernel.GroupSum(it, s[it.X()]) }
func ExampleGroupSum() {
	rows := []float32{1, 1, 2, 5, 3, 2}
	run(func(q *runtime.Queue) { launchShares(q, runtime.Range(len(rows)).Group(3), rows) })
	fmt.Println(rows)
	// Output: [0.25 0.25 0.5 0.5 0.3 0.2]
}

//gokernel:kernel
func highest(it kernel.Item, s []int32, most *int32) { kernel.AtomicMax(most, s[it.X()]) }

// Atomics work across groups:
//
//	//gokernel:kernel
//	func highest(it kernel.Item, s []int32, most *int32) { kernel.AtomicMax(most, s[it.X()]) }
func ExampleAtomicMax() {
	s, most := []int32{3, 41, 7, 12}, int32(0)
	run(func(q *runtime.Queue) { launchHighest(q, runtime.Range(len(s)), s, &most) })
	fmt.Println(most)
	// Output: 41
}
