// Package apd calls `New` and `Cmp`.
package apd

import "github.com/cockroachdb/apd/v3"

var Inputs = []int64{1999, 1000, -3}

//gokernel:foreach
func Site(cents int64) int { return apd.New(cents, -2).Cmp(apd.New(10, 0)) }
