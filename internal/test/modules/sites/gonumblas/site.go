// Package gonumblas calls `blas64.Dot`.
package gonumblas

import "gonum.org/v1/gonum/blas/blas64"

var Inputs = [][]float64{{1, 2, 3, 4}, {2.5, -1, 0, 8}, {1e6, 3, 1e-3, 7}}

//gokernel:foreach frozen=gonum.org/v1/gonum/blas/blas64.blas64
func Site(data []float64) float64 {
	v := blas64.Vector{N: len(data), Inc: 1, Data: data}
	return blas64.Dot(v, v)
}
