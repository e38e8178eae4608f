// Package eval runs go/ssa at generation, on memory that has Go's layout.
//
// A run computes what every host would compute, or fails: at a function without a body, at a goroutine or a channel, at
// a panic, where the order of a map or the address of an object could show, and past its limits. It does not decide
// which code runs, or whether a variable stays as it is afterwards; package startup does.
package eval
