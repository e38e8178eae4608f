// Package ir is the typed SSA form on which the passes run.
//
// A kernel is one function of scalars: calls are inlined, and Go's aggregates are taken apart or left in memory.
// Memory has Go's layout. A pointer is two values, a Ref that says which [Object] and a byte offset in it, so
// the ordinary rules for numbers also resolve address spaces, interface types and function values.
//
// Operations have Go's meaning: integers wrap, and a shift may pass the width. A [Builder] simplifies each value as
// it makes it. The package knows nothing of go/ssa, of the passes or of C.
package ir
