// Package compile takes one kernel from SSA to OpenCL C: it lowers it, runs the passes, and prints each variant.
package compile

import (
	"go/token"
	"go/types"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/startup"
)

// A Result is a compiled kernel.
type Result struct {
	Kernel   *format.Kernel
	Sections []format.Section

	// Variables follow the parameters in the launcher's argument struct, as one pointer field each.
	Variables []*types.Var

	// Expected are variables that are built in although they may change, so a launch must find these values in them.
	Expected []*startup.Expectation

	// Linked are those of both lists that the launcher cannot name, and gets from the linker.
	Linked []*types.Var

	// Assumed are variables that hold interfaces or functions. The kernel has their initial values built in, so a
	// launch must fail if one has changed since.
	Assumed []*types.Var

	// Types has the type of each of the kernel's Tags, or nil for a function.
	Types []types.Type

	Reached   source.Reached
	Callees   []*types.Package // whose code or constants are frozen into the kernel, sorted by path
	Obstacles []Obstacle
	Checks    []Check // that the fast variant keeps
	Proved    int     // how many checks it drops
}

// A Check is a run-time check that a variant keeps.
type Check struct {
	Pos  token.Position // the innermost line in the kernel's own module
	What string         // such as "index"
	Why  string         // such as "it depends on a value loaded from memory"
}

// An Obstacle is a line that keeps a kernel from a better schedule.
type Obstacle struct {
	Pos token.Position
	Why string
}
