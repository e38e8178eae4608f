// Package humanize calls `Comma` and `Ordinal`.
package humanize

import "github.com/dustin/go-humanize"

var Inputs = []int64{0, 1, 12, 1003, -9876543210, -1 << 63}

//gokernel:foreach
func Site(n int64) string { return humanize.Comma(n) + " " + humanize.Ordinal(int(n%1000)) }
