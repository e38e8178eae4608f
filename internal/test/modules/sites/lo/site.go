// Package lo calls `Filter`, `Uniq`, `GroupBy` and `Sum`.
package lo

import "github.com/samber/lo"

var Inputs = [][]int{{5, 3, 9, 3, 1, 12, 7}, {4}, nil}

//gokernel:foreach
func Site(keys []int) int {
	odd := lo.Uniq(lo.Filter(keys, func(k, _ int) bool { return k%2 == 1 }))
	return lo.Sum(odd) + len(lo.GroupBy(keys, func(k int) int { return k % 3 }))
}
