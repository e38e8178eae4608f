package ir

// An Op is what a value does. The comments give its arguments, and the fields of Value that it uses.
type Op uint8

// The operations.
const (
	// Leaves belong to no block, and are available everywhere.
	Const    Op = iota // Int holds the bits; a Ref is nil
	Static             // the Ref of Obj
	Input              // the launch's input number Int
	Computed           // the guard's step Int
	GlobalID           // in dimension Int; of the first, where a thread has several items
	LocalID            // in dimension Int
	GroupID            // in dimension Int

	Phi // one argument for each predecessor

	Add
	Sub
	Mul
	Div // never by an integer zero
	Rem
	And
	Or
	Xor
	Shl // x, count of any integer type, not negative
	Shr
	Min
	Max
	Neg
	Not
	Eq
	Ne
	Lt
	Le
	Select  // condition, if true, if false
	Convert // x
	Bitcast // x
	Builtin // operands of Aux, a *Function

	Elem     // offset, index: offset + index × Int
	Pack     // ref, offset
	RefOf    // ptr
	OffsetOf // ptr
	Address  // ref, offset: a number that is equal for the same byte, and ordered within an object
	Only     // ref, known here to name an object that Aux, a Filter, accepts
	Capacity // alloc: how many elements it has room for
	Start    // snapshot: its offset
	Result   // pending: its result number Int
	Lane     // wide load: its element number Int

	Load     // ref, offset; Aux is a *Header if it reads part of a pointer, slice or string
	Alloc    // count: a fresh instance of Obj, with that many elements, not zeroed
	Snapshot // ref, offset, count: a fresh instance of Obj that holds a copy; Aux is the lowering's
	WideLoad // ref, offset: Int adjacent elements

	Store     // ref, offset, x
	WideStore // ref, offset, adjacent elements
	WideAdd   // ref, offset, four float32s: each is added atomically to its element
	Atomic    // ref, offset, operands; Int is an AtomicOp
	Barrier   // a Safe one is for PoCL alone: see pass.rejoin
	Reserve   // count: Obj, which has no Alloc, needs that many elements
	Check     // condition, values for Aux, a *Site: the item faults unless the condition holds; see Value.Safe, and pass.Fuse for Int
	Print     // values for Aux, a *Site
	Pending   // code that is not lowered yet; Aux is the lowering's
	Refuse    // Aux, a Reason, says why the kernel is refused if this stays reachable
)

var opNames = [...]string{
	"const", "static", "input", "computed", "globalid", "localid", "groupid", "phi",
	"add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "min", "max", "neg", "not",
	"eq", "ne", "lt", "le", "select", "convert", "bitcast", "builtin",
	"elem", "pack", "refof", "offsetof", "address", "only", "capacity", "start", "result", "lane",
	"load", "alloc", "snapshot", "wideload",
	"store", "widestore", "wideadd", "atomic", "barrier", "reserve", "check", "print", "pending", "refuse",
}

func (op Op) String() string { return opNames[op] }

// IsLeaf reports whether op has no arguments and no block.
func (op Op) IsLeaf() bool { return op < Phi }

// IsPure reports whether op's result depends on its arguments alone.
func (op Op) IsPure() bool { return Phi < op && op < Load }

// HasEffect reports whether op must run even if nothing uses its result.
func (op Op) HasEffect() bool { return op >= Store }

// IsCompare reports whether op is a comparison.
func (op Op) IsCompare() bool { return Eq <= op && op <= Le }

// Accesses reports whether op's first two arguments are memory that it touches.
func (op Op) Accesses() bool { return op == Load || Snapshot <= op && op <= Atomic }

// The operations of Atomic. Each gives the old value, except AtomicCompareAndSwap, which gives whether it swapped.
const (
	AtomicLoad int64 = iota
	AtomicSwap
	AtomicCompareAndSwap // old, new
	AtomicAdd
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicMin
	AtomicMax
)
