// Package compile takes one kernel from SSA to OpenCL C: it lowers it, runs the passes, and prints each variant.
package compile

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
)

// A Program is the loaded code around a kernel. Its packages are built when a kernel first reaches them.
type Program struct {
	SSA *ssa.Program // made with ssa.InstantiateGenerics; it holds the mapping table's stand-ins

	// Module returns a package's module path, or "" for the standard library and for source that the tool embeds.
	Module func(*types.Package) string

	// Opaque says why a function has no body, if the loader dropped it, as in "uses cgo". Otherwise it returns "".
	Opaque func(*types.Func) string
}

// A Spec is a kernel to compile.
type Spec struct {
	// Func takes a kernel.Item first, after its receiver if it has one. It has no type parameters: for a generic
	// kernel it is an instance, or a function that calls one.
	Func *ssa.Function

	Name    string         // as the user knows it: "saxpy", "polynomial.evaluate"
	Pos     token.Pos      // of the user's function; stands in where no line of the user's is at hand
	Symbol  string         // a C identifier that no other kernel of the file has; variants add a suffix
	Package *types.Package // where the launcher goes; decides which variables can be named
	Dir     string         // that package's folder

	FastMath bool

	// Intrinsics holds the OpenCL names of //gokernel:intrinsic functions, with for= resolved for this package.
	Intrinsics map[*types.Func]string
}

// A Result is a compiled kernel.
type Result struct {
	Kernel   *format.Kernel
	Sections []format.Section

	// Variables follow the parameters in the launcher's argument struct, as one pointer field each.
	Variables []*types.Var

	// Assumed are variables that hold interfaces or functions. The kernel has their initial values built in, so a
	// launch must fail if one has changed since.
	Assumed []*types.Var

	Callees []*types.Package // whose code or constants are frozen into the kernel, sorted by path
	Checks  []Check          // that the fast variant keeps
	Proved  int              // how many checks it drops
}

// A Check is a run-time check that a variant keeps.
type Check struct {
	Pos  token.Position // the innermost line in the kernel's own module
	What string         // such as "index"
	Why  string         // such as "it depends on a value loaded from memory"
}
