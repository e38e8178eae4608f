package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A package-level variable is read at the launch if a launcher can name it. Any other is built in, if package startup
// knows its value. So is one whose functions, interfaces or sync.Once the kernel turns out to need. For the rest, see
// linked.go and expected.go.

// constants is the package-level variables whose values are built into the kernel.
type constants struct {
	objects map[*ssa.Global]*ir.Object
	places  map[*eval.Object]place
	assumed []*types.Var

	expects    []*startup.Expectation
	changeable map[*ir.Object]bool      // their memory
	settings   map[string][]settingTest // by the name of their function
	detours    []*ir.Pos

	unknown   map[*ssa.Global]*ir.Object // stands for the variable, or for its functions and interfaces
	causes    map[*ssa.Global]string     // why it is not built in, and the way out
	launched  []*ssa.Global
	linkedIn  map[string]map[*ssa.Global]bool // by the name of a function that mentions them
	filled    map[string][]*eval.Object       // what is built in as a sync.Once leaves it, by module
	wants     map[ir.Reason][]*ssa.Global     // the refusals that building these in may mend
	again     bool                            // the hints have grown
	originals map[*ir.Object]original
}

func newConstants() constants {
	return constants{
		objects:    map[*ssa.Global]*ir.Object{},
		places:     map[*eval.Object]place{},
		unknown:    map[*ssa.Global]*ir.Object{},
		causes:     map[*ssa.Global]string{},
		filled:     map[string][]*eval.Object{},
		linkedIn:   map[string]map[*ssa.Global]bool{},
		changeable: map[*ir.Object]bool{},
		settings:   map[string][]settingTest{},
		wants:      map[ir.Reason][]*ssa.Global{},
		originals:  map[*ir.Object]original{},
	}
}

// nameable reports whether generated code can name v.
func (l *Lowering) nameable(v *types.Var) bool {
	here, path := l.config.Package, "/"+v.Pkg().Path()+"/"
	if v.Pkg() == here {
		return true
	}
	if i := strings.LastIndex(path, "/internal/"); i >= 0 && (i == 0 || !strings.HasPrefix("/"+here.Path()+"/", path[:i+1])) {
		return false
	}
	return v.Exported() && !strings.HasPrefix(path, "/vendor/") && !strings.HasSuffix(path, "/standin/")
}

// holdsCode reports whether an interface or a function lies in a t, or behind it.
func holdsCode(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Interface, *types.Signature:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return holdsCode(f.Type(), seen) })
	case *types.Map:
		return holdsCode(u.Key(), seen) || holdsCode(u.Elem(), seen)
	case *types.Pointer, *types.Slice, *types.Array:
		return holdsCode(element(u), seen)
	}
	return false
}

// named returns g's variable, if generated code can name it.
func (l *Lowering) named(g *ssa.Global) *types.Var {
	if v, ok := g.Object().(*types.Var); ok && l.nameable(v) {
		return v
	}
	return nil
}

func (l *Lowering) standard(g *ssa.Global) bool { return l.config.Module(g.Pkg.Pkg) == "" }

// global returns the object of a package-level variable.
func (l *Lowering) global(g *ssa.Global) *ir.Object {
	c, v, hints := &l.constants, l.named(g), l.config.Hints
	if v == nil {
		return l.unnamedVariable(g)
	}
	var code *ir.Object
	feature := source.DescribesProcessor(v.Pkg()) || l.frame.fn != nil && l.config.Startup.Featureless(g, declaring(l.frame.fn))
	builtIn := hints.needed[g] || hints.filled[g] || hints.expected[g] || slices.Contains(l.config.Frozen, v) || feature && !l.frame.own
	if !builtIn && holdsCode(v.Type(), map[types.Type]bool{}) && !hints.atLaunch[g] {
		if value := l.startValue(g); value != nil && !l.betterAtLaunch(g, value) {
			if builtIn = l.standard(g) || isCode(v.Type()); !builtIn {
				code = l.unneededCode(g) // its other fields serve as they are at the launch
			}
		} else if value == nil && !l.offerLiterals(g) {
			code = l.unknownVariable(g)
		}
	}
	if builtIn && !hints.atLaunch[g] {
		if o := l.initialValue(g); o != nil {
			return o
		}
	}
	if !slices.Contains(c.launched, g) {
		c.launched = append(c.launched, g)
	}
	return l.launchVariable(v, code)
}

func isCode(t types.Type) bool {
	_, function := t.Underlying().(*types.Signature)
	return function || types.IsInterface(t)
}

// startValue returns the value that a variable keeps, or nil after noting the cause.
func (l *Lowering) startValue(g *ssa.Global) *startup.Value {
	value, refusal := l.config.Startup.Value(g, g.Pkg.Pkg == l.config.Package)
	if refusal != nil && l.config.Hints.expected[g] {
		value, refusal = l.config.Startup.Expecting(g), nil
	}
	switch c := &l.constants; {
	case c.causes[g] != "":
	case refusal != nil:
		c.causes[g] = l.cause(g, refusal)
	case value.Late && !l.config.Hints.filled[g]:
		c.causes[g] = "a sync.Once fills it, and the kernel does not call that; call the function that does, or if the host always has, " + freeze(g)
	default:
		return value
	}
	return nil
}

