// Package lz4compress calls `CompressBlock`.
package lz4compress

import "github.com/pierrec/lz4/v4"

var Inputs = [][]byte{[]byte("abcabcabcabcabcabcabcabcabcabcabcabc and so on"), []byte("short"), nil}

//gokernel:foreach
func Site(data []byte) int {
	var c lz4.Compressor
	n, err := c.CompressBlock(data, make([]byte, lz4.CompressBlockBound(len(data))))
	if err != nil {
		return -1
	}
	return n
}
