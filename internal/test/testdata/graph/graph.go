// Package graph is a kernel that reaches the same memory along many paths. Its generated files are in format 1, as the
// first release wrote them, and must stay so.
package graph

import "github.com/gokernel/gokernel/kernel"

// A Vertex may be shared, and lie on cycles.
type Vertex struct {
	Name        string
	Left, Right *Vertex
	Near        []*Vertex
	Data        []int32
}

// An Edge has two ends, which may be nil.
type Edge struct{ From, To *Vertex }

// A Pair has two edges.
type Pair struct{ A, B *Edge }

// Wander is one item. It writes a word for each pair, and changes the data behind them.
//
//gokernel:kernel
func Wander(_ kernel.Item, out []uint64, pairs []Pair, edges, others []Edge, one *Edge) {
	for i, p := range pairs {
		e, o := &edges[i%len(edges)], &others[i%len(others)]
		h := bits(p.A.To == p.B.To, p.A.From == p.B.To, p.A == e, p.B == o, e.To == o.To, one == p.B, one.To == e.From)

		// Each path follows other links, and they may meet.
		left, right := p.A.From, p.B.From
		for range 3 {
			if left != nil {
				left = left.Left
			}
			if right != nil && len(right.Near) > 0 {
				right = right.Near[i%len(right.Near)]
			}
			h = h<<2 | bits(left == right, right != nil && right.Right == left)
		}

		// A pointer that may name the item's own memory, or the host's by either path.
		own := [2]int32{int32(i), 7}
		data, name := own[:], "constant"
		if v := p.A.To; v != nil && i%3 == 0 {
			data, name = v.Data, v.Name
		} else if v := p.B.To; v != nil && i%3 == 1 {
			data, name = v.Data, v.Name
		}
		for j := range data {
			data[j] = 3*data[j] + 1
		}
		for j := range len(name) {
			h = 31*h + uint64(name[j])
		}
		if v := o.To; v != nil {
			for _, x := range v.Data {
				h = 31*h + uint64(x)
			}
		}
		out[i] = 31*h + uint64(own[0])
	}
}

func bits(tests ...bool) (word uint64) {
	for _, ok := range tests {
		if word <<= 1; ok {
			word++
		}
	}
	return word
}
