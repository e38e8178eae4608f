// Package roaring calls `Contains` and `Rank` on the host's bitmap.
package roaring

import "github.com/RoaringBitmap/roaring/v2"

var Inputs = []uint32{1, 5, 70_000, 1 << 31}

var seen = roaring.BitmapOf(1, 2, 3, 1000, 70_000)

//gokernel:foreach
func Site(x uint32) uint64 {
	if !seen.Contains(x) {
		return 0
	}
	return seen.Rank(x)
}
