// Package format2processors holds frozen generated files whose inputs are the host's numbers of processors. Never
// regenerate them.
package format2processors

import "runtime"

//gokernel:foreach
func workers(scale int) int { return scale*runtime.GOMAXPROCS(0) + runtime.NumCPU() }
