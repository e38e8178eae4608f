// Package stats calls `Median` and `Percentile`.
package stats

import "github.com/montanaflynn/stats"

var Inputs = [][]float64{{1, 2, 3, 4, 10}, {2.5, -1, 7, 7, 0.125, 3}, {4}, nil}

//gokernel:foreach
func Site(x []float64) float64 {
	median, err := stats.Median(x)
	if err != nil {
		return -1
	}
	p, err := stats.Percentile(x, 90)
	if err != nil {
		return -2
	}
	return p - median
}
