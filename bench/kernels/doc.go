// Package kernels holds the Go side of the benchmarks. Each kernel is written as a user would write it, with int and
// no hints; the naive hand-written counterparts are in ../baselines.
package kernels

//go:generate go tool gokernel generate
