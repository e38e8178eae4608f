// Package startup finds the value that a package-level variable has once its package is initialised, and shows that
// nothing changes it afterwards.
//
// Package eval runs those units of the package's initialiser that can bear on the variable (unit.go), and the functions
// that a sync.Once would run on it (once.go). That gives its memory, and whatever else points there (heap.go). The code
// that can run later (later.go) is then searched for a write (watch.go).
package startup

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// Config is the program around the variables.
type Config struct {
	Module   func(*types.Package) string
	Opaque   func(*types.Func) string
	LinkedTo func(*types.Func) string
	Users    func(*types.Var) (users []*types.Package, all bool)
	Features []*types.Var // of other modules, which describe the processor
	Frozen   []*types.Var // the user's word that nothing changes these
}

// A World is a program at its start. It may be used by several goroutines, and its answers do not depend on the order
// of the questions.
type World struct {
	config Config

	mu       sync.Mutex
	machine  *eval.Machine
	packages map[*ssa.Package]*pkg
	findings map[question]*finding
	values   map[question]*Value
	fired    map[eval.Word]*firing
	owners   map[*eval.Object]*pkg // of the objects of the values so far
	units    map[*eval.Record]*unit

	running *pkg  // whose initialiser or sync.Once runs now
	unit    *unit // nil for a sync.Once
}

// A question is a variable, and whether it is in the launcher's package.
type question struct {
	g   *ssa.Global
	own bool
}

// A Value is a variable that nothing changes.
type Value struct {
	Object *eval.Object // it and all that it leads to stay as they are

	Objects []*eval.Object // those, starting with it

	// Proven says that no code can change it. Otherwise it rests on the check that Steady allows.
	Proven bool

	// Known has the objects to which the host's own values may point.
	Known map[*eval.Object]bool

	// Holders has, for each sentinel error among them, a variable that holds it: an exported one if there is any.
	Holders map[*eval.Object]*ssa.Global

	// Steady says that the host's copy keeps its bytes from the time at which a launcher notes them. In the launcher's own
	// package, such a value is right only if each launch checks that.
	Steady bool

	// Late says that the variable has this value only once some sync.Once has run, and may mean something else before.
	// Fills has the variables that a sync.Once within this one fills.
	Late  bool
	Fills []*ssa.Global

	Filled []*eval.Object // the memory that any sync.Once has written for it, and that the host may have yet to write

	Expects []*Expectation // see [World.Expecting]

	Used *eval.Record // the code and the variables that went into it
}

// A finding is what is known of one variable, taking for granted the others that it depends on.
type finding struct {
	refusal  *Refusal
	objects  []*eval.Object // of its own package
	needs    []*ssa.Global  // must not change either
	records  []*eval.Record
	escapes  bool
	steady   bool
	unproven bool
	late     bool // a sync.Once outside it fills it
	fills    bool // it holds one

	expectation func() *Expectation // that would answer the refusal, if any; nil unless that is only of a change
}

// New returns a world in which nothing has run.
func New(prog *ssa.Program, config Config) *World {
	w := &World{
		config: config, packages: map[*ssa.Package]*pkg{}, findings: map[question]*finding{}, values: map[question]*Value{},
		fired: map[eval.Word]*firing{}, owners: map[*eval.Object]*pkg{}, units: map[*eval.Record]*unit{},
	}
	w.machine = eval.New(prog, eval.Config{Admit: w.admit, Opaque: config.Opaque, LinkedTo: config.LinkedTo})
	return w
}

// Value returns a variable's value, or why it is not known. Own says that it is in the launcher's package.
func (w *World) Value(g *ssa.Global, own bool) (*Value, *Refusal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.value(question{g, own})
}

func (w *World) value(q question) (*Value, *Refusal) {
	if w.values[q] == nil {
		all, refusal := w.needs(q, func(*finding) bool { return false })
		if refusal != nil {
			return nil, refusal
		}
		w.values[q] = w.assemble(all)
	}
	return w.values[q], nil
}

