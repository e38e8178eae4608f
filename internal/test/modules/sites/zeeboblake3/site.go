// Package zeeboblake3 calls `Sum256`.
package zeeboblake3

import (
	"strings"

	"github.com/zeebo/blake3"
)

var Inputs = []string{"", "abc", strings.Repeat("many chunks ", 300)}

//gokernel:foreach
func Site(s string) [32]byte { return blake3.Sum256([]byte(s)) }
