// Package lz4expand calls `UncompressBlock`.
package lz4expand

import "github.com/pierrec/lz4/v4"

var Inputs = [][]byte{[]byte("\x3fabc\x03\x00\x02\x50hello"), []byte("\x50short"), {0xff, 1}}

//gokernel:foreach
func Site(block []byte) int {
	var out [64]byte
	n, err := lz4.UncompressBlock(block, out[:])
	if err != nil {
		return -1
	}
	return n + int(out[n-1])
}
