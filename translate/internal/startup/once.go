package startup

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// What a sync.Once runs gives the same result whenever it runs, if all that it reads stays as it is. So it runs here,
// and a kernel finds it done.

// A once is a call of Do on a known sync.Once with a known function, or else a function from sync.OnceFunc or its kin.
type once struct {
	at       eval.Word
	fn       *ssa.Function
	bindings []eval.Binding

	memo *eval.Object
}

func (o once) place() eval.Word {
	if o.memo != nil {
		return eval.Word{To: o.memo}
	}
	return o.at
}

// A firing is the run of a once.
type firing struct {
	fn      *ssa.Function
	record  *eval.Record
	failure *eval.Failure
}

// filledLate reports whether a firing was the last to write o.
func (w *World) filledLate(o *eval.Object) bool { return o.Written != nil && w.units[o.Written] == nil }

const onceDo = "sync.Once.Do"

// fieldPath returns the pointer in whose memory an address lies, and its offset there.
func (p *pkg) fieldPath(address ssa.Value) (base ssa.Value, offset uint64) {
	f, ok := address.(*ssa.FieldAddr)
	if !ok || outermost(f.Parent()).TypeParams().Len() > len(outermost(f.Parent()).TypeArgs()) {
		return address, 0
	}
	base, offset = p.fieldPath(f.X)
	return base, offset + uint64(p.world.machine.Layout(layout.Element(f.X.Type())).Fields[f.Field])
}

// globalOnce recognises once.Do(f), for a package-level once and an f that captures nothing.
func (p *pkg) globalOnce(instr ssa.Instruction) (once, bool) {
	if call, ok := instr.(*ssa.Call); ok && callee(call) == onceDo {
		base, offset := p.fieldPath(call.Call.Args[0])
		g, _ := base.(*ssa.Global)
		if fn, ok := call.Call.Args[1].(*ssa.Function); ok && g != nil && g.Pkg == p.Package && p.world.machine.Variable(g) != nil {
			return once{at: eval.Word{N: offset, To: p.world.machine.Variable(g)}, fn: fn}, true
		}
	}
	return once{}, false
}

// An innerOnce is x.once.Do(f), where f captures nothing but x.
type innerOnce struct {
	x      ssa.Value
	offset uint64
	made   *ssa.MakeClosure
}

func (p *pkg) innerOnce(instr ssa.Instruction) (o innerOnce, ok bool) {
	call, ok := instr.(*ssa.Call)
	if !ok || callee(call) != onceDo {
		return o, false
	}
	o.x, o.offset = p.fieldPath(call.Call.Args[0])
	o.made, _ = call.Call.Args[1].(*ssa.MakeClosure)
	return o, o.x != call.Call.Args[0] && o.made != nil && len(*o.made.Referrers()) == 1 &&
		!slices.ContainsFunc(o.made.Bindings, func(b ssa.Value) bool { return b != o.x && !holdsOnly(b, o.x) })
}

// holdsOnly reports whether x is loaded from a variable that nothing but a parameter is stored in.
func holdsOnly(variable, x ssa.Value) bool {
	load, ok := x.(*ssa.UnOp)
	if _, local := variable.(*ssa.Alloc); !ok || !local || load.Op != token.MUL || load.X != variable {
		return false
	}
	var stays func(v ssa.Value) bool
	stays = func(v ssa.Value) bool {
		return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
			switch use := use.(type) {
			case *ssa.UnOp:
				return false
			case *ssa.Store:
				_, parameter := use.Val.(*ssa.Parameter)
				return !parameter || use.Block() != variable.Parent().Blocks[0]
			case *ssa.MakeClosure:
				return !stays(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, v)])
			}
			return true
		})
	}
	return stays(variable)
}

// instances returns the onces that o is for each x among the objects.
func (p *pkg) instances(o innerOnce, objects []*eval.Object) (onces []once) {
	t := layout.Element(o.x.Type())
	for _, object := range objects {
		p.places(object, func(part types.Type) bool { return types.Identical(part.Underlying(), t.Underlying()) }, func(x eval.Word) {
			one := once{at: eval.Word{N: x.N + o.offset, To: x.To}, fn: o.made.Fn.(*ssa.Function)}
			for _, b := range o.made.Bindings {
				if one.bindings = append(one.bindings, eval.Binding{Pointer: x}); b != o.x {
					one.bindings[len(one.bindings)-1].Variable = o.x.Type()
				}
			}
			onces = append(onces, one)
		})
	}
	return onces
}

// fire runs a once on behalf of g, unless that has been done.
func (p *pkg) fire(g *ssa.Global, o once) (*firing, *Refusal) {
	w := p.world
	f := w.fired[o.place()]
	if f == nil {
		f = &firing{fn: o.fn, record: eval.NewRecord()}
		w.fired[o.place()] = f
		f.failure = w.run(p, nil, func() *eval.Failure {
			if o.memo != nil {
				return w.machine.Finish(o.memo, f.record)
			}
			return w.machine.Do(o.at, o.fn, o.bindings, f.record)
		})
	}
	switch {
	case f.failure != nil:
		return nil, failed(g, "the code that fills", f.failure)
	case o.fn != nil && source(f.fn) != source(o.fn):
		return nil, unknowable(g, "whichever of two functions comes first to a sync.Once fills {it}")
	}
	return f, nil
}
