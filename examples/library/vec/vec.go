// Package vec is a library of kernels. Its generated files are checked in, so its importers never run the tool.
package vec

import "github.com/gokernel/gokernel/kernel"

//go:generate go tool gokernel generate

// Scale multiplies one element by a factor. Being exported, it has the exported launcher [LaunchScale].
//
//gokernel:kernel types=float32,float64
func Scale[T ~float32 | ~float64](it kernel.Item, s []T, by T) { s[it.X()] *= by }

// A Range is an interval of numbers.
type Range struct{ Low, High float32 }

// Point returns the range of one number.
//
//gokernel:foreach
func Point(x float32) Range { return Range{x, x} }

// Join returns the smallest range that holds two others.
//
//gokernel:reduce
func Join(a, b Range) Range { return Range{min(a.Low, b.Low), max(a.High, b.High)} }

// Fraction says how far into the range x lies. Like any function, it serves other packages' kernels unmarked.
func (r Range) Fraction(x float32) float32 { return (x - r.Low) / (r.High - r.Low) }
