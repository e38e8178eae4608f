// Package bitset calls `New`, `Set` and `Count`.
package bitset

import "github.com/bits-and-blooms/bitset"

var Inputs = [][]uint{{}, {1, 1, 2}, {63, 64, 1000, 64, 5000}}

//gokernel:foreach
func Site(ids []uint) uint {
	seen := bitset.New(64)
	for _, id := range ids {
		seen.Set(id)
	}
	return seen.Count()
}
