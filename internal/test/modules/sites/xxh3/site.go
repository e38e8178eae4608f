// Package xxh3 calls `HashString`.
package xxh3

import (
	"strings"

	"github.com/zeebo/xxh3"
)

var Inputs = []string{"", "a", "twelve bytes", "héllo, 世界", strings.Repeat("0123456789", 13), strings.Repeat("go, gopher! ", 99)}

//gokernel:foreach
func Site(key string) uint64 { return xxh3.HashString(key) }
