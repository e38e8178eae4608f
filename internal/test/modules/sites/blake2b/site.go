// Package blake2b calls `blake2b.Sum256`.
package blake2b

import (
	"strings"

	"golang.org/x/crypto/blake2b"
)

var Inputs = []string{"", "a", "twelve bytes", "héllo, 世界", strings.Repeat("0123456789", 13), strings.Repeat("go, gopher! ", 99)}

//gokernel:foreach
func Site(message string) [32]byte { return blake2b.Sum256([]byte(message)) }
