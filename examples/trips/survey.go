package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

// A survey is what has been found in a batch of whole lines, each of which was taken for a row.
type survey struct {
	start  int // of the batch
	lines  int
	totals []total
	odd    []line // those that were neither counted nor blank, in order
}

// A line has a number and a start, both counted from 0 in its batch.
type line struct{ number, start int }

// A surveyor divides text, which ends in a newline, into batches. It surveys them and reports how many bytes are done.
type surveyor func(ctx context.Context, j *job, text string, progress func(done int)) ([]survey, error)

// batch returns the lines that start in text[from:to].
func (j *job) batch(text string, from, to int) (start int, lines string) {
	align := func(i int) int {
		if i == 0 {
			return 0
		}
		return i + strings.IndexByte(text[i-1:], j.newline)
	}
	start = align(from)
	return start, text[start:align(to)]
}

// onDevice surveys batches that take at most that much of a device's memory at a time, or the default if that is 0.
func onDevice(pool *runtime.Pool, memory int64) surveyor {
	const perByte = 1 + 8 + 1 // a byte may be a line, with an end and a mark
	return func(ctx context.Context, j *job, text string, progress func(int)) (all []survey, err error) {
		var mu sync.Mutex
		b := runtime.Batch{Memory: memory, Progress: func(done, _ int) { progress(done) }}
		err = pool.Chunks(ctx, b, len(text), perByte, func(q *runtime.Queue, from, to int) error {
			start, lines := j.batch(text, from, to)
			s, err := j.surveyOnDevice(ctx, q, lines)
			s.start = start
			mu.Lock()
			defer mu.Unlock()
			all = append(all, s)
			return err
		})
		return all, err
	}
}

func (j *job) surveyOnDevice(ctx context.Context, q *runtime.Queue, text string) (s survey, err error) {
	bytes, lines := unsafe.Slice(unsafe.StringData(text), len(text)), new(int)
	kept := runtime.Keep(q, bytes)
	var ends *runtime.Buffer[int]
	defer func() { err = errors.Join(err, runtime.Release(kept, ends)) }()
	parallel.Offsets(q, nil, lines, bytes, j.newline)
	if err := q.Wait(ctx); err != nil {
		return s, err
	}

	s, ends = survey{lines: *lines, totals: make([]total, len(j.totals))}, runtime.Make[int](q, *lines)
	odd := make([]bool, s.lines)
	parallel.Offsets(q, ends.Slice(), lines, bytes, j.newline)
	launchTally(q, runtime.Range(s.lines), s.totals, odd, text, ends.Slice(), j.reader)
	if err := q.Wait(ctx); err != nil || !slices.Contains(odd, true) {
		return s, err
	}

	runtime.Get(q, ends.Slice())
	if err := q.Wait(ctx); err != nil {
		return s, err
	}
	start := 0
	for i, end := range ends.Slice() {
		if odd[i] {
			s.odd = append(s.odd, line{i, start})
		}
		start = end + 1
	}
	return s, nil
}

// onHost surveys with that many goroutines, and the same functions.
func onHost(workers int) surveyor {
	const size = 4 << 20
	return func(ctx context.Context, j *job, text string, progress func(int)) ([]survey, error) {
		all := make([]survey, (len(text)+size-1)/size)
		var next atomic.Int64
		var group sync.WaitGroup
		for range workers {
			group.Go(func() {
				totals := make([]total, len(j.totals))
				for i, first := int(next.Add(1)-1), true; i < len(all) && ctx.Err() == nil; i, first = int(next.Add(1)-1), false {
					start, lines := j.batch(text, i*size, min((i+1)*size, len(text)))
					if all[i] = j.surveyOnHost(totals, start, lines); first {
						all[i].totals = totals
					}
				}
			})
		}
		group.Wait()
		progress(len(text))
		return all, ctx.Err()
	}
}

func (j *job) surveyOnHost(totals []total, start int, text string) survey {
	s := survey{start: start}
	for at := 0; at < len(text); s.lines++ {
		row := j.lineAt(text, at)
		if t, v := j.read(row); v == counted {
			totals[t.key].add(1, t.cents)
		} else if v != blank {
			s.odd = append(s.odd, line{s.lines, at})
		}
		at += len(row) + 1
	}
	return s
}
