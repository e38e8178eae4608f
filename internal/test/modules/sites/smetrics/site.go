// Package smetrics calls `JaroWinkler` and `Soundex`.
package smetrics

import "github.com/xrash/smetrics"

var Inputs = []string{"Martha", "running", "generously", "a"}

//gokernel:foreach
func Site(s string) float64 {
	return smetrics.JaroWinkler(s, "Marhta", 0.7, 4) + float64(smetrics.Soundex(s)[1])
}
