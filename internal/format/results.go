package format

// A kernel stores a pointer of any kind in the host's memory by writing its words to the headers buffer. All that such
// a pointer may lead to is in a node, in a [Constant], or among the launch's results, which follow the heap in the Heap
// buffer and last from one command to the next.
//
// The results are pieces, end to end. Each starts with a header of ResultHeader bytes, whose first word has the number
// of bytes that follow it. The 32-bit word at ResultCount in the Heap buffer counts their units, and the runtime zeroes
// it before the launch.
const (
	ResultHeader = HeapUnit
	ResultCount  = 8
)

// A Store is a pointer of any kind in each element of a node, which the kernel may change.
type Store struct {
	Path []int `wire:"path"` // as a Link's
}

// Element is how the collector must see memory that a kernel has made.
type Element struct {
	Size     int64 `wire:"size"`
	Pointers []int `wire:"pointers"` // for each run of words that hold pointers, the number of the first and how many
}

// A Result is an allocation whose pieces lie among the results.
type Result struct {
	Ref int `wire:",first"` // the number that names it, as a Tag's does
	Element
}

// A Constant is data of the kernel's to which a stored pointer may lead. It is one element.
type Constant struct {
	Ref int `wire:",first"`
	Element
	Data []byte `wire:"data"` // with pointers in the device's form
}

// An Original is memory of the host's that a part of a constant stands for. It is a variable whose initial value the
// launcher assumes, or lies behind one.
type Original struct {
	Variable int `wire:"variable"` // 1 + its place among the launcher's assumptions, or 0

	// Any other starts Back bytes before where a pointer leads, which is At bytes into the earlier original From.
	From int   `wire:"from"`
	At   int64 `wire:"at"`
	Back int64 `wire:"back"`

	Ref    int   `wire:"ref"` // of the constant; 0 if it only leads to others
	Offset int64 `wire:"offset"`
	Size   int64 `wire:"size"`
}

// StoresPointers reports whether k may change a pointer of any kind in the host's memory.
func (k *Kernel) StoresPointers() bool {
	for i := range k.Nodes {
		if len(k.Nodes[i].Stores) > 0 {
			return true
		}
	}
	return false
}
