package trial

import (
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/internal/test/trial/tables"
)

// A Host holds structures in which several paths lead to the same memory. Kernels write only through Jobs and Accounts.
type Host struct {
	Left, Right *Table // may be the same, or one of Tables
	Tables      []Table
	Root        *Node
	Nodes       []Node // five, linked in cycles
	Pairs       []Pair // five
	Jobs        []Job  // three, which overlap Out, Twin and each other
	Accounts    []Account
}

// A Table's Row overlaps other rows, and Input's A.
type Table struct {
	Key int
	Row []int32
}

// A Node is part of a cyclic graph. Only Other may be nil.
type Node struct {
	Value       int64
	Next, Other *Node
	Table       *Table
	Name        string
}

// An Edge may share its end with another.
type Edge struct{ To *tables.Vertex }

// A Pair may hold one edge twice.
type Pair struct{ A, B *Edge }

// A Job has a slice to write and one to read. Dst starts at most one cell into Out, so an item owns three of its cells.
type Job struct {
	Key int
	Dst []int64
	Src []int32
}

// An Account points to cells of Out that one item owns, maybe twice to the same.
type Account struct{ Own, Also *int64 }

// cellsInAccount is Kernel.Cells for a kernel that takes a Host.
const cellsInAccount = 4

// newHost builds the same shape for the same setup, over the slices of in.
func (s setup) newHost(in Input, w written) *Host {
	r := rand.New(rand.NewPCG(uint64(s.from), 3))
	tail := func(s []int32, n int) []int32 { return s[min(n, len(s)):] }
	h := &Host{Nodes: make([]Node, 5), Pairs: make([]Pair, 5)}
	for key := range 4 {
		h.Tables = append(h.Tables, Table{key, pick(r, in.A, tail(in.A, key), tail(in.Index, 2), part(data.A, s.from+key, 9), nil)})
	}
	loose := &Table{r.IntN(9), tail(in.A, 1)}
	table := func() *Table { return pick(r, loose, loose, &h.Tables[r.IntN(len(h.Tables))], &Table{3, in.Index}) }
	h.Left, h.Right = table(), table()

	outside := &Node{Value: -1, Next: &h.Nodes[0], Table: h.Left}
	node := func() *Node { return pick(r, &h.Nodes[r.IntN(len(h.Nodes))], &h.Nodes[r.IntN(len(h.Nodes))], outside) }
	for i := range h.Nodes {
		h.Nodes[i] = Node{edge(r), node(), pick(r, node(), node(), nil), table(), "shared name"[r.IntN(11):]}
	}
	h.Root = node()

	vertices := []tables.Vertex{{ID: 1}, {ID: 2}, {ID: 1}}
	edges := []*Edge{{&vertices[0]}, {&vertices[0]}, {&vertices[1]}, {&vertices[2]}, {&tables.Origin}}
	for i := range h.Pairs {
		h.Pairs[i] = Pair{pick(r, edges...), pick(r, edges...)}
	}

	for key := range 3 {
		h.Jobs = append(h.Jobs, Job{key, pick(r, in.Out, in.Twin, in.Out[min(1, len(in.Out)):]), pick(r, in.A, tail(in.A, 3), in.Index)})
	}
	for own := range slices.Chunk(w.cells[:min(cellsInAccount*s.items(), longest)], cellsInAccount) {
		h.Accounts = append(h.Accounts, Account{&own[r.IntN(2)], &own[r.IntN(cellsInAccount)]})
	}
	return h
}
