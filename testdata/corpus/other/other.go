// Package other is ordinary code, which knows nothing of the kernels that call it.
package other

import "errors"

// ErrLimit is an identity.
var ErrLimit = errors.New("limit")

// Weights has the value that it has at a launch.
var Weights = []uint64{3, 5, 8}

var (
	multipliers = [...]uint64{0xff51afd7ed558ccd, 0xc4ceb9fe1a85ec53}
	names       = []struct {
		text  string
		shift uint8
	}{{"low", 31}, {"higher", 33}}
)

// Scramble reads tables that no other package can name.
func Scramble(x uint64) uint64 {
	for i, m := range multipliers {
		x = (x ^ x>>names[i].shift) * m
	}
	return x + uint64(len(names[x&1].text))
}

// Magnitude has a wrong body, to show when the built-in runs in its place.
//
//gokernel:intrinsic fabs
func Magnitude(float32) float32 { return -1 }

// Builtins is for embedding.
type Builtins struct{}

// Ones has a wrong body too.
//
//gokernel:intrinsic popcount
func (Builtins) Ones(uint32) uint32 { return 99 }

// Mean has a wrong body too, and another package maps it.
func Mean(a, b int32) int32 { return -7 }

var overwritten = storeTwice()

func storeTwice() [2]uint64 {
	var pair [2]uint64
	first := &pair[0]
	pair[0] = 1
	*first = 2
	return pair
}

// Overwritten reads a table whose initialiser stores to one place twice.
func Overwritten(i uint64) uint64 { return overwritten[i&1] }
