package runtime_test

import (
	"github.com/gokernel/gokernel/internal/test/testdata/graph"
	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func wander(it kernel.Item, out []uint64, pairs []graph.Pair, edges, others []graph.Edge, one *graph.Edge) {
	graph.Wander(it, out, pairs, edges, others, one)
}

//gokernel:kernel
func ends(_ kernel.Item, out *int32, s []int32) { *out = s[0] + s[len(s)-1] }

//gokernel:kernel
func bumpRows(it kernel.Item, rows [][]int32) { rows[it.X()][0]++ }

//gokernel:kernel
func lastBytes(it kernel.Item, out []byte, words []string) {
	out[it.X()] = words[it.X()][len(words[it.X()])-1]
}

type setting struct {
	scale   int32
	counts  [4]int32
	rows    [][]int32
	name    string
	another *setting
}

var (
	chain   *setting
	lookup  []int32
	squares [1 << 16]int32
	lexicon []string
)

// consult is one item. It reads the variables, and then writes to out, which may be among them.
//
//gokernel:kernel
func consult(_ kernel.Item, out []int32, mine *setting) {
	h := int32(0)
	for s, n := chain, 0; s != nil && n < 3; s, n = s.another, n+1 {
		h = 31*h + s.scale + s.counts[n] + int32(s.name[0])
		if s == mine {
			h += 1000
		}
		for _, row := range s.rows {
			for _, x := range row {
				h = 31*h + x
			}
		}
	}
	for _, x := range lookup {
		h = 31*h + x
	}
	out[0] = 31*h + squares[uint16(h)%4]
}

//gokernel:kernel
func readTables(_ kernel.Item, out *int32, i int) {
	*out = lookup[i] + squares[i] + int32(lexicon[i%len(lexicon)][0])
}
