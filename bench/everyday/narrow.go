package main

import (
	"github.com/gokernel/gokernel/bench/everyday/narrow"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// narrowJobs are for tensor cores.
var narrowJobs = []job{
	{"bfloatLinear", fastmath, square(narrow.LaunchLinear, (*source).bfloat)},
	{"bfloatProduct", fastmath, square(narrow.LaunchProduct, (*source).bfloat)},
	{"halfGradient", fastmath, square(narrow.LaunchGradient, func(s *source) kernel.Float16 { return kernel.ToFloat16(s.float()) })},
	{"byteLinear", exact, square(narrow.LaunchByteLinear, (*source).int8)},
	{"byteProduct", exact, square(narrow.LaunchByteProduct, (*source).int8)},
	{"oddLinear", fastmath, func(d *data) launcher {
		rows, cols, depth := d.size(4001, 41), d.size(4099, 139), d.size(4093, 67)
		c, a, b := output[float32](d, rows*cols), input(d, rows*depth, (*source).bfloat), input(d, cols*depth, (*source).bfloat)
		return func(q *runtime.Queue) { narrow.LaunchLinear(q, runtime.Range(cols, rows), c, a, b, depth) }
	}},
}

func (s *source) bfloat() kernel.BFloat16 { return kernel.ToBFloat16(s.float()) }
func (s *source) int8() int8              { return int8(s.bits()) }

func square[Sum, T any](launch func(*runtime.Queue, runtime.Grid, []Sum, []T, []T, int), element func(*source) T) func(*data) launcher {
	return func(d *data) launcher {
		n := d.size(4096, 139)
		c, a, b := output[Sum](d, n*n), input(d, n*n, element), input(d, n*n, element)
		return func(q *runtime.Queue) { launch(q, runtime.Range(n, n), c, a, b, n) }
	}
}
