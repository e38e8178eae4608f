package startup

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	front "github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A watch follows the pointers to one variable's memory through code, to see whether anything writes there.
//
// It starts at the variables and the closures that lead to that memory. It follows a pointer into a callee, and back to
// that call alone. One that is stored in a local variable is followed from there, and one that is stored in an unexported
// field from everywhere that the field is selected. Any other has escaped, and counts as written if its type allows it.
type watch struct {
	sighting
	pkg    *pkg
	heap   *heap
	counts func(ssa.Instruction) bool // whether code of the package can run at the time in question
	paths  paths

	deep bool // what is loaded through a pointer with the nil path may be watched too
	lost bool // a pointer that only leads to the memory has got the nil path, so the watch must be deep

	// An escape is no write in the standard library, whose tables are known to stay as they are. Nor is it where a
	// launch will see the change.
	trusted, checked bool

	outer map[*ssa.Function][]ssa.CallInstruction // the calls from other packages that are known, by callee

	origin  *ssa.Function
	seen    map[any]bool
	entries map[fact]*entry
}

// A sighting is what a watch has found.
type sighting struct {
	objects []*eval.Object
	writer  *ssa.Function   // the first that has a pointer which may be written through
	certain bool            // the write was seen, and not only an escape
	writers []*ssa.Function // all such, with repeats
	alias   *ssa.Global     // another exported variable that leads to the memory
	escapes bool            // the host's values may point there
	onces   []once          // in the memory
}

// A fact says that a value holds watched pointers.
type fact struct {
	v     ssa.Value
	path  *path
	entry *entry // the parameter through which they came, or nil
	since moment // if they were put in the memory that v points to
}

// An entry is a parameter that is given watched pointers.
type entry struct {
	calls    []caller
	results  []*path
	fillings []filling
}

type caller struct {
	call  ssa.CallInstruction
	entry *entry
}

func (p *pkg) watch(g *ssa.Global, counts func(ssa.Instruction) bool, checked bool) sighting {
	w := p.runWatch(g, counts, checked, false)
	if w.lost && !w.deep {
		w = p.runWatch(g, counts, checked, true)
	}
	return w.sighting
}

func (p *pkg) newWatch(counts func(ssa.Instruction) bool, checked bool) *watch {
	return &watch{
		pkg: p, heap: p.survey(), counts: counts, paths: paths{}, trusted: checked || p.world.standard(p.Package), checked: checked,
		seen: map[any]bool{}, entries: map[fact]*entry{},
	}
}

func (p *pkg) runWatch(g *ssa.Global, counts func(ssa.Instruction) bool, checked, deep bool) *watch {
	w := p.newWatch(counts, checked)
	w.objects = reachable(p.world.machine.Variable(g), p.owns)
	distance := w.heap.distances(w.objects)
	w.deep = deep || slices.ContainsFunc(w.objects[1:], writable) || !w.heap.exact(distance)
	for _, v := range p.variables {
		if d, ok := distance[p.world.machine.Variable(v)]; ok {
			w.variable(v, w.paths.through(d), v != g && !p.world.frozen(v))
		}
	}
	for _, c := range w.heap.closures {
		for i, word := range c.Words {
			// Only a method value captures anything larger than a pointer, and it captures nothing else.
			if d, ok := distance[word.To]; ok && (w.runs(c.Func) || slices.ContainsFunc(c.Func.AnonFuncs, w.runs)) {
				w.origin = c.Func
				w.add(fact{v: c.Func.FreeVars[min(i, len(c.Func.FreeVars)-1)], path: w.paths.through(d)})
			}
		}
	}
	return w
}

// runs reports whether a function can run at the time in question.
func (w *watch) runs(fn *ssa.Function) bool {
	fn = source(fn)
	return fn.Pkg != w.pkg.Package || len(fn.Blocks) == 0 || w.counts(fn.Blocks[0].Instrs[0])
}

func (w *watch) first(key any) bool {
	seen := w.seen[key]
	w.seen[key] = true
	return !seen
}

func (w *watch) writes(certain bool) {
	if w.writers = append(w.writers, w.origin); w.writer == nil {
		w.writer, w.certain = w.origin, certain
	}
}

