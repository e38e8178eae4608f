package main

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/examples/pathtracer/scene"
	"github.com/gokernel/gokernel/runtime"
)

// values times three jobs on strings, maps and interfaces, with all their copies, beside the same function on all cores.
// The default size gives ten million words, and a picture of 1,536 × 768.
func (b *bench) values() (err error) {
	q, err := runtime.Open(runtime.On(b.device))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, q.Close()) }()
	r := rand.New(rand.NewPCG(2, 2))
	word := func() string { return string(fill(6+r.IntN(15), func() byte { return byte('a' + r.IntN(26)) })) }
	words := fill(b.bytes>>20*10_000_000>>10, word)

	const wanted = "accelerators"
	err = valueDuel(b, fmt.Sprintf("Edit distance to %d strings", len(words)), q, len(words),
		func(dst []int32) { launchEditDistance(q, dst, words, wanted) },
		func(dst []int32, start, end int) {
			for i := start; i < end; i++ {
				dst[i] = editDistance(words[i], wanted)
			}
		})
	if err != nil {
		return err
	}
	return errors.Join(b.lookUps(q, words, r), b.paths(q))
}

// lookUps makes nine in ten of the words keys of the map. They are copies, as words from a text would be.
func (b *bench) lookUps(q *runtime.Queue, words []string, r *rand.Rand) (err error) {
	ids := map[string]int32{}
	for i, word := range words[:len(words)/10] {
		ids[word] = int32(i)
	}
	keys := slices.Sorted(maps.Keys(ids))
	for i := range words {
		words[i] = string([]byte(keys[r.IntN(len(keys))] + "s"[:r.IntN(10)/9]))
	}
	kept := runtime.Keep(q, []map[string]int32{ids})
	defer func() { err = errors.Join(err, kept.Close()) }()
	return valueDuel(b, fmt.Sprintf("%d look-ups in a kept map of %d", len(words), len(ids)), q, len(words),
		func(dst []int32) { launchLookUp(q, dst, words, ids) },
		func(dst []int32, start, end int) {
			for i := start; i < end; i++ {
				dst[i] = lookUp(words[i], ids)
			}
		})
}

func (b *bench) paths(q *runtime.Queue) error {
	const passes = 4
	height := int(24 * math.Sqrt(float64(b.bytes>>20)))
	size, world := image.Pt(2*height, height), scene.New()
	return valueDuel(b, fmt.Sprintf("Path tracing, %d × %d × %d", size.X, size.Y, passes), q, size.X*size.Y,
		func(sums []scene.Vec) {
			for pass := range passes {
				scene.LaunchTrace(q, runtime.Range(size.X, size.Y), sums, world, pass)
			}
		},
		func(sums []scene.Vec, start, end int) {
			for i := start; i < end; i++ {
				for pass := range passes {
					scene.Sample(sums, world, i%size.X, i/size.X, size, pass)
				}
			}
		})
}

// valueDuel times a launch that gives n results beside a loop over some of them. Cores take the next few as they finish.
func valueDuel[T comparable](b *bench, work string, q *runtime.Queue, n int, launch func(dst []T), loop func(dst []T, start, end int)) error {
	const chunk = 1024
	got, want := make([]T, n), make([]T, n)
	times, err := duel(min(b.runs, 9), func() error { launch(got); return q.Wait(b.ctx) }, func() error {
		var next atomic.Int64
		var workers sync.WaitGroup
		for range goruntime.GOMAXPROCS(0) {
			workers.Go(func() {
				for end := int(next.Add(chunk)); end-chunk < n; end = int(next.Add(chunk)) {
					loop(want, end-chunk, min(end, n))
				}
			})
		}
		workers.Wait()
		return nil
	})
	if err != nil {
		return err
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("%s: the results differ", work)
	}
	b.row(fmt.Sprintf("%s, over %d cores", work, goruntime.GOMAXPROCS(0)), times, "")
	return nil
}