// needs returns q and all that it depends on, or else the first refusal among them that is not excused.
func (w *World) needs(q question, excused func(*finding) bool) ([]question, *Refusal) {
	all := []question{q}
	for i := 0; i < len(all); i++ {
		f := w.find(all[i])
		if f.refusal != nil && !excused(f) {
			return nil, f.refusal
		}
		for _, g := range f.needs {
			if next := (question{g: g}); g != q.g && !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all, nil
}

// assemble returns the value of the first variable, which depends on the others.
func (w *World) assemble(all []question) *Value {
	q := all[0]
	f := w.find(q)
	v := &Value{Object: w.machine.Variable(q.g), Known: map[*eval.Object]bool{}, Steady: f.steady, Late: f.late && !w.standard(q.g.Pkg) && !w.frozen(q.g), Used: eval.NewRecord()}
	for _, q := range all {
		for _, o := range w.find(q).objects {
			if w.owners[o] = w.pkg(q.g.Pkg); !o.Sealed {
				o.Sealed = true
			}
			if w.filledLate(o) && !w.standard(q.g.Pkg) {
				v.Filled = append(v.Filled, o)
			}
		}
		if f.fills && w.find(q).late {
			v.Fills = append(v.Fills, q.g)
		}
		w.gather(q, v.Used, map[question]bool{})
	}
	v.Objects, v.Proven = reachable(v.Object, func(*eval.Object) bool { return true }), !f.unproven
	for _, o := range v.Objects {
		owner := w.owners[o]
		shared := owner == nil || owner.Package != q.g.Pkg || f.escapes || q.own || token.IsExported(q.g.Name()) || isSentinel(o)
		v.Known[o] = shared && (o.Kind == eval.Memory || o.Kind == eval.Map) && (owner == nil || !comparesForSpeed(owner.Pkg))
	}
	v.Holders = w.holders(v.Used)
	return v
}

func (w *World) holders(used *eval.Record) map[*eval.Object]*ssa.Global {
	holders := map[*eval.Object]*ssa.Global{}
	for _, g := range slices.SortedFunc(maps.Keys(used.Variables), byName) {
		if o := w.machine.Variable(g); o != nil && types.Identical(o.Type, errorType) {
			if held := o.Words[1].To; holders[held] == nil || !token.IsExported(holders[held].Name()) {
				holders[held] = g
			}
		}
	}
	return holders
}

func byName(a, b *ssa.Global) int { return strings.Compare(a.String(), b.String()) }

// gather adds what went into a variable.
func (w *World) gather(q question, into *eval.Record, seen map[question]bool) {
	f := w.findings[q]
	if f == nil || seen[q] {
		return
	}
	seen[q], into.Variables[q.g] = true, true
	for _, r := range f.records {
		maps.Copy(into.Functions, r.Functions)
		maps.Copy(into.Statements, r.Statements)
		for g := range r.Variables {
			if into.Variables[g] = true; g.Pkg != q.g.Pkg {
				w.gather(question{g: g}, into, seen)
			}
		}
	}
}

// comparesForSpeed reports whether a package compares the addresses of its own tables only to take a short cut. Package
// time also does so to load the local zone, which a launch sees to.
func comparesForSpeed(p *types.Package) bool {
	return slices.Contains([]string{"time", "hash/crc32", "hash/crc64"}, p.Path())
}

func (w *World) standard(p *ssa.Package) bool { return w.config.Module(p.Pkg) == "" }

func (w *World) frozen(g *ssa.Global) bool {
	v, _ := g.Object().(*types.Var)
	return slices.Contains(w.config.Frozen, v) || w.isFeature(g)
}

// admit lets the running code use a variable. One of another package must never change, since any third package may
// have been initialised in between.
func (w *World) admit(g *ssa.Global) error {
	var refusal *Refusal
	switch p := w.running; {
	case g.Pkg != p.Package && w.isFeature(g) && !p.onlyTests(g) && !slices.Contains(w.config.Frozen, g.Object().(*types.Var)):
		refusal = changing(g, "{it} depends on the host")
	case g.Pkg != p.Package:
		_, refusal = w.value(question{g: g})
	case w.unit == nil:
		_, refusal = p.prepare(g)
	default:
		refusal = p.ready(g, w.unit)
	}
	if refusal != nil {
		return refusal
	}
	return nil
}

// run makes one run of the machine for a package.
func (w *World) run(p *pkg, u *unit, f func() *eval.Failure) *eval.Failure {
	running, outer := w.running, w.unit
	defer func() { w.running, w.unit, p.heap = running, outer, nil }()
	w.running, w.unit = p, u
	return f()
}

func (w *World) find(q question) *finding {
	if w.findings[q] == nil {
		f := new(finding)
		if o := w.machine.Variable(q.g); o == nil {
			f.refusal = unknowable(q.g, "{it} is too large")
		} else if front.DescribesProcessor(q.g.Pkg.Pkg) {
			f.objects = []*eval.Object{o}
		} else {
			f.refusal = w.pkg(q.g.Pkg).examine(q, f)
		}
		if f.refusal != nil && f.refusal.MayChange && f.refusal.Variable == q.g && f.objects != nil {
			f.refusal.Literals = slices.DeleteFunc(reachable(f.objects[0], func(*eval.Object) bool { return true }), func(o *eval.Object) bool {
				return o.Kind != eval.Memo && (o.Kind != eval.Closure || o.Size == 0 && o.Func.Parent() == nil)
			})
		}
		w.findings[q] = f
	}
	return w.findings[q]
}