// initialValue returns a variable as a constant, or nil after noting the cause.
func (l *Lowering) initialValue(g *ssa.Global) *ir.Object {
	c := &l.constants
	if o := c.objects[g]; o != nil {
		return o
	}
	value := l.startValue(g)
	if value == nil {
		return nil
	}
	o := l.buildIn(g, value)
	if o == nil {
		c.causes[g] = fmt.Sprintf("it has more than %d MiB; %s", MaxTable>>20, l.otherWay(g))
		return nil
	}
	c.objects[g] = o
	module := l.config.Module(g.Pkg.Pkg)
	c.filled[module] = append(c.filled[module], value.Filled...)
	l.use(value.Used)
	l.noteExpected(value)
	for _, filled := range value.Fills {
		c.again = c.again || !l.config.Hints.filled[filled] && (c.causes[filled] != "" || slices.Contains(c.launched, filled))
		l.config.Hints.filled[filled] = true
	}
	if v := l.named(g); v != nil && value.Steady && holdsCode(v.Type(), map[types.Type]bool{}) {
		c.assumed = append(c.assumed, v)
	}
	return o
}

// use notes that the kernel is stale if any of this code changes.
func (l *Lowering) use(used *eval.Record) {
	maps.Copy(l.reached.Functions, used.Functions)
	maps.Copy(l.reached.Constants, used.Variables)
	maps.Copy(l.reached.Statements, used.Statements)
	for g := range used.Variables {
		l.packages[g.Pkg.Pkg] = true
	}
	for fn := range used.Functions {
		if pkg := declaring(fn); pkg != nil {
			l.packages[pkg.Pkg] = true
		}
	}
}

// registrant returns a package that changes g while the program starts, or nil. With one, frozen= would be untrue.
func (l *Lowering) registrant(g *ssa.Global, r *startup.Refusal) *types.Package {
	if r.Variable != g || r.Writer == nil {
		return nil
	}
	if all := l.config.Registrants(r.Writer, l.config.Package); all != nil {
		return all[0]
	}
	return nil
}

func withPath(g *ssa.Global) string { return g.Pkg.Pkg.Path() + "." + g.Name() }

func freeze(g *ssa.Global) string { return "add frozen=" + withPath(g) + " to the directive" }

// cause says why g's value is not known, and gives the way out.
func (l *Lowering) cause(g *ssa.Global, refusal *startup.Refusal) string {
	if p := l.registrant(g, refusal); p != nil {
		return fmt.Sprintf("package %s changes it at the start, through %s; %s", p.Path(), refusal.Writer.Name(), l.otherWay(g))
	}
	if refusal.MayChange {
		return refusal.Since(g) + "; if your program never does that, " + freeze(refusal.Variable) + ", or else " + l.otherWay(g)
	}
	return refusal.Since(g) + "; " + l.otherWay(g)
}

// otherWay says how to do without a variable's initial value.
func (l *Lowering) otherWay(g *ssa.Global) string {
	switch {
	case l.named(g) != nil:
		return "pass what the kernel needs as an argument"
	case l.config.Module(g.Pkg.Pkg) == l.config.Module(l.config.Package) && !token.IsExported(g.Name()):
		return "export it, or pass its value in"
	}
	return "make this call on the host and pass the result in" + OrReplace
}

// OrReplace ends a reason whose way out a message can make more exact, by naming a function.
const OrReplace = ", or use //gokernel:replace"

// unneededCode returns what stands for a variable's functions and interfaces, until the kernel proves to need them.
func (l *Lowering) unneededCode(g *ssa.Global) *ir.Object {
	c := &l.constants
	if c.unknown[g] == nil {
		reason := ir.Reason{Why: "the functions and interfaces in " + startup.Name(g) + " must be built in", Does: "uses " + g.Name()}
		c.unknown[g] = l.NewObject(ir.Object{Space: ir.Opaque, Name: g.Name(), ReadOnly: reason})
		c.wants[reason] = append(c.wants[reason], g)
	}
	return c.unknown[g]
}

// unknownVariable returns what stands for a variable whose value is not known, or for its functions and interfaces.
func (l *Lowering) unknownVariable(g *ssa.Global) *ir.Object {
	c := &l.constants
	if c.unknown[g] != nil {
		return c.unknown[g]
	}
	o := l.NewObject(ir.Object{Space: ir.Opaque, Name: g.Name(), ReadOnly: ir.Reason{
		Why: fmt.Sprintf("the value of %s is not known when the kernel is generated, since %s", startup.Name(g), c.causes[g]), Does: "uses " + g.Name(),
	}})
	c.unknown[g] = o
	// The standard library compares its own variables' addresses only for a short cut, and in time.Local's case to
	// load the zone, which package args does.
	if !l.standard(g) && l.named(g) == nil {
		l.standsFor(o, original{typ: element(g.Type()), name: startup.Name(g)})
	}
	return o
}

// Need adds to the hints the variables that these refusals are about, and reports whether the hints have grown. The
// kernel is then worth lowering again.
//
// A variable that may change serves better as it is at the launch. Only if the kernel needs its code is it built in
// all the same, with the launch's check to stand in for a proof.
func (l *Lowering) Need(refusals []ir.Refusal) bool {
	c := &l.constants
	for _, r := range refusals {
		for _, g := range c.wants[r.Reason] {
			if !l.config.Hints.needed[g] {
				l.config.Hints.needed[g], c.again = true, true
			}
		}
	}
	return l.unlink() || c.again || l.bringVariables(refusals) || l.dropLinks(refusals)
}
