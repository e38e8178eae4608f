// Package gods calls `redblacktree.NewWithIntComparator`, `Put` and `Get`.
package gods

import "github.com/emirpasic/gods/trees/redblacktree"

var Inputs = [][]int{{5, 3, 9, 3, 1, 12, 7}, {4}, nil}

//gokernel:foreach
func Site(keys []int) int {
	t := redblacktree.NewWithIntComparator()
	for i, k := range keys {
		t.Put(k, i)
	}
	if v, ok := t.Get(3); ok {
		return v.(int) + t.Size()
	}
	return -1
}
