// Package ir is the typed SSA form on which the passes run.
//
// A kernel is one function of scalars: calls are inlined or go to a [Routine] within it, and Go's aggregates are taken apart or left in memory.
// Memory has Go's layout. A pointer is two values, a Ref that says which [Object] and a byte offset in it, so
// the ordinary rules for numbers also resolve address spaces, interface types and function values.
//
// Operations have Go's meaning: integers wrap, and a shift may pass the width, unless [Value.NoWrap] rules that out.
// A [Builder] simplifies each value as it makes it. One table gives each operation's arguments, effects and [Stage]s,
// and [Func.Verify] holds a function to it. [Parse] reads what [Func.String] writes, and package interp runs it.
//
// The package imports no analysis, pass or printer, and not go/ssa. It does use go/types, for the types of objects,
// and package format, for inputs and messages. It also carries things whose meaning lies elsewhere: the OpenCL
// expression of a [Function], which is for the printer; the Aux of pending code and of a [Question], and the test of a
// [Filter], which are the lowering's; and an object's [Host], through which passes ask package hostmem about the
// launch's arguments.
package ir
