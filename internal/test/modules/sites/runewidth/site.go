// Package runewidth calls `StringWidth` and `Truncate`.
package runewidth

import "github.com/mattn/go-runewidth"

var Inputs = []string{"Hello, World", "Ka\u0308se und ÖL", "ｆｕｌｌ こんにちは", ""}

//gokernel:foreach
func Site(s string) int { return runewidth.StringWidth(runewidth.Truncate(s, 8, "…")) }
