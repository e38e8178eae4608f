package format

import "github.com/gokernel/gokernel/internal/format/guard"

// A Kernel is what the runtime must know to launch one kernel.
type Kernel struct {
	Name     string  `wire:"name"`   // as a Fault gives it
	Module   string  `wire:"module"` // that Sites' lines are in; for people who read the file
	Nodes    []Node  `wire:"node"`
	Inputs   []Input `wire:"input"`
	Sites    []Site  `wire:"site"`
	Needs    []Need  `wire:"need"`
	FastMath bool    `wire:"fastmath"` // build without exact division and square root
	Grouped  bool    `wire:"grouped"`  // items see their group, so groups must divide the range exactly
	Barriers bool    `wire:"barriers"` // items wait for each other
	Seeks    bool    `wire:"seeks"`    // whether a loop ends may depend on what is in memory
	Calls    bool    `wire:"calls"`    // some code is not inlined: see [CallerShift]
	Table    []byte  `wire:"table"`    // constant data too large for source text

	// Software has a use of each need for which the C has names that package software can define. It may have no lines.
	Software []Use `wire:"?software"`

	// Tags are the dynamic types and functions that a launch may bring, and those that it may not for a known reason.
	Tags []Tag `wire:"tag"`

	// These describe what a stored pointer may lead to, outside the nodes.
	Results   []Result   `wire:"result"`
	Constants []Constant `wire:"constant"`
	Originals []Original `wire:"original"`

	// Rewrites says that the Go function stores pointers in its arguments, though only those that are there already.
	Rewrites bool `wire:"?rewrites"`

	// Deferred names, by [CallName], the deferred calls that lead to a barrier or to local memory. Go copies such a
	// call to each return, and the Go device must take the copies for one.
	Deferred []string `wire:"deferred"`

	// Unset names the settings of GODEBUG that the kernel takes to have their defaults.
	Unset []string `wire:"unset"`

	// Hashes are the values of crypto.Hash that the kernel takes to be available.
	Hashes []int `wire:"hashes"`

	// Linked is what the program must have, since the launcher gets variables from the linker, which checks no types:
	// modules, as "path@version", and build tags of Go's version, as "go1.21" or "!go1.27".
	Linked []string `wire:"linked"`

	// Variants are in order of preference. The last is the general one, which serves any launch.
	Variants []Variant `wire:"variant"`
}

// A Node is a class of host memory that a kernel can reach.
//
// Node 0 is the launcher's argument struct: the receiver, the parameters after the Item, and a pointer to each
// package-level variable. Every other node is what the pointers, slices or strings of some Links refer to. What no
// Link names, the kernel never follows.
//
// A device holds the host's bytes unchanged, host pointers included. A kernel reads pointers, and the lengths and
// capacities beside them, only through Inputs or from the headers buffer.
type Node struct {
	Name  string `wire:",label"` // such as "m.Pix" or "rows[]"
	Size  int64  `wire:"size"`   // of one element, on a 64-bit host; not given for node 0
	Links []Link `wire:"link"`

	Choices []Choice `wire:"choice"`
	Stores  []Store  `wire:"store"` // only in a node that is Written, has Headers and is not Direct

	// The slices that refer to a Roomy node have Go's capacity, and the node has all of that. Any other's capacity is its
	// length.
	Roomy bool `wire:"roomy"`

	// Shape sums up the element's type: see [Shape]. A node behind a map or an interface has one, since the launcher
	// has no assertions for its layout.
	Shape string `wire:"shape"`

	// A Direct node is one pointer, slice or string, reached from node 0 through fields and pointers alone, and
	// device pointers to it count from its start. The others lie in the launch's arena, and device pointers to them
	// count from the arena's start. Node 0 is direct.
	Direct bool `wire:"direct"`

	// A Copied node has the value that it had at the launch. Such are node 0 and the package-level variables.
	Copied bool `wire:"copied"`

	Read    bool `wire:"read"`    // the kernel may load its bytes
	Written bool `wire:"written"` // the kernel may change its bytes, though a pointer of any kind only as Stores says
	Headers bool `wire:"headers"` // the kernel loads its Links from the headers buffer

	// These let the runtime spare itself work on nested arguments. Only a kernel with an arena has them.
	NoAddress  bool `wire:"?noaddress"`  // the kernel reads its bytes, and compares none of its addresses
	NoCapacity bool `wire:"?nocapacity"` // it holds slices, and the kernel loads none of their capacities

	// Compared says that it is or lies behind a package-level variable, and that the kernel may compare pointers to it with an
	// argument's.
	Compared bool `wire:"?compared"`

	// NoLoops says that the kernel has loops, and that what it reads here decides none of their lengths.
	NoLoops bool `wire:"?noloops"`
}

