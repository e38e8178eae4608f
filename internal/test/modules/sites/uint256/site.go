// Package uint256 calls `MulMod`.
package uint256

import "github.com/holiman/uint256"

var Inputs = []uint256.Int{{}, {7}, {1, 2, 3, 4}, {1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1}}

var modulus = uint256.MustFromHex("0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f")

//gokernel:foreach
func Site(x uint256.Int) (square uint256.Int) {
	square.MulMod(&x, &x, modulus)
	return square
}
