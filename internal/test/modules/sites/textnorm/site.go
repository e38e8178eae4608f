// Package textnorm calls `norm.NFC.String`.
package textnorm

import "golang.org/x/text/unicode/norm"

var Inputs = []string{"Hello, World", "Ka\u0308se und ÖL", "ｆｕｌｌ こんにちは", ""}

//gokernel:foreach
func Site(s string) string { return norm.NFC.String(s) }