// A Link is a pointer, slice or string in each element of a node.
type Link struct {
	Path []int `wire:"path"` // field numbers from the element down, with Each for an array
	Node int   `wire:"to,node"`

	// Map says that it is a map. A device has a pointer to a table of package hashmap in its place.
	Map bool `wire:"map"`

	// Holds, unless it is 0, is 1 + a number in Tags. The path leads to an interface, and the link is its second word
	// wherever it holds that type: see [Tag].
	Holds int `wire:"holds"`
}

// Each, in a Link's path, stands for every element of an array.
const Each = -1

// Pointer returns the device's form of a pointer to a byte of a node, which is one that [Object] gives. Nil is 0.
func Pointer(node int, offset int64) uint64 { return uint64(node+1)<<OffsetBits | uint64(offset) }

// OffsetBits is how many low bits of a device pointer hold the offset.
const OffsetBits = 48

// MaxLength is the most elements that generated code expects in a slice.
const MaxLength = 1 << OffsetBits

// An Input is a number that the host knows at the launch. Under a nil pointer it is 0.
type Input struct {
	Name   string    `wire:",label"` // for people who read the file; the writer makes one up if it is ""
	Kind   InputKind `wire:"kind"`
	Node   int       `wire:"node,node"` // a direct one, but see Length
	Offset int64     `wire:"offset"`    // Scalar: in bytes
	Size   int       `wire:"size"`      // Scalar: 1, 2, 4 or 8 bytes
	Signed bool      `wire:"signed"`    // Scalar: extend the sign; a float is its bits
	Dim    int       `wire:"dim"`
}

// An InputKind says where an Input comes from.
type InputKind string

// The kinds of input.
const (
	Scalar    InputKind = "scalar"   // bytes of Node, which is Copied or among the variant's Current
	Length    InputKind = "length"   // of the slice or string Node
	Capacity  InputKind = "capacity" // of the Roomy slice Node
	NotNil    InputKind = "notnil"   // 1 unless Node is nil; 1 for a string that is not empty
	GridSize  InputKind = "grid"     // in Dim; at least 1, since an empty launch runs nothing
	GroupSize InputKind = "group"    // in Dim; only in a Grouped kernel
	MaxProcs  InputKind = "maxprocs" // the host's GOMAXPROCS
	NumCPU    InputKind = "numcpu"   // the host's runtime.NumCPU

	// The Length of a node that is not direct is a guess at the mean length of the slices or strings that lead to it, or 0.
	// Only a variant's Worth and Trips read that.

	// Only a variant with a Team has these, and no guard reads them. See [Division].
	Scale InputKind = "scale"
	Parts InputKind = "parts"
	Pass  InputKind = "pass"
)

// InputKinds are all the kinds.
var InputKinds = []InputKind{Scalar, Length, Capacity, NotNil, GridSize, GroupSize, MaxProcs, NumCPU, Scale, Parts, Pass}

// VariantNames are the names that variants have.
var VariantNames = []string{"general", "fast", "fused", "tensor", "tiled", "spread", "split", "staged", "combined", "packed"}