// from follows pointers that some code takes from memory, whoever has called it.
func (w *watch) from(instr ssa.Instruction, follow func()) {
	fn := source(outermost(instr.Parent()))
	importer := fn.Pkg != nil && slices.Contains(fn.Pkg.Pkg.Imports(), w.pkg.Pkg) // its initialiser runs later
	if fn.Pkg == w.pkg.Package && !w.counts(instr) || fn.Pkg != w.pkg.Package && front.IsInit(fn) && !importer {
		return
	}
	origin := w.origin
	if origin == nil || importer || source(instr.Parent()).Pkg == w.pkg.Package {
		w.origin = instr.Parent()
	}
	follow()
	w.origin = origin
}

// variable follows the uses of a package-level variable, and with outside those of other packages too.
func (w *watch) variable(g *ssa.Global, p *path, outside bool) {
	if !w.first(fact{v: g, path: p}) {
		return
	}
	if outside && token.IsExported(g.Name()) {
		w.escapes = true
	}
	if owner := w.pkg.world.pkg(g.Pkg); outside && owner.exposed(g) {
		writer, origin := w.writer, w.origin
		w.writer, w.origin = nil, g.Pkg.Func("init")
		if w.publish(g.Type(), p); w.writer != nil && w.alias == nil {
			w.alias = g
		}
		w.writer, w.origin = writer, origin
	}
	for _, use := range w.pkg.world.pkg(g.Pkg).usesOf(g) {
		w.from(use, func() { w.use(use, fact{v: g, path: p}) })
	}
}

func (w *watch) add(f fact) {
	if _, iterator := f.v.(*ssa.Range); iterator || refers(f.v.Type()) {
		w.spread(f)
	}
}

func (w *watch) spread(f fact) {
	if f.path.length() > maxPath {
		w.escape(f.v.Type(), f.path)
	} else if w.first(f) && (f.path != nil || !isFresh(f.v)) {
		for _, use := range *f.v.Referrers() {
			if !f.since.excludes(use) {
				w.use(use, f)
			}
		}
	}
}

func (w *watch) use(use ssa.Instruction, f fact) {
	result, _ := use.(ssa.Value)
	gives := func(p *path, watched bool) {
		if watched {
			w.add(fact{result, p, f.entry, f.since})
		}
	}
	switch use := use.(type) {
	case *ssa.Store:
		if use.Addr == f.v && f.path == nil {
			w.writes(true)
		}
		if use.Val == f.v {
			w.store(use.Addr, f.path, f.entry, moment{use, -1})
		}
	case *ssa.MapUpdate:
		if use.Map == f.v && f.path == nil {
			w.writes(true)
		}
		if use.Key == f.v || use.Value == f.v {
			w.store(use.Map, f.path, f.entry, moment{use, -1})
		}
	case *ssa.UnOp, *ssa.Next:
		gives(f.path.loaded(), f.path != nil || w.deep)
	case *ssa.Lookup:
		gives(f.path.loaded(), use.X == f.v && (f.path != nil || w.deep))
	case *ssa.FieldAddr:
		if p, watched := f.path.loaded().part(inField, use.Field); f.path != nil {
			gives(w.paths.behind(p), watched && refers(layout.Element(use.Type())))
		} else {
			gives(nil, true)
		}
	case *ssa.Field:
		gives(f.path.part(inField, use.Field))
	case *ssa.Extract:
		gives(f.path.part(inPart, use.Index))
	case *ssa.Phi, *ssa.Index, *ssa.IndexAddr, *ssa.Slice, *ssa.Range, *ssa.ChangeType, *ssa.SliceToArrayPointer:
		gives(f.path, true)
	case *ssa.ChangeInterface:
		if from := use.X.Type(); types.AssignableTo(from, errorType) && !types.AssignableTo(use.Type(), errorType) {
			w.eachHeld(from, f.path, func(t types.Type, p *path) {
				gives(w.paths.of(path{step: inBox, held: t, rest: p, wasError: true}), true)
			})
		} else {
			gives(f.path, true)
		}
	case *ssa.Convert, *ssa.MultiConvert, *ssa.BinOp:
		// After unsafe.Pointer a path means nothing. A uintptr is followed only within the expression that makes it.
		if types.Identical(result.Type().Underlying(), types.Typ[types.Uintptr]) {
			w.lost = w.lost || f.path != nil
			w.spread(fact{v: result, entry: f.entry})
		} else {
			w.lost = w.lost || f.path != nil && refers(result.Type())
			gives(nil, true)
		}
	case *ssa.MakeInterface:
		if types.IsInterface(use.X.Type()) { // a type parameter
			w.escape(use.X.Type(), f.path)
		} else {
			gives(w.paths.of(path{step: inBox, held: use.X.Type(), rest: f.path}), true)
		}
	case *ssa.TypeAssert:
		if _, parameter := types.Unalias(use.AssertedType).(*types.TypeParam); !f.path.starts(inBox) || types.IsInterface(use.AssertedType) && !parameter {
			gives(f.path, true)
		} else {
			gives(f.path.rest, types.Identical(f.path.held, use.AssertedType) || generic(use.Parent()))
		}
	case *ssa.MakeClosure:
		w.capture(use, f)
	case *ssa.Return:
		w.leave(use, f)
	case ssa.CallInstruction:
		w.call(use, f)
	case *ssa.DebugRef:
	case *ssa.Panic:
		w.publish(f.v.Type(), f.path)
	default: // a channel
		w.escape(f.v.Type(), f.path)
	}
}

