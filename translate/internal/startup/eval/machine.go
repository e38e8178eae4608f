package eval

import (
	"go/token"
	"go/types"
	"runtime"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/order"
)

// Limits on one run. The steps take a few seconds.
const (
	maxSteps = 250_000_000
	maxBytes = 256 << 20
	maxDepth = 10_000
)

// Config is what a machine asks of its user.
type Config struct {
	// Admit is called before a run first reads or writes a package-level variable, and may start other runs.
	Admit func(*ssa.Global) error

	// Opaque says why a function has no body, or returns "".
	Opaque func(*types.Func) string

	// LinkedTo returns the name to which the linker leads calls of a function without a body, or "".
	LinkedTo func(*types.Func) string
}

// A Machine holds the memory of one program.
type Machine struct {
	config    Config
	prog      *ssa.Program
	layouts   layout.Cache
	order     order.Cache
	variables map[*ssa.Global]*Object
	routines  map[*ssa.Function]*routine
	functions map[*ssa.Function]*Object
	tags      typeutil.Map
	handles   map[string]*Object
	fillers   map[Word]*filler
	objects   int
	runs      int
	state
}

// A state is what belongs to one run.
type state struct {
	run          int
	record       *Record
	scope        *Scope // of a kernel's call
	stack        []*frame
	args         []Value // of the calls under way
	loops        []*mapLoop
	holds        []hold
	late         bool      // it is a once's, after the initialisers
	filling      []*filler // the innermost last
	steps, bytes int64
}

// A Record is the code and the variables that runs have used.
type Record struct {
	Functions map[*ssa.Function]bool
	Variables map[*ssa.Global]bool

	Statements map[token.Pos]bool // a place in each declaration of the blank identifier
}

// NewRecord returns an empty record.
func NewRecord() *Record {
	return &Record{map[*ssa.Function]bool{}, map[*ssa.Global]bool{}, map[token.Pos]bool{}}
}

// New returns a machine in which every variable is zero.
func New(prog *ssa.Program, config Config) *Machine {
	return &Machine{
		config: config, prog: prog, variables: map[*ssa.Global]*Object{}, routines: map[*ssa.Function]*routine{},
		functions: map[*ssa.Function]*Object{}, handles: map[string]*Object{}, fillers: map[Word]*filler{},
	}
}

// Layout returns that of a type.
func (m *Machine) Layout(t types.Type) *layout.Layout { return m.layouts.Of(t) }

// start makes one run of f. What it has written stays, also if it fails.
func (m *Machine) start(record *Record, f func()) (failure *Failure) {
	outer := m.state
	m.runs++
	m.state = state{run: m.runs, record: record}
	defer func() {
		switch p := recover().(type) {
		case nil:
		case *Failure:
			failure = p
		case runtime.Error: // unsafe code can make values that the machine does not expect, and must cost only its own variables
			failure = m.describe(&Failure{Does: "does what gokernel cannot evaluate (" + p.Error() + ")"})
		default:
			panic(p)
		}
		m.state = outer
	}()
	f()
	m.keepHolds()
	return nil
}

func (m *Machine) spend(steps int64) {
	if m.steps += steps; m.steps > maxSteps {
		m.fail("takes more than %d million steps", maxSteps/1_000_000)
	}
}

// A routine is a function, ready to run.
type routine struct {
	fn     *ssa.Function
	native native
	code   *code
	run    int // the last that has called it
}

func (m *Machine) routine(fn *ssa.Function) *routine {
	r := m.routines[fn]
	if r == nil {
		r = &routine{fn: fn, native: m.findNative(fn)}
		m.routines[fn] = r
	}
	return r
}

// Name names a function as its callers' source does.
func Name(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	f, ok := fn.Object().(*types.Func)
	if !ok || f.Pkg() == nil {
		return fn.Name()
	}
	return f.Pkg().Name() + "." + memberName(f)
}

// memberName returns "F", or "T.M" for a method.
func memberName(f *types.Func) string {
	if recv := f.Signature().Recv(); recv != nil {
		t := types.Unalias(recv.Type())
		if p, ok := t.(*types.Pointer); ok {
			t = types.Unalias(p.Elem())
		}
		if named, ok := t.(*types.Named); ok {
			return named.Obj().Name() + "." + f.Name()
		}
	}
	return f.Name()
}

// Build makes sure that fn has its body, if it can have one.
func Build(fn *ssa.Function) {
	if fn.Pkg != nil {
		fn.Pkg.Build()
	}
}

func (m *Machine) call(r *routine, captured Value, args []Value) Value {
	if m.scope != nil && !m.scope.Function(r.fn) {
		m.fail("calls %s", Name(r.fn))
	}
	if r.native != nil {
		return r.native(m, r.fn, args)
	}
	if r.code == nil {
		if Build(r.fn); len(r.fn.Blocks) == 0 {
			why := "has no Go body"
			if f, ok := r.fn.Object().(*types.Func); ok && m.config.Opaque(f.Origin()) != "" {
				why = m.config.Opaque(f.Origin())
			}
			m.fail("calls %s, which %s", Name(r.fn), why)
		}
		r.code = m.functionCode(r.fn)
	}
	if r.run != m.run {
		r.run, m.record.Functions[r.fn] = m.run, true
	}
	if len(m.stack) > maxDepth {
		m.fail("nests calls more than %d deep", maxDepth)
	}
	fr := m.newFrame(r.code)
	fr.fn = r.fn
	at := copy(fr.words, captured)
	for _, a := range args {
		at += copy(fr.words[at:], a)
	}
	return m.execute(fr)
}

// callValue calls a function value.
func (m *Machine) callValue(f Word, args ...Value) Value {
	m.touch(f.To, false)
	switch f.To.Kind {
	case Memo:
		return m.memo(f.To)
	case Closure:
		return m.call(m.routine(f.To.Func), f.To.Words, args)
	default:
		m.fail(usesAddress)
		return nil
	}
}

// Function returns the value of a function that captures nothing.
func (m *Machine) Function(fn *ssa.Function) Word {
	if m.functions[fn] == nil {
		m.functions[fn] = &Object{Kind: Closure, Func: fn}
	}
	return Word{To: m.functions[fn]}
}

func (m *Machine) closure(fn *ssa.Function, bindings []Value) Word {
	captured := slices.Concat(bindings...)
	o := m.newObject(Closure, nil, int64(8*len(captured)))
	o.Func, o.Words = fn, captured
	return Word{To: o}
}