// A Variant is one OpenCL form of a kernel, built as a program of its own.
//
// In a dimension, a group of n threads covers n × Per consecutive items. The runtime rounds the range up to whole
// groups, and the variant skips the excess. In a dimension outside Dims it does not, so groups there have size 1.
// A Grouped kernel is never rounded up.
//
// A variant with a Team has groups of just that many threads, in X. Each group covers a Tile of items, and shares them
// among its threads as it sees fit. There are as many groups in each dimension as cover the range. The runtime may
// choose a larger tile, or several groups for one: see [Division].
type Variant struct {
	Name   string  `wire:",first"` // one of VariantNames
	Entry  string  `wire:"entry"`  // the OpenCL kernel's name, and its section's
	Params []Param `wire:"param"`

	Guard    guard.Program `wire:"require"`  // must hold
	Disjoint bool          `wire:"disjoint"` // no Written node may overlap another that is Read or Written
	Only     string        `wire:"only"`     // "gpu" or "cpu", if it pays only there
	Threads  int64         `wire:"threads"`  // it pays only with this many threads for each compute unit

	// Worth are steps of the guard. The variant pays only if each may be zero or more.
	Worth []int `wire:"worth,step"`

	Teamwork

	Hardware []Use `wire:"?hardware"` // that software cannot stand in for
	Quiet    bool  `wire:"?quiet"`    // on a device with 64-bit atomics, it leaves the fault record alone

	// Current are the nodes whose host bytes the launch reads as inputs. They must not be kept, and no launch since
	// the last Wait may write them, this one included.
	Current []int `wire:"current,node"`

	Dims  [3]bool `wire:"dims"`
	Per   [3]int  `wire:"per"`
	Group [3]int  `wire:"group"` // the shape that suits a GPU, for a range at least as large

	Fills   []Fill `wire:"fill"`
	Local   int64  `wire:"local"`   // bytes for each group, without the LocalMemory parameters
	Private int64  `wire:"private"` // bytes for each thread
}

// A Fill says that a launch writes the first Count elements of a direct node whole, and reads none of the node.
type Fill struct {
	Node  int `wire:"node,node"`
	Count int `wire:"count,step"` // a step of the guard, which gives one value
}

// A Param is a parameter of a variant's OpenCL kernel.
type Param struct {
	Kind  ParamKind `wire:",first"`
	Index int       `wire:"of,index"`
	Size  int       `wire:"size"` // of a number: pass its low bytes
}

// A ParamKind says what the runtime passes. A buffer is never null, even if it stands for nothing.
type ParamKind string

// The kinds of parameter.
const (
	Value    ParamKind = "value"    // input Index
	Computed ParamKind = "computed" // the upper bound of the guard's step Index
	Origin   ParamKind = "origin"   // the first group's number in dimension Index, where a launch is split
	Buffer   ParamKind = "buffer"   // holds the direct node Index
	Offset   ParamKind = "offset"   // of that node in its buffer, in bytes; it has the host address's alignment up to 8
	Arena    ParamKind = "arena"    // holds all the nodes that are not direct, and aliases direct ones as the host does
	Table    ParamKind = "table"    // holds the kernel's Table

	// The Headers buffer mirrors each Headers node, byte for byte, but only its Links are filled in: a Pointer,
	// then the length of a string or slice, then a slice's capacity: see Roomy. A node in the arena is
	// mirrored at its offset there, and the direct node Index at its HeadersOffset.
	Headers       ParamKind = "headers"
	HeadersOffset ParamKind = "headersoffset"

	Heap       ParamKind = "heap"       // see [HeapHeader]
	StackBytes ParamKind = "stackbytes" // for each thread, a multiple of HeapUnit
	HeapStart  ParamKind = "heapstart"  // the offset in Heap after the last stack
	HeapUnits  ParamKind = "heapunits"  // how many follow it

	ResultsStart ParamKind = "resultsstart" // the offset in Heap of the launch's results
	ResultUnits  ParamKind = "resultunits"  // how many they may take

	Partials    ParamKind = "partials" // MaxPartials bytes with no contents, if the launch has several passes
	LocalMemory ParamKind = "local"    // as many bytes as that bound; an error if the step is empty or may be negative
	Faults      ParamKind = "faults"   // the fault record
	Launch      ParamKind = "launch"   // any number that tells the runtime which launch faulted or printed
	Prints      ParamKind = "prints"   // the print log
)

// paramKinds has every kind, and what its Index counts.
var paramKinds = map[ParamKind]space{
	Value: inputs, Computed: steps, Origin: dimensions, Buffer: nodes, Offset: nodes, Arena: plain, Table: plain,
	Headers: plain, HeadersOffset: nodes, LocalMemory: steps, Faults: plain, Launch: plain, Prints: plain,
	Partials: plain, Heap: plain, StackBytes: plain, HeapStart: plain, HeapUnits: plain,
	ResultsStart: plain, ResultUnits: plain,
}
