// Package xxhash calls `Sum64String`.
package xxhash

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

var Inputs = []string{"", "a", "twelve bytes", "héllo, 世界", strings.Repeat("0123456789", 13), strings.Repeat("go, gopher! ", 99)}

//gokernel:foreach
func Site(key string) uint64 { return xxhash.Sum64String(key) }
