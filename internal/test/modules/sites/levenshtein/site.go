// Package levenshtein calls `ComputeDistance`.
package levenshtein

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

var Inputs = []string{"", "a", "twelve bytes", "héllo, 世界", strings.Repeat("0123456789", 13), strings.Repeat("go, gopher! ", 99)}

//gokernel:foreach
func Site(word string) int { return levenshtein.ComputeDistance(word, "hello, gopher") }
