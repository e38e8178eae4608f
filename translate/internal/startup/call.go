package startup

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

func (w *watch) call(call ssa.CallInstruction, f fact) {
	c := call.Common()
	if b, ok := c.Value.(*ssa.Builtin); ok {
		w.builtin(call, b.Name(), f)
		return
	}
	if c.Value == f.v && c.IsInvoke() {
		w.eachHeld(f.v.Type(), f.path, func(t types.Type, p *path) { w.method(call, t, c.Method, p, f.entry) })
	} else if c.Value == f.v && call.Value() != nil && len(c.Args) == 0 && w.hasMemo() {
		w.add(fact{v: call.Value(), path: f.path, entry: f.entry})
	}
	if f.path.starts(inBox) && f.path.wasError && decodes(c) {
		f.path = w.paths.of(path{step: inBox, held: f.path.held, rest: f.path.rest})
	}
	for i, a := range c.Args {
		switch {
		case a != f.v, f.since.is(call, i):
		case c.StaticCallee() != nil:
			w.pass(call, c.StaticCallee(), i, f)
		case c.IsInvoke() && !c.Method.Exported():
			for _, fn := range w.pkg.world.pkg(w.pkg.Prog.Package(c.Method.Pkg())).methods[c.Method.Name()] {
				if fn.Signature.Params().Len() == len(c.Args) {
					w.pass(call, fn, i+1, f)
				}
			}
		case !c.IsInvoke() || !isWrite(c.Method):
			w.escape(a.Type(), f.path)
		}
	}
}

// decoders are the usual names of functions and methods that write to what an any points to.
var decoders = regexp.MustCompile(`^(As$|Unmarshal|Decode)`)

func decodes(c *ssa.CallCommon) bool {
	return c.IsInvoke() && decoders.MatchString(c.Method.Name()) || c.StaticCallee() != nil && decoders.MatchString(c.StaticCallee().Name())
}

func (w *watch) hasMemo() bool {
	return len(w.heap.memos) > 0 || slices.ContainsFunc(w.objects, func(o *eval.Object) bool { return o.Kind == eval.Memo })
}

// isWrite reports whether m is io.Writer's, which must neither change its bytes nor keep them.
func isWrite(m *types.Func) bool {
	sig := m.Signature()
	return m.Name() == "Write" && sig.Params().Len() == 1 && sig.Results().Len() == 2 &&
		types.Identical(sig.Params().At(0).Type(), types.NewSlice(types.Typ[types.Byte]))
}

// eachHeld visits the types that a watched interface may hold, each with the path in that value.
func (w *watch) eachHeld(t types.Type, p *path, visit func(types.Type, *path)) {
	if _, parameter := types.Unalias(t).(*types.TypeParam); parameter {
		w.escape(t, p)
	} else if p.starts(inBox) {
		visit(p.held, p.rest)
	} else if iface, ok := t.Underlying().(*types.Interface); ok {
		for _, held := range w.heap.types {
			if types.Implements(held, iface) {
				visit(held, p)
			}
		}
	}
}

// method follows a receiver of type t into one of its methods. The call may be nil.
func (w *watch) method(call ssa.CallInstruction, t types.Type, m *types.Func, p *path, e *entry) {
	selection := w.pkg.Prog.MethodSets.MethodSet(t).Lookup(m.Pkg(), m.Name())
	if selection == nil || !refers(t) {
		return
	}
	if fn := w.pkg.Prog.MethodValue(selection); fn == nil { // t is generic
		w.escape(t, p)
	} else if call != nil {
		w.pass(call, fn, 0, fact{path: p, entry: e})
	} else if eval.Build(fn); len(fn.Params) > 0 {
		w.add(fact{v: fn.Params[0], path: p})
	} else {
		w.writes(false)
	}
}

// readers are the functions without a body, or with one that uses reflection, which only read their operands.
var readers = regexp.MustCompile(`^(sync\.RWMutex\.(RLock|TryRLock|RUnlock)|sync/atomic\.Load[IU]\w+|runtime\.KeepAlive|reflect\.(TypeOf|DeepEqual)|errors\.Is)$`)

// printers read their operands, and call a few methods of them.
var printers = regexp.MustCompile(`^(fmt\.(([FS]?[Pp]rint|Append)(f|ln)?|Errorf)|log\.(Logger\.)?(Print|Fatal|Panic)(f|ln)?)$`)

// pass follows a fact into parameter i of fn.
func (w *watch) pass(call ssa.CallInstruction, fn *ssa.Function, i int, f fact) {
	name := eval.FullName(fn)
	eval.Build(fn)
	if by := eval.StandIn(fn); by != nil && len(fn.Blocks) == 0 && !strings.HasPrefix(name, "sync") {
		fn = by
		eval.Build(fn)
	} else if target := eval.Linked(fn, w.pkg.world.config.LinkedTo); target != nil {
		fn = target
	}
	switch {
	case readers.MatchString(name):
	case printers.MatchString(name) && i == len(call.Common().Args)-1:
		w.eachHeld(types.NewInterfaceType(nil, nil).Complete(), f.path.loaded(), w.print)
	case name == "errors.As" && i == 0:
		w.escape(errorType, f.path)
	case name == onceDo && i == 0:
		w.do(call, f)
	case name == "sync/atomic.LoadPointer", name == "sync/atomic.Value.Load":
		if w.lost = w.lost || f.path != nil; call.Value() != nil && (f.path != nil || w.deep) {
			w.add(fact{v: call.Value(), entry: f.entry})
		}
	case strings.HasPrefix(name, "sync.Pool.") && i == 0, name == onceDo:
	case len(fn.Blocks) == 0:
		w.outside(fn, i, f)
	default:
		w.enter(call, fn.Params[i], f)
	}
}

