package ir

import (
	"go/token"
	"go/types"
	"math"

	"github.com/gokernel/gokernel/internal/format"
)

// A Value is one operation and its result.
type Value struct {
	ID   int
	Op   Op
	Type Type

	forward *Value // beside the fields above, since every walk reads it of every argument

	Args  []*Value
	Block *Block
	Int   int64
	Obj   *Object
	Aux   Aux
	Pos   *Pos
	Name  string // the Go variable that holds it, if any

	// NoWrap promises that an integer operation stays within its type: a signed sum, difference or product does not
	// overflow, a shift count is below the width, and a division is not of the least integer by -1. It holds only
	// where the value stands, so a pass that moves the value out from under a branch clears it.
	NoWrap bool

	// Targets, unless nil, are all the objects that a Ref or Ptr may name. They are recorded whenever a decision is
	// taken from them, and copies of the value keep them, so that no later analysis can find more.
	Targets []*Object
}

// Aux is what an operation needs beyond its arguments. It is comparable.
type Aux interface{ String() string }

// AsNumber marks an Address that the program itself sees, as a uintptr, and so may order against any other.
var AsNumber Aux = listedAux("number")

// A Pos is a place in the source, in one chain of inlined calls.
type Pos struct {
	At     token.Pos
	Step   int       // tells apart the instructions at one place
	User   token.Pos // the innermost place in the kernel's own module
	Func   string
	Caller *Pos

	// Routine is set on the root of a routine's positions, whose Caller is its first call. The root has no User, since
	// other calls come from other lines.
	Routine *Routine
}

// A Site is the message of a fault or a print. A String part takes a ref, an offset and a length; a complex part
// takes two values; any other takes one.
type Site struct {
	What     string // the kind of check, in a word or two
	Parts    []format.Part
	Negative []format.Part
	Exhausts format.Resource // what the item has run out of, if that is the fault
}

func (s *Site) String() string { return s.What }

// Unreachable is the site of a check that marks a path that no item takes. Once it has a condition, it goes.
var Unreachable = &Site{What: "unreachable", Parts: []format.Part{{Text: "gokernel took this code to be unreachable, which is a bug to report"}}}

// WritesVariable is the site of a store that may reach a package-level variable, if it does.
var WritesVariable = &Site{What: "store", Parts: []format.Part{{Text: "a kernel cannot write a package-level variable"}}}

// The sites of the checks on a Claim.
var (
	OutOfMemory   = &Site{What: "allocation", Parts: []format.Part{{Text: "out of memory"}}, Exhausts: format.HeapSpace}
	OutOfStack    = &Site{What: "allocation", Parts: OutOfMemory.Parts, Exhausts: format.StackSpace}
	OutOfResults  = &Site{What: "allocation", Parts: OutOfMemory.Parts, Exhausts: format.ResultSpace}
	StackOverflow = &Site{What: "stack", Parts: []format.Part{{Text: "stack overflow"}}, Exhausts: format.StackSpace}
)

// Values returns how many arguments a part of that kind takes.
func Values(kind format.PartKind) int {
	switch kind {
	case "":
		return 0
	case format.String:
		return 3
	case format.Complex64, format.Complex128:
		return 2
	default:
		return 1
	}
}

// A Function is a pure OpenCL expression in $0, $1 and so on.
type Function struct {
	Name   string
	C      string
	Single *Function // the same on float32, if it may stand for this: see pass.KeepSingle
	Bounds [2]int64  // of an integer result, if not zero

	Helper struct{ Name, Code string } // a function that C calls, if any
}

func (f *Function) String() string { return f.Name }

// InverseRoot is 1/sqrt in float32, with both of Go's roundings.
var InverseRoot = &Function{Name: "inverse root", C: "1.0f / sqrt($0)"}

// IsSingleRoot reports whether v is a float32 square root.
func (v *Value) IsSingleRoot() bool {
	f, ok := v.Aux.(*Function)
	return ok && v.Type == F32 && f.C == "sqrt($0)"
}

// A Header is one word of a pointer, slice, string, interface or function.
type Header struct {
	Go   types.Type
	Word int64
}

func (h *Header) String() string { return "header" }

// Header returns the word of a header that v loads or stores, or nil.
func (v *Value) Header() *Header {
	h, _ := v.Aux.(*Header)
	return h
}

// Start returns where the header begins, given where its word lies.
func (h *Header) Start(word Offsets) Offsets { return Offsets{word.At - 8*h.Word, word.Step} }

// A Filter tells which objects a Ref may name.
type Filter struct{ Accepts func(*Object) bool }

func (*Filter) String() string { return "filter" }

// A Reason says why code cannot run on a device, and what to do instead.
type Reason struct {
	Why  string // "a kernel cannot start a goroutine; launch more items instead"
	Does string // "starts a goroutine"
}

func (r Reason) String() string { return r.Why }

// A Refusal is a reason, and where it arose.
type Refusal struct {
	Pos *Pos
	Reason
}

// Replace makes every use of v a use of w, at the next [Func.Resolve].
func (v *Value) Replace(w *Value) {
	if w = w.Current(); w != v {
		v.forward = w
		if w.Name == "" && !w.Op.IsLeaf() {
			w.Name = v.Name
		}
	}
}

// Current returns what v has been replaced by, or v.
func (v *Value) Current() *Value {
	if v.forward == nil {
		return v
	}
	v.forward = v.forward.Current()
	return v.forward
}

// Refresh applies replacements to v's arguments.
func (v *Value) Refresh() {
	for i, a := range v.Args {
		if a.forward != nil {
			v.Args[i] = a.Current()
		}
	}
}

// Is reports whether v is the constant with these bits.
func (v *Value) Is(bits int64) bool { return v.Op == Const && v.Int == bits }

// Float returns a floating-point constant's value.
func (v *Value) Float() float64 {
	if v.Type == F32 {
		return float64(math.Float32frombits(uint32(v.Int)))
	}
	return math.Float64frombits(uint64(v.Int))
}

// Object returns the object that a Ref names, if its own operation tells.
func (v *Value) Object() *Object {
	if v.Op == Static || v.Op == Alloc {
		return v.Obj
	}
	return nil
}

// Accessed returns the object that v accesses, if it accesses one and its Ref's own operation tells which.
func (v *Value) Accessed() *Object {
	if v.Op.Accesses() {
		return v.Args[0].Object()
	}
	return nil
}

// Moved returns the type of the elements that an access loads, stores or updates.
func (v *Value) Moved() Type {
	if factors, ok := v.Aux.(Factors); ok {
		return factors.Sum()
	}
	if v.Op == PartialLoad || len(v.Args) == 2 {
		return v.Type
	}
	return v.Args[len(v.Args)-1].Type
}

// CanSpeculate reports whether v may run where its block would not have.
func (v *Value) CanSpeculate() bool {
	if (v.Op == Div || v.Op == Rem) && v.Type.IsInt() {
		return v.Args[1].Op == Const && v.Args[1].Int > 0
	}
	return v.Op.IsPure() && v.Op != Only
}

// Writes reports whether v may change the memory that it accesses.
func (v *Value) Writes() bool {
	return v.Op.IsStore() || v.Op == WideAdd || v.Op == TileProduct || v.Op == Atomic && v.Int != AtomicLoad
}

// Increments reports whether v adds one to x.
func (v *Value) Increments(x *Value) bool { return v.Op == Add && v.Args[0] == x && v.Args[1].Is(1) }
