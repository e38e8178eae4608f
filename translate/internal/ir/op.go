package ir

// An Op is what a value does. The comments give its arguments, and the fields of Value that it uses. [opInfo] has the
// rules that the verifier holds it to.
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
	Select   // condition, if true, if false
	Convert  // x
	Bitcast  // x
	Builtin  // operands of Aux, a *Function
	Unknown  // the result of something refused; Int tells it from the others, so that it folds no branch
	Question // a bool that the lowering answers once it has the whole kernel; Aux is the lowering's

	Elem     // offset, index: offset + index × Int
	Pack     // ref, offset
	RefOf    // ptr
	OffsetOf // ptr
	Address  // ref, offset: a number that is equal for the same byte, and ordered within an object; Aux may be [AsNumber]
	Only     // ref, known here to name an object that Aux, a *Filter, accepts
	Capacity // alloc: how many elements it has room for
	Start    // snapshot: its offset
	Result   // pending or call: its result number Int
	Param    // enter: its parameter number Int
	Starts   // false; the branch on it makes the blocks of Aux, a *Routine, part of the function
	Lane     // wide or partial load: its element number Int

	Load        // ref, offset
	LoadHeader  // ref, offset: a word of a pointer, slice, string, interface or function, which Aux, a *Header, names
	Alloc       // count: a fresh instance of Obj, with that many elements, not zeroed
	Snapshot    // ref, offset, count: a fresh instance of Obj that holds a copy
	Claim       // bytes: the offset of fresh memory in the [Area] Int, or -1 if that has no room
	Faulted     // whether any item of the launch has faulted so far
	WideLoad    // ref, offset: Int adjacent elements, which are aligned as a whole
	PartialLoad // ref, offset, count: Int adjacent elements, at any element; those from count on are zero, and not read

	Store        // ref, offset, x; Aux, if any, is the *Header that x is a word of
	WideStore    // ref, offset, adjacent elements, which are aligned as a whole
	PartialStore // ref, offset, count, adjacent elements, at any element; those from count on are not written
	WideAdd      // ref, offset, four float32s: each is added atomically to its element
	TileProduct  // ref, offset, tiles, the thread's number: adds the product of Aux, two [Factors], to the thread's sums there
	Atomic       // ref, offset, operands; Int is one of AtomicLoad and its kin
	Barrier      // Int is the same for the copies of one barrier of the source
	Rejoin       // a barrier that orders nothing, for drivers that need the items of a group to meet there
	Fence        // other items see the accesses before it first; Int is FenceGroup or FenceDevice
	Reserve      // count: Obj, which has no Alloc, needs that many elements
	Check        // condition, values for Aux, a *Site, then Int coordinates of the item: it faults and ends unless the condition holds
	Report       // as Check, but the item goes on after its fault, so that it can leave with its group
	Print        // values for Aux, a *Site
	StackTop     // the offset of the item's next Claim on the stack
	Unwind       // offset: the stack ends there again
	Enter        // the first value of Aux, a *Routine, or of the kernel's own code
	Call         // arguments for Aux, a *Routine; if that faults, the item ends
	Exit         // results of Aux, a *Routine; the last value of a block with no way out
	Pending      // code that is not lowered yet; Aux is the lowering's
	Expose       // ref, distance: an unsafe.Pointer shows these numbers as others, that far from an aligned place; none has under Int bytes
	Append       // ref: the kernel appends to a slice that points there or, if Int is 1, asks for its capacity
	Refuse       // Aux, a Reason, says why the kernel is refused if this stays reachable

	numOps
)

func (op Op) String() string { return ops[op].name }

// IsLeaf reports whether op has no arguments and no block.
func (op Op) IsLeaf() bool { return ops[op].is&isLeaf != 0 }

// IsPure reports whether op's result depends on its arguments alone. Leaves and phis do not count.
func (op Op) IsPure() bool { return ops[op].is&isPure != 0 }

// HasEffect reports whether op must run even if nothing uses its result.
func (op Op) HasEffect() bool { return ops[op].is&hasEffect != 0 }

// IsCompare reports whether op is a comparison.
func (op Op) IsCompare() bool { return Eq <= op && op <= Le }

// IsLoad reports whether op reads one scalar from memory.
func (op Op) IsLoad() bool { return op == Load || op == LoadHeader }

// HasLanes reports whether op reads several elements, which a Lane takes from it.
func (op Op) HasLanes() bool { return op == WideLoad || op == PartialLoad }

// IsStore reports whether op writes memory, and reads none.
func (op Op) IsStore() bool { return op == Store || op == WideStore || op == PartialStore }

// Accesses reports whether op's first two arguments are memory that it touches.
func (op Op) Accesses() bool { return ops[op].is&accesses != 0 }

// CanWrap reports whether [Value.NoWrap] means anything for op.
func (op Op) CanWrap() bool { return ops[op].is&canWrap != 0 }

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

// The items for which a Fence orders accesses.
const (
	FenceGroup int64 = iota
	FenceDevice
)