func (w *watch) print(t types.Type, p *path) {
	for _, name := range []string{"Format", "GoString", "Error", "String"} {
		w.method(nil, t, types.NewFunc(0, nil, name, nil), p, nil)
	}
}

func (w *watch) do(call ssa.CallInstruction, f fact) {
	if f.path != nil {
		return
	}
	if o, ok := w.pkg.globalOnce(call); ok {
		if slices.Contains(w.objects, o.at.To) {
			w.onces = append(w.onces, o)
		}
	} else if o, ok := w.pkg.innerOnce(call); ok {
		w.onces = append(w.onces, w.pkg.instances(o, w.objects)...)
	} else if onces, ok := w.pkg.capturedOnces(call); ok {
		w.onces = append(w.onces, slices.DeleteFunc(onces, func(o once) bool { return !slices.Contains(w.objects, o.at.To) })...)
	} else {
		w.writes(true)
	}
}

// outside passes a fact to a function that has no body. One that the loader left out is Go like any other package's, but
// for those of sync. One in assembly can do anything.
func (w *watch) outside(fn *ssa.Function, i int, f fact) {
	t := fn.Signature.Params()
	if recv := fn.Signature.Recv(); recv != nil {
		t = types.NewTuple(append([]*types.Var{recv}, slices.Collect(t.Variables())...)...)
	}
	declared, _ := fn.Object().(*types.Func)
	switch {
	case declared != nil && declared.Pkg() != nil && declared.Pkg().Path() == "log/slog":
		w.publish(t.At(i).Type(), f.path)
	case declared != nil && w.pkg.world.config.Opaque(declared.Origin()) != "" && !strings.HasPrefix(declared.Pkg().Path(), "sync"), f.path != nil:
		w.escape(t.At(i).Type(), f.path)
	case !w.checked:
		w.writes(true)
	}
}

func (w *watch) enter(call ssa.CallInstruction, param *ssa.Parameter, f fact) {
	key := fact{v: param, path: f.path}
	e := w.entries[key]
	if e == nil {
		e = new(entry)
		w.entries[key] = e
	}
	if c := (caller{call, f.entry}); !slices.Contains(e.calls, c) {
		e.calls = append(e.calls, c)
		for _, p := range e.results {
			w.result(c, p)
		}
		for _, filled := range e.fillings {
			w.fill(c, filled, param.Parent())
		}
	}
	w.add(fact{v: param, path: f.path, entry: e})
}

func (w *watch) builtin(call ssa.CallInstruction, name string, f fact) {
	args := call.Common().Args
	gives := func(p *path) {
		if call.Value() != nil {
			w.add(fact{v: call.Value(), path: p, entry: f.entry})
		}
	}
	switch name {
	case "len", "cap", "print", "println", "String":
	case "delete", "clear", "close":
		if args[0] == f.v && f.path == nil {
			w.writes(true)
		}
	case "copy", "append":
		if args[0] == f.v && f.path == nil && (name == "copy" || !w.full(f.v)) {
			w.writes(true)
		}
		if args[0] == f.v && (f.path != nil || !w.full(f.v) || !grows(args[1])) {
			gives(f.path)
		}
		if (args[1] == f.v || name == "append") && refers(layout.Element(f.v.Type())) && (f.path != nil || w.deep) {
			if gives(w.paths.behind(f.path.loaded())); args[1] == f.v && !isNil(args[0]) {
				w.store(args[0], f.path.loaded(), f.entry, moment{})
			}
		}
	case "ssa:wrapnilchk", "Add", "Slice", "SliceData":
		gives(f.path)
	default:
		w.escape(f.v.Type(), f.path)
	}
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// grows reports whether v lists the elements of an append one by one, and so has some.
func grows(v ssa.Value) bool {
	if s, ok := v.(*ssa.Slice); ok {
		a, ok := s.X.(*ssa.Alloc)
		return ok && a.Comment == "varargs"
	}
	return false
}

// full reports whether v is a slice, if it is watched, with no room to append in place.
func (w *watch) full(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.UnOp:
		if g, ok := v.X.(*ssa.Global); ok && slices.Contains(w.objects, w.pkg.world.machine.Variable(g)) {
			header := w.pkg.world.machine.Variable(g).Words
			return header[1] == header[2]
		}
	case *ssa.Call:
		b, ok := v.Call.Value.(*ssa.Builtin)
		return ok && b.Name() == "append" && w.full(v.Call.Args[0])
	}
	return false
}
