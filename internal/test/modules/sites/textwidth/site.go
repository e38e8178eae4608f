// Package textwidth calls `width.LookupRune` and `Fold.String`.
package textwidth

import "golang.org/x/text/width"

var Inputs = []string{"Hello, World", "Ka\u0308se und ÖL", "ｆｕｌｌ こんにちは", ""}

//gokernel:foreach
func Site(s string) (n int) {
	for _, r := range width.Fold.String(s) {
		if width.LookupRune(r).Kind() == width.EastAsianWide {
			n++
		}
	}
	return n
}
