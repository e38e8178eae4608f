// Package probe lets a test program examine each launch of the Go device before it runs. Neither the runtime nor the
// translator may import the other, so they meet here.
package probe

import (
	"reflect"
	"unsafe"
)

// Examine, if an init function has set it, is called for each launch. It must leave memory as it found it. Its
// error fails the launch.
var Examine func(*Launch) error

// A Launch is a kernel about to run.
type Launch struct {
	Dir   string // of the kernel's package
	Entry string // of its general variant
	Size  [3]int
	Group [3]int // zero unless the items see their group

	// GoOnly says that a setting of GODEBUG rules out the translation.
	GoOnly bool

	// Args is the launcher's argument struct, which leads to the memory that the kernel will use.
	Args     unsafe.Pointer
	ArgsSize int64
	ArgsType reflect.Type

	// Types are the dynamic types that the launcher gives, by their number among the kernel's tags.
	Types map[int]reflect.Type

	// Run calls the Go function for one item or, if the items see their group, for the group that begins with it.
	// They run one at a time. It returns the first fault.
	Run func(first [3]int) (*Fault, error)
}

// A Fault is a panic of one item.
type Fault struct {
	Item    [3]int
	File    string
	Line    int
	Message string
}
