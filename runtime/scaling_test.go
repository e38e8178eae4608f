package runtime_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/engine"
)

// holdUp makes the queue's next launches wait in its backlog until release is called.
func holdUp(q *runtime.Queue) (release func()) {
	s, done := runtime.Make[int32](q, 1).Slice(), make(chan struct{})
	m, _ := (*engine.Queue)(q).Device().Describe().Kept.Find(region.Of(s))
	defer m.Release()
	if m.Err() == nil {
		m.Delay(done)
	}
	launchAdd(q, runtime.Range(1), s, 1)
	return func() { close(done) }
}

// A workload makes a launch for each index, and returns the bytes that they reach and a check of their results.
type workload func(q *runtime.Queue, order []int) (bytes int, check func(*testing.T))

func windows(window func(signal []int32, i int) []int32) workload {
	return func(q *runtime.Queue, order []int) (int, func(*testing.T)) {
		signal, out := count(512*len(order)+512), make([]int32, len(order))
		for _, i := range order {
			launchEnds(q, runtime.Range(1), &out[i], window(signal, i))
		}
		return 4 * len(signal), func(t *testing.T) {
			t.Helper()
			rig.Equal(t, out, rig.Fill(len(out), func(i int) int32 { s := window(signal, i); return s[0] + s[len(s)-1] }))
		}
	}
}

// batches bumps three new rows in each launch, and any that more gives.
func batches(more func(q *runtime.Queue, n int) (bytes int, rows func(i int) []int32)) workload {
	return func(q *runtime.Queue, order []int) (int, func(*testing.T)) {
		bytes, extra := more(q, len(order))
		rows, bumps := rig.Fill(3*len(order), func(int) []int32 { return make([]int32, 5) }), map[*int32]int32{}
		for _, i := range order {
			batch := append(rows[3*i:][:3:3], extra(i))
			for _, row := range batch {
				bumps[&row[0]]++
			}
			launchBumpRows(q, runtime.Range(len(batch)), batch)
		}
		return bytes + 300*len(order), func(t *testing.T) {
			t.Helper()
			for first, want := range bumps {
				if *first != want {
					t.Fatalf("a row has %d, want %d", *first, want)
				}
			}
		}
	}
}

var workloads = map[string]workload{
	"windows":  windows(func(s []int32, i int) []int32 { return s[512*i:][:1024] }),
	"prefixes": windows(func(s []int32, i int) []int32 { return s[:512*i+1] }),
	"middles":  windows(func(s []int32, i int) []int32 { return s[len(s)/2-256*(i/2) : len(s)/2+256*((i+1)/2)+1] }),
	"rows beside a table": batches(func(*runtime.Queue, int) (int, func(int) []int32) {
		table := make([]int32, 1<<18)
		return 4 * len(table), func(int) []int32 { return table }
	}),
	"rows of an array that is there": batches(func(q *runtime.Queue, n int) (int, func(int) []int32) {
		array := make([]int32, 512*n)
		launchAdd(q, runtime.Range(1), array, 0)
		return 4 * len(array), func(i int) []int32 { return array[512*i:][:8] }
	}),
	"strings": func(q *runtime.Queue, order []int) (int, func(*testing.T)) {
		text, out := strings.Repeat("abcde", 2*len(order)+2), make([]byte, 10*len(order))
		for _, i := range order {
			launchLastBytes(q, runtime.Range(10), out[10*i:][:10], rig.Fill(10, func(j int) string { return text[10*i+j:][:6] }))
		}
		return 400 * len(order), func(t *testing.T) {
			t.Helper()
			rig.Equal(t, out, []byte(text[:len(out)]))
		}
	},
}

// At this many launches, copying all that came before at each would be hundreds of times the memory.
func TestManyLaunchesCostInProportion(t *testing.T) {
	const n, factor = 1000, 16
	ascending := rig.Fill(n, func(i int) int { return i })
	descending := slices.Clone(ascending)
	slices.Reverse(descending)
	orders := map[string][]int{"ascending": ascending, "descending": descending, "random": rand.New(rand.NewPCG(1, 2)).Perm(n)}
	var buffers atomic.Int64
	cl.Inject(func(call string) cl.Status {
		if call == "clCreateBuffer" {
			buffers.Add(1)
		}
		return cl.Success
	})
	defer cl.Inject(nil)
	for name, work := range workloads {
		for direction, order := range orders {
			t.Run(name+"/"+direction, func(t *testing.T) {
				rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
					buffers.Store(0)
					bytes, check := work(q, order)
					rig.Wait(t, q)
					check(t)
					log := (*engine.Queue)(q).Log()
					copied, taken := q.Stats().BytesUp+log.BytesWithin.Load(), log.BytesTaken.Load()
					if max(copied, taken) > factor*int64(bytes) || buffers.Load() > n/4 {
						t.Errorf("for %d bytes, %d were copied and %d taken, in %d new buffers", bytes, copied, taken, buffers.Load())
					}
				})
			})
		}
	}
}
