// Package uniseg calls `StringWidth`.
package uniseg

import "github.com/rivo/uniseg"

var Inputs = []string{"hello, world", "🇩🇪🏳️\u200d🌈 Käse", "こんにちは", ""}

//gokernel:foreach
func Site(s string) int { return uniseg.StringWidth(s) }
