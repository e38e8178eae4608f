// Package gonumstat calls `stat.StdDev` and `distuv.Normal.CDF`.
package gonumstat

import (
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

var Inputs = [][]float64{{1, 2, 3, 4}, {2.5, -1, 0, 8}, {1e6, 3, 1e-3, 7}}

//gokernel:foreach
func Site(sample []float64) float64 {
	return distuv.Normal{Mu: stat.Mean(sample, nil), Sigma: stat.StdDev(sample, nil)}.CDF(2)
}
