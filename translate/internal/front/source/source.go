// Package source is what the front end hands to the compiler: kernels, and the program around them.
package source

import (
	"go/token"
	"go/types"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"
)

// MaxOperations is the size of the largest kernel.
const MaxOperations = 200_000

// A Program is the loaded code around a kernel. Its packages are built when a kernel first reaches them.
type Program struct {
	SSA *ssa.Program // made with ssa.InstantiateGenerics; it holds the mapping table's stand-ins

	// Module returns a package's module path, or "" for the standard library and for source that the tool embeds.
	Module func(*types.Package) string

	// Opaque says why a function has no body, if the loader dropped it, as in "uses cgo". Otherwise it returns "".
	Opaque func(*types.Func) string

	// LinkedTo returns the function whose code the linker gives to one without a body, as in "runtime.memmove", or "".
	LinkedTo func(*types.Func) string

	// Version returns the module that a package is part of, as "path@version", or "" if it can be edited.
	Version func(*types.Package) string

	// Linkable returns the versions of modules and of Go in which a variable is sure to be laid out as it is here.
	// It returns nil if the launcher must not get the variable from the linker.
	Linkable func(*types.Var) []string

	// Alike reports whether every program with an OpenCL device has the code that a kernel has reached, within a package's
	// module and its imports.
	Alike func(*types.Package, Reached) bool

	// Features are the variables in which other modules describe the processor.
	Features []*types.Var

	// Registrants returns the packages whose init functions use another's function. It looks at from and its imports.
	Registrants func(fn *types.Func, from *types.Package) []*types.Package

	// Users returns the other packages that mention an exported variable, if no more of them can.
	Users func(*types.Var) (users []*types.Package, all bool)

	Shared sync.Map // what the compiler works out once for all kernels
}

// DescribesProcessor reports whether a package's variables are the processor's features. A device has none of them, so
// they are all zero, and code that tests them takes its portable path.
func DescribesProcessor(p *types.Package) bool {
	path := strings.TrimPrefix(p.Path(), "vendor/")
	return path == "internal/cpu" || path == "golang.org/x/sys/cpu"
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

	FastMath, ExactMath bool
	Offer               *Offer
	Frozen              []*types.Var // the user says that nothing changes these
	Library             bool         // it is to be a C function of package software, and no kernel

	// Intrinsics holds the OpenCL names of //gokernel:intrinsic functions, with for= resolved for this package.
	Intrinsics map[*types.Func]string

	// Replacements holds the package's //gokernel:replace functions, by what they replace.
	Replacements map[*types.Func]*types.Func
}

// Reached is what the compiler took from the program for one kernel. An edit to it makes the kernel stale.
type Reached struct {
	Functions  map[*ssa.Function]bool // whose bodies it lowered
	Constants  map[*ssa.Global]bool   // variables whose initial values it built in
	Types      []types.Type           // that the host's interfaces may hold
	Statements map[token.Pos]bool     // a place in each declaration of the blank identifier that went into those
	Printed    map[types.Type]bool    // in which it looked for the methods that fmt calls
	Reflected  map[types.Type]bool    // of which reflection may ask anything
}

// NewReached returns an empty Reached.
func NewReached() Reached {
	return Reached{
		Functions: map[*ssa.Function]bool{}, Constants: map[*ssa.Global]bool{}, Statements: map[token.Pos]bool{},
		Printed: map[types.Type]bool{}, Reflected: map[types.Type]bool{},
	}
}
