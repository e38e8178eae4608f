// Package murmur3 calls `Sum64`.
package murmur3

import (
	"strings"

	"github.com/spaolacci/murmur3"
)

var Inputs = []string{"", "a", "twelve bytes", "héllo, 世界", strings.Repeat("0123456789", 13), strings.Repeat("go, gopher! ", 99)}

//gokernel:foreach
func Site(key string) uint64 { return murmur3.Sum64([]byte(key)) }