func generic(fn *ssa.Function) bool { return outermost(fn).TypeParams().Len() > 0 }

func (w *watch) capture(made *ssa.MakeClosure, f fact) {
	if uses := *made.Referrers(); len(uses) == 1 {
		if o, ok := w.pkg.innerOnce(uses[0]); ok && (f.v == o.x && f.path == nil || f.v != o.x && f.path == w.paths.behind(nil)) {
			return // it has run already, for each x that is watched
		}
		if _, ok := w.pkg.capturedOnces(uses[0]); ok && !w.runs(made.Fn.(*ssa.Function)) {
			return
		}
	}
	for i, bound := range made.Bindings {
		if bound == f.v {
			w.add(fact{v: made.Fn.(*ssa.Function).FreeVars[i], path: f.path})
		}
	}
}

// leave follows a result to the function's callers.
func (w *watch) leave(r *ssa.Return, f fact) {
	for i, v := range r.Results {
		p := f.path
		if len(r.Results) > 1 {
			p = w.paths.of(path{step: inPart, index: i, rest: p})
		}
		switch e := f.entry; {
		case v != f.v:
		case e == nil:
			for _, call := range w.outer[source(r.Parent())] {
				w.from(call, func() { w.result(caller{call: call}, p) })
			}
			if !w.eachCall(r.Parent(), func(call ssa.CallInstruction) { w.result(caller{call: call}, p) }) {
				w.publish(v.Type(), f.path)
			}
		case !slices.Contains(e.results, p):
			e.results = append(e.results, p)
			for _, c := range e.calls {
				w.result(c, p)
			}
		}
	}
}

func (w *watch) result(c caller, p *path) {
	if v := c.call.Value(); v != nil {
		w.add(fact{v: v, path: p, entry: c.entry})
	}
}

// eachCall visits the calls of fn that can run, and reports whether those are all.
func (w *watch) eachCall(fn *ssa.Function, visit func(ssa.CallInstruction)) bool {
	if fn = source(fn); fn.Pkg == nil {
		return false
	}
	if calls, all := w.pkg.callsOfClosures(fn); all {
		for _, call := range calls {
			w.from(call, func() { visit(call) })
		}
		return true
	}
	isFunction := func(v ssa.Value) bool {
		if made, ok := v.(*ssa.MakeClosure); ok {
			v = made.Fn
		}
		f, ok := v.(*ssa.Function)
		return ok && source(f) == fn
	}
	owner := w.pkg.world.pkg(fn.Pkg)
	mentions := owner.mentionsOf(fn)
	all := len(mentions) > 0 && !owner.linked[fn] && (fn.Parent() != nil || !token.IsExported(fn.Name()))
	for i := 0; i < len(mentions); i++ {
		switch use := mentions[i].(type) {
		case *ssa.MakeClosure:
			mentions = slices.Concat(mentions, *use.Referrers())
		case ssa.CallInstruction:
			if c := use.Common(); slices.ContainsFunc(c.Args, isFunction) || !c.IsInvoke() && !isFunction(c.Value) {
				all = false
			} else if !c.IsInvoke() || len(c.Args) == len(fn.Params)-1 {
				w.from(use, func() { visit(use) })
			}
		default:
			all = false
		}
	}
	return all
}
