// Package lower turns a kernel's go/ssa form into IR, inlining calls unless they recur or the kernel grows large.
//
// What cannot be lowered yet, such as a call through an interface, is left as a Pending value. The caller
// alternates [Lowering.Expand] with the passes, which fold constants and so find both the targets and the dead code.
// What cannot run on a device becomes a Refuse value, which counts only if it stays reachable.
//
// Each feature of the language has a file of its own.
package lower

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/order"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Config is a kernel and the program around it.
type Config struct {
	Func         *ssa.Function
	Pos          token.Pos
	Package      *types.Package
	ExactMath    bool
	FastMath     bool
	Intrinsics   map[*types.Func]string
	Replacements map[*types.Func]*types.Func
	LinkedTo     func(*types.Func) string
	Linkable     func(*types.Var) []string
	Registrants  func(*types.Func, *types.Package) []*types.Package
	Alike        func(*types.Package, source.Reached) bool
	Version      func(*types.Package) string
	Module       func(*types.Package) string
	Opaque       func(*types.Func) string
	Hints        *Hints
	Brought      *Brought
	Startup      *startup.World
	Frozen       []*types.Var
}

// A Lowering is a kernel on its way to IR.
type Lowering struct {
	ir.Builder
	Host *hostmem.Graph

	config Config
	frame  *frame
	budget int // calls are inlined at once until the function has made this many values

	readsSettings    bool         // of GODEBUG
	hashes           []int        // the numbers of the crypto.Hashes that it takes to be registered
	checkedVariables []*ir.Object // whose stores fault, so an append must find their capacity

	layouts    layout.Cache
	typeTags   typeutil.Map
	funcTags   map[*ssa.Function]*ir.Object
	records    map[*ir.Object]record
	closures   map[*ir.Object]closure
	literals   map[string]*ir.Object
	functions  map[ir.Function]*ir.Function
	sites      map[*ir.Object]site
	interned   map[*ir.Object]bool    // that a unique.Handle of the kernel's or the generator's making points to
	unbuffered map[*ir.Object]bool    // channels
	parts      map[[2]types.Type]bool // see contains
	counters   map[site]cell
	lives      map[site]pass.Life
	routines   map[routineKey]*routine
	packages   map[*types.Package]bool
	reached    source.Reached

	order order.Cache

	inlining    inlining
	couldCarry  bool // a big value goes round a loop
	appends     bool
	reflections int // calls of package reflect
	rewrites    bool
	constants   constants
	shared      sharedSites
	unread      []unreadText
	unsafe      unsafeState
}

// A val is a Go value: its scalars in order, with a ref and an offset for each pointer. A big value is instead a
// ref and an offset to memory that does not change.
type val []*ir.Value

// Start lowers the kernel as far as it can.
func Start(config Config) *Lowering {
	f := ir.NewFunc(new(ir.Unit))
	l := &Lowering{
		Builder:    ir.Builder{Func: f, Block: f.Blocks[0], Pos: &ir.Pos{User: config.Pos}},
		config:     config,
		frame:      &frame{},
		budget:     tuning.EagerInlining,
		funcTags:   map[*ssa.Function]*ir.Object{},
		parts:      map[[2]types.Type]bool{},
		records:    map[*ir.Object]record{},
		closures:   map[*ir.Object]closure{},
		literals:   map[string]*ir.Object{},
		functions:  map[ir.Function]*ir.Function{},
		sites:      map[*ir.Object]site{},
		interned:   map[*ir.Object]bool{},
		unbuffered: map[*ir.Object]bool{},
		counters:   map[site]cell{},
		routines:   map[routineKey]*routine{},
		inlining:   newInlining(),
		constants:  newConstants(),
		packages:   map[*types.Package]bool{},
		reached:    source.NewReached(),
		unsafe:     newUnsafeState(),
	}
	if config.Func.Pkg != nil {
		config.Func.Pkg.Build()
	}
	config.Brought.restart()
	l.startCounters()
	l.call(closure{fn: config.Func}, l.parameters(config.Func), nil, false)
	l.Order()
	return l
}

// Packages returns the packages whose code or constants have been lowered.
func (l *Lowering) Packages() map[*types.Package]bool { return l.packages }

// Assumed returns the variables that hold interfaces or functions, and whose initial values are built in.
func (l *Lowering) Assumed() []*types.Var { return l.constants.assumed }

// Reached returns the code and data that have been lowered.
func (l *Lowering) Reached() source.Reached {
	l.noteReflected()
	return l.reached
}

func (l *Lowering) refuse(why, does string) {
	l.Emit(ir.Value{Op: ir.Refuse, Aux: ir.Reason{Why: why, Does: does}})
}
