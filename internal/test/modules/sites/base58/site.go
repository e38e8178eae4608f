// Package base58 calls `Encode` and `Decode`.
package base58

import "github.com/mr-tron/base58"

var Inputs = [][]byte{[]byte("hello, world"), {0, 0, 1}, nil}

//gokernel:foreach
func Site(data []byte) int {
	text := base58.Encode(data)
	back, err := base58.Decode(text)
	if err != nil {
		return -1
	}
	return 100*len(text) + len(back)
}
