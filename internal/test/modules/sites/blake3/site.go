// Package blake3 calls `Sum256`.
package blake3

import "lukechampine.com/blake3"

var Inputs = [][]byte{[]byte("hello"), make([]byte, 1500), nil}

//gokernel:foreach
func Site(data []byte) [32]byte { return blake3.Sum256(data) }
