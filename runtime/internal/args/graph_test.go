package args

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"unsafe"
	"weak"

	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/internal/region"
)

type record struct {
	name  string
	items []int32
}

func fill[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

func graphOf[T any](s []T) *Graph { return NewGraph(reflect.TypeFor[T](), region.Of(s)) }

// retained returns how many bytes of the heap the result of build keeps alive.
func retained(build func() any) int {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, result := heap(), build()
	defer runtime.KeepAlive(result)
	defer runtime.KeepAlive(build)
	return heap() - before
}

func graphBytes[T any](s []T) int { return retained(func() any { return graphOf(s) }) }

func TestAGraphTakesLittleOfTheHostsMemory(t *testing.T) {
	const n = 1 << 15
	rows := func(length func(i int) int) [][]float32 {
		return fill(n, func(i int) []float32 { return make([]float32, length(i)) })
	}
	words, ids := fill(n, func(i int) string { return strconv.Itoa(i) + "-with-an-allocation-of-its-own" }), map[string]int32{}
	for i, word := range words {
		ids[word] = int32(i)
	}
	records := fill(n, func(i int) *record { return &record{words[i], make([]int32, 4+i%40)} })
	table := retained(func() any { return hashmap.Of(reflect.ValueOf(ids)) })

	for name, bytes := range map[string]int{
		"strings":     graphBytes(words),
		"rows":        graphBytes(rows(func(int) int { return 128 })),
		"long rows":   graphBytes(rows(func(int) int { return 768 })),
		"ragged rows": graphBytes(rows(func(i int) int { return i % 50 })),
		"pointers":    graphBytes(fill(n, func(int) *[3]float64 { return new([3]float64) })),
		"records":     (graphBytes(records) - n*int(unsafe.Sizeof(record{}))) / 3, // for each allocation, beyond a copy
		"a map":       graphBytes([]map[string]int32{ids}) - table,                // which stands for the map's own memory
	} {
		if t.Logf("%s: %.1f", name, float64(bytes)/n); bytes > 32*n {
			t.Errorf("%s: %.1f bytes for each element, want at most 32", name, float64(bytes)/n)
		}
	}
}

// No other object may get a kept address, whatever becomes of the host's links. But the slice itself must be free to go.
func TestAGraphHoldsAllButItsSlice(t *testing.T) {
	const n = 1000
	row := func(i int) []int64 { return make([]int64, i%3, 4) }
	for name, change := range map[string]func(g *Graph, rows [][]int64) *Graph{
		"new": func(g *Graph, _ [][]int64) *Graph { return g },
		"put": func(g *Graph, rows [][]int64) *Graph {
			rows[7] = row(1)
			return g.With(graphOf(rows[7:8]))
		},
		"edited": func(g *Graph, rows [][]int64) *Graph {
			rows[7] = row(1)
			value := Value{Kind: reflect.Slice, Data: unsafe.Pointer(&rows[7][0]), Len: 1, Cap: 4}
			next, _ := g.Edited([]Edit{{At: region.Of(rows[7:]).Start(), Value: value}})
			return next
		},
	} {
		for skip := range 2 { // which moves the slice within its granule
			rows := fill(n+skip, row)[skip:]
			g := change(graphOf(rows), rows)
			if image := region.Of(rows).Bytes(); !slices.Equal(unsafe.Slice((*byte)(g.imageOf(region.Of(rows))), len(image)), image) {
				t.Errorf("%s: the image differs from the slice", name)
			}
			slice := weak.Make(&rows[0])
			targets := fill(n, func(i int) weak.Pointer[int64] { return weak.Make(unsafe.SliceData(rows[i])) })
			runtime.GC()
			if slice.Value() != nil {
				t.Errorf("%s: the slice is alive", name)
			}
			if i := slices.IndexFunc(targets, func(p weak.Pointer[int64]) bool { return p.Value() == nil }); i >= 0 {
				t.Errorf("%s: row %d is freed", name, i)
			}
			runtime.KeepAlive(g)
		}
	}
}

// BenchmarkKeep is the host's part of a Keep on an OpenCL device.
func BenchmarkKeep(b *testing.B) {
	const n = 1 << 18
	b.Run("strings", func(b *testing.B) { benchmarkKeep(b, fill(n, strconv.Itoa)) })
	b.Run("rows", func(b *testing.B) { benchmarkKeep(b, fill(n, func(int) []float32 { return make([]float32, 128) })) })
	b.Run("records", func(b *testing.B) {
		all := fill(n, func(i int) *record { return &record{strconv.Itoa(i), make([]int32, 1+i%40)} })
		rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { all[i], all[j] = all[j], all[i] })
		benchmarkKeep(b, all)
	})
}

func benchmarkKeep[T any](b *testing.B, s []T) {
	stage := region.Of(make([]uint64, chunkBytes/8)).Bytes()
	for b.Loop() {
		for _, piece := range graphOf(s).Pieces() {
			if err := piece.Fill(stage[:piece.Size]); err != nil {
				b.Fatal(err)
			}
		}
	}
}
