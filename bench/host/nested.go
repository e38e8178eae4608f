package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strconv"

	"github.com/gokernel/gokernel/runtime"
)

const rowLength = 128

// nested times three shapes of nested data, each element of which is allocated by itself. The default size gives 2²⁰
// rows, 2²² strings and 2²¹ records.
func (b *bench) nested() (err error) {
	devices, err := runtime.Devices()
	if err != nil {
		return err
	}
	var queues [2]*runtime.Queue
	defer func() { err = errors.Join(err, runtime.Release(queues[0], queues[1])) }()
	for i, d := range [...]*runtime.Device{b.device, devices[len(devices)-1]} {
		if queues[i], err = runtime.Open(runtime.On(d)); err != nil {
			return err
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	for _, shape := range [...]func([2]*runtime.Queue, *rand.Rand) error{b.rows, b.strings, b.records} {
		if err := shape(queues, r); err != nil {
			return err
		}
		goruntime.GC()
	}
	return nil
}

func fill[T any](n int, f func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f()
	}
	return s
}

func (b *bench) rows(queues [2]*runtime.Queue, r *rand.Rand) error {
	rows := fill(b.bytes>>10, func() []float32 { return fill(rowLength, r.Float32) })
	query := fill(rowLength, r.Float32)
	err := nestedDuels(b, queues, fmt.Sprintf("%d rows of %d floats", len(rows), rowLength), rows,
		func(dst []float32, src [][]float32) {
			for i, row := range src {
				dst[i] = score(row, query)
			}
		},
		func(q *runtime.Queue, dst []float32, src [][]float32) { launchScore(q, dst, src, query) })
	if err != nil {
		return err
	}
	return b.keptRows(queues[0], rows, query)
}

// keptRows leaves the scores on the device, so that the times are the search's alone.
func (b *bench) keptRows(q *runtime.Queue, rows [][]float32, query []float32) (err error) {
	flat, got, want := slices.Concat(rows...), make([]float32, len(rows)), make([]float32, len(rows))
	keptRows, keptFlat, keptGot, keptWant := runtime.Keep(q, rows), runtime.Keep(q, flat), runtime.Keep(q, got), runtime.Keep(q, want)
	defer func() { err = errors.Join(err, runtime.Release(keptRows, keptFlat, keptGot, keptWant)) }()
	times, err := duel(b.runs,
		func() error { launchScore(q, got, rows, query); return q.Wait(b.ctx) },
		func() error { launchScoreFlat(q, runtime.Range(len(rows)), want, flat, query); return q.Wait(b.ctx) })
	runtime.Get(q, got)
	runtime.Get(q, want)
	if err = errors.Join(err, q.Wait(b.ctx)); err != nil {
		return err
	}
	if !slices.Equal(got, want) {
		return errors.New("kept rows: the results differ")
	}
	b.row("The rows when kept, over a kept flat slice", times, "")
	return nil
}

func (b *bench) strings(queues [2]*runtime.Queue, r *rand.Rand) error {
	words := fill(b.bytes>>8, func() string { return string(fill(8+r.IntN(80), func() byte { return byte('a' + r.IntN(26)) })) })
	return nestedDuels(b, queues, fmt.Sprint(len(words), " strings"), words, func(dst []uint32, src []string) {
		for i, s := range src {
			dst[i] = hash(s)
		}
	}, launchHash)
}

func (b *bench) records(queues [2]*runtime.Queue, r *rand.Rand) error {
	all := fill(b.bytes>>9, func() *invoice { return &invoice{strconv.Itoa(r.IntN(1e7)), fill(r.IntN(40), r.Int32)} })
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return nestedDuels(b, queues, fmt.Sprint(len(all), " records by pointer"), all, func(dst []int64, src []*invoice) {
		for i, v := range src {
			dst[i] = bill(v)
		}
	}, launchBill)
}

// nestedDuels times a launch on the OpenCL device beside a serial loop, and on the Go device beside goroutines.
func nestedDuels[T any, U comparable](b *bench, queues [2]*runtime.Queue, work string, src []T,
	loop func(dst []U, src []T), launch func(q *runtime.Queue, dst []U, src []T),
) error {
	got, want := make([]U, len(src)), make([]U, len(src))
	times, err := duel(b.runs,
		func() error { launch(queues[0], got, src); return queues[0].Wait(b.ctx) },
		func() error { loop(want, src); return nil })
	if err != nil {
		return err
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("%s: the results differ", work)
	}
	b.row(work+", over a serial loop", times, "")
	clear(got)
	return goDuel(b, queues[1], work, got, want, func() { launch(queues[1], got, src) },
		func() { inParts(len(src), func(start, end int) { loop(want[start:end], src[start:end]) }) })
}
