package runtime_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/internal/test/testdata/graph"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// A world is a few vertices and edges, linked at random, so that most are reached along several paths.
type world struct {
	data  []int32
	edges []graph.Edge
	pairs []graph.Pair
	r     *rand.Rand
}

func randomPart[T any](r *rand.Rand, s []T, least int) []T {
	start := r.IntN(len(s) - least + 1)
	return s[start:][:least+r.IntN(len(s)-start-least+1)]
}

func newWorld(seed uint64) *world {
	r := rand.New(rand.NewPCG(seed, 0))
	vertices := make([]graph.Vertex, 1+r.IntN(6))
	vertex := func(int) *graph.Vertex {
		if r.IntN(8) == 0 {
			return nil
		}
		return &vertices[r.IntN(len(vertices))]
	}
	w, near := &world{data: count(12), r: r}, rig.Fill(5, vertex)
	for i := range vertices {
		vertices[i] = graph.Vertex{
			Name: "abcdef"[r.IntN(7):], Left: vertex(0), Right: vertex(0), Near: randomPart(r, near, 0), Data: randomPart(r, w.data, 0),
		}
	}
	w.edges = rig.Fill(1+r.IntN(5), func(int) graph.Edge { return graph.Edge{From: vertex(0), To: vertex(0)} })
	w.pairs = rig.Fill(9, func(int) graph.Pair { return graph.Pair{A: w.edge(), B: w.edge()} })
	return w
}

func (w *world) edge() *graph.Edge { return &w.edges[w.r.IntN(len(w.edges))] }

type wanderer func(out []uint64, pairs []graph.Pair, edges, others []graph.Edge, one *graph.Edge)

// wander calls f three times, on overlapping parts of the world, and returns where its results go.
func (w *world) wander(f wanderer) []uint64 {
	out := make([]uint64, 3*len(w.pairs))
	for i := range 3 {
		f(out[i*len(w.pairs):], randomPart(w.r, w.pairs, 1), randomPart(w.r, w.edges, 1), randomPart(w.r, w.edges, 1), w.edge())
	}
	return out
}

func TestSharedAndCyclicStructures(t *testing.T) {
	launchers := map[string]func(*runtime.Queue, runtime.Grid, []uint64, []graph.Pair, []graph.Edge, []graph.Edge, *graph.Edge){
		"current": launchWander, "format 1": graph.LaunchWander,
	}
	for name, launch := range launchers {
		t.Run(name, func(t *testing.T) {
			rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
				for seed := range uint64(200) {
					inGo, w := newWorld(seed), newWorld(seed)
					want := inGo.wander(func(out []uint64, pairs []graph.Pair, edges, others []graph.Edge, one *graph.Edge) {
						graph.Wander(kernel.Item{}, out, pairs, edges, others, one)
					})
					got := w.wander(func(out []uint64, pairs []graph.Pair, edges, others []graph.Edge, one *graph.Edge) {
						launch(q, runtime.Range(1), out, pairs, edges, others, one)
					})
					rig.Wait(t, q)
					rig.Equal(t, got, want)
					if rig.Equal(t, w.data, inGo.data); t.Failed() {
						t.Fatal("with the seed", seed)
					}
				}
			})
		})
	}
}
