package format

import "slices"

// A Resource is memory that items take as they run.
type Resource string

// The resources.
const (
	StackSpace  Resource = "stack"
	HeapSpace   Resource = "heap"
	ResultSpace Resource = "results"
)

// The Heap buffer has a header, then a stack for each thread of a command, and then the heap that they share.
//
// A thread's stack is the one with its linear number in the command. The first 32-bit word of the header counts the
// units of the heap that threads have taken, and the runtime zeroes it before each command. So that the count cannot
// wrap, a command has at most MaxHeapThreads, and the heap at most MaxHeap bytes.
const (
	HeapHeader     = 256
	HeapUnit       = 16
	MaxHeapThreads = 1 << 18
	MaxHeap        = HeapUnit << 31
)

// Uses reports whether k's items take some of a resource.
func (k *Kernel) Uses(r Resource) bool {
	for i := range k.Sites {
		if k.Sites[i].Exhausts == r {
			return true
		}
	}
	return false
}

// MayRunOut reports whether k's items take some of any resource.
func (k *Kernel) MayRunOut() bool {
	return slices.ContainsFunc(k.Sites, func(s Site) bool { return s.Exhausts != "" })
}
