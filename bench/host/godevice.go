package main

import (
	"errors"
	"fmt"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/runtime"
)

func saxpyByHand(a float32, x, y []float32) {
	inParts(len(y), func(start, end int) {
		a, x, y := a, x[start:end], y[start:end]
		for i := range y {
			y[i] += a * x[i]
		}
	})
}

// mandelbrotByHand hands out rows, since their costs differ.
func mandelbrotByHand(side int, steps []int32) {
	var workers sync.WaitGroup
	var next atomic.Int64
	for range goruntime.GOMAXPROCS(0) {
		workers.Go(func() {
			for y := int(next.Add(1) - 1); y < side; y = int(next.Add(1) - 1) {
				row := steps[y*side:][:side]
				for x := range row {
					row[x] = escape(x, y, side)
				}
			}
		})
	}
	workers.Wait()
}

func (b *bench) goDevice() (err error) {
	devices, err := runtime.Devices()
	if err != nil {
		return err
	}
	q, err := runtime.Open(runtime.On(devices[len(devices)-1]))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, q.Close()) }()

	n := b.bytes / 16
	x, ours, theirs := make([]float32, n), make([]float32, n), make([]float32, n)
	for i, r := range random(n) {
		x[i] = float32(r >> 8)
	}
	err = goDuel(b, q, fmt.Sprintf("saxpy of %d elements", n), ours, theirs,
		func() { launchSaxpy(q, runtime.Range(n), 2, x, ours) }, func() { saxpyByHand(2, x, theirs) })
	if err != nil {
		return err
	}
	const side = 1024
	steps, byHand := make([]int32, side*side), make([]int32, side*side)
	return goDuel(b, q, fmt.Sprintf("Mandelbrot %d²", side), steps, byHand,
		func() { launchMandelbrot(q, runtime.Range(side, side), side, steps) }, func() { mandelbrotByHand(side, byHand) })
}

func goDuel[T comparable](b *bench, q *runtime.Queue, work string, got, want []T, launch, byHand func()) error {
	times, err := duel(b.runs, func() error { launch(); return q.Wait(b.ctx) }, func() error { byHand(); return nil })
	if err != nil {
		return err
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("%s: the results differ", work)
	}
	b.row("Go device: "+work+", over goroutines by hand", times, fmt.Sprint(goruntime.GOMAXPROCS(0), " cores"))
	return nil
}
