// Package mapping is the table of Go functions that are not translated from their own source.
//
// A row is found by package, name and full signature, never by name alone.
package mapping

// A Row says what a Go function becomes on an OpenCL device. Exactly one of C, Go, Primitive and Refused is set.
type Row struct {
	Package   string // import path
	Name      string // "Sqrt", or "Item.X" for a method
	Signature string // without names or receiver: "func(float64) float64"

	// C is a pure OpenCL C expression in the operands $0, $1 and so on, each of which is a variable, a literal or in
	// parentheses. The operands and the one result are numbers or bools, in the C types of their width and sign.
	C    string
	Fast string // replaces C under fastmath, if set

	Helper Helper // that C or Fast calls, if any

	// Single is the same function on float32, in place of float32(f(float64(x), ...)). It is used always if
	// SingleExact, which says that the bits are the same, and otherwise under fastmath.
	Single      string
	SingleExact bool
	Native      string // replaces C and Single on float32s under fastmath, if set

	// Approximate says that the last bits may differ from Go's. Under exactmath, the row does not apply.
	Approximate bool

	// Bounds, if not zero, holds every result of a C row of integer type.
	Bounds [2]int64

	// Go is a function of the same signature to translate in its place, as "import/path.Func". A method's receiver
	// becomes the first parameter. If both are generic, the stand-in's body is used with the same type arguments.
	Go string

	Primitive Primitive

	// Refused says why no device can call the function, and what to do instead. It follows the function's name.
	Refused string
}

// A Helper is the definition of a function in OpenCL C.
type Helper struct{ Name, Code string }

// A Primitive is an operation that the translator builds in.
type Primitive string

// The primitives. Those on memory take a pointer first, to any 32- or 64-bit integer.
const (
	Nothing  Primitive = "nothing"  // no effect, and zero results
	Unset    Primitive = "unset"    // an empty setting of GODEBUG, which a launch checks
	Identity Primitive = "identity" // the first operand
	Bitcast  Primitive = "bitcast"  // the operand's bits, as the result's type

	Format         Primitive = "format"            // the text that fmt makes, with its format and its operands' types known at generation
	PanicFormatted Primitive = "panic with format" // a panic with such a text
	Comparable     Primitive = "comparable"        // whether == is defined on the dynamic type of an interface that is not nil
	SameType       Primitive = "same type"         // whether two interfaces have the same dynamic type

	Own               Primitive = "own"                 // a pointer, if it is to the item's own memory; any other refuses the kernel
	OwnUnlessConstant Primitive = "own unless constant" // the same, but nil for memory that is built in

	MaxProcs Primitive = "max procs"  // the host's GOMAXPROCS at the launch
	NumCPU   Primitive = "processors" // the host's

	NewHash Primitive = "new hash" // calls what the imports of the kernel's package register for a crypto.Hash
	HasHash Primitive = "has hash" // true if they register one; a fault if not, since other packages may

	Reflect Primitive = "reflection" // a switch on a dynamic type, with the function's meaning for each

	ItemX         Primitive = "item x"
	ItemY         Primitive = "item y"
	ItemZ         Primitive = "item z"
	ItemSize      Primitive = "grid size"
	ItemLocal     Primitive = "place in group"
	ItemGroup     Primitive = "group"
	ItemGroupSize Primitive = "group size"
	ItemGroups    Primitive = "groups"
	Barrier       Primitive = "barrier"
	Local         Primitive = "local variable"
	LocalSlice    Primitive = "local slice"

	AtomicLoad           Primitive = "atomic load"
	AtomicStore          Primitive = "atomic store"
	AtomicAdd            Primitive = "atomic add" // gives the new value; also on floats
	AtomicSwap           Primitive = "atomic swap"
	AtomicCompareAndSwap Primitive = "atomic compare and swap"
	AtomicAnd            Primitive = "atomic and" // this and the rest give the old value
	AtomicOr             Primitive = "atomic or"
	AtomicXor            Primitive = "atomic xor"
	AtomicMin            Primitive = "atomic min" // this and the next are also on floats
	AtomicMax            Primitive = "atomic max"
)
