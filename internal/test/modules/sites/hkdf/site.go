// Package hkdf calls `hkdf.Extract` with SHA3-256.
package hkdf

import (
	"crypto/sha3"
	"hash"

	"golang.org/x/crypto/hkdf"
)

var Inputs = [][]byte{[]byte("a shared secret"), make([]byte, 200), nil}

//gokernel:foreach
func Site(secret []byte) [32]byte {
	return [32]byte(hkdf.Extract(func() hash.Hash { return sha3.New256() }, secret, []byte("salt")))
}
