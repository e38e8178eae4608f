// Package btree calls `NewOrderedG`, `ReplaceOrInsert` and `Ascend`.
package btree

import "github.com/google/btree"

var Inputs = [][]int{{5, 3, 9, 3, 1, 12, 7}, {4}, nil}

//gokernel:foreach
func Site(keys []int) (sum int) {
	t := btree.NewOrderedG[int](2)
	for _, k := range keys {
		t.ReplaceOrInsert(k)
	}
	t.Ascend(func(k int) bool {
		sum = 3*sum + k
		return true
	})
	return sum
}
