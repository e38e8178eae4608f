package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A frame is one inlined call.
type frame struct {
	closure
	name   string
	caller *frame
	depth  int

	routine   routineKey // whose code it is part of
	start     int        // how many values had been made before it
	constants []argument
	steering  []int // see [steering]

	comparisons int // of interfaces, one inside the other

	dynamic bool // reached through an interface or a function value
	own     bool // in the kernel's module
	trusted bool // in the standard library or the tool's own source

	values    map[ssa.Value]val
	joins     map[*ssa.BasicBlock]join
	queue     []*ssa.BasicBlock
	copies    map[*ssa.Store]bool // stores that start a big variable
	fixed     map[*ssa.Alloc]val
	instances map[ssa.Value]loopInstance
	carried   map[*ssa.Phi]val
	defers    []deferred
	deferList val // points to the head, if the deferred calls are in a list
	exit      join

	unwinding *unwinding
	panics    bool // it is running its deferred call after a panic
}

// declaring returns the package in whose source fn stands, or nil for a wrapper.
func declaring(fn *ssa.Function) *ssa.Package {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	return fn.Pkg
}

// inline lowers a call in place.
func (l *Lowering) inline(c closure, args, bindings []val, dynamic bool) val {
	fn, at := c.fn, l.Pos
	fr := &frame{
		closure: c, name: displayName(fn), caller: l.frame, depth: l.frame.depth + 1, dynamic: dynamic, trusted: true,
		routine: l.frame.routine, start: l.NumValues(), constants: constantsIn(args), steering: steering(fn, args),
		values: map[ssa.Value]val{}, joins: map[*ssa.BasicBlock]join{}, copies: map[*ssa.Store]bool{},
		instances: map[ssa.Value]loopInstance{}, carried: map[*ssa.Phi]val{}, fixed: map[*ssa.Alloc]val{},
	}
	if pkg := declaring(fn); pkg != nil && fn.Prog == l.config.Func.Prog {
		module := l.config.Module(pkg.Pkg)
		fr.own, fr.trusted = module == l.config.Module(l.config.Package), module == ""
		l.packages[pkg.Pkg] = true
	}
	l.reached.Functions[fn] = true
	l.frame = fr
	for i, p := range fn.Params {
		fr.values[p] = args[i]
		name(args[i], p.Name())
	}
	for i, v := range fn.FreeVars {
		fr.values[v] = bindings[i]
	}
	fr.exit = l.newJoin(l.shape(l.substitute(fn.Signature.Results())))
	l.startDefers()
	l.startUnwinding()
	fr.joins[fn.Blocks[0]], fr.queue = join{block: l.Block}, []*ssa.BasicBlock{fn.Blocks[0]}
	for len(fr.queue) > 0 {
		b := fr.queue[0]
		fr.queue, l.Block = fr.queue[1:], fr.joins[b].block
		l.block(b, at)
	}
	l.unwind(at)
	l.frame, l.Pos = fr.caller, at
	return l.resume(fr.exit)
}

func (l *Lowering) block(b *ssa.BasicBlock, caller *ir.Pos) {
	fr := l.frame
	pos := ir.Pos{User: caller.User, Func: fr.name, Caller: caller}
	visible := fr.fn.Prog == l.config.Func.Prog && fr.fn.Syntax() != nil
	if visible {
		pos.At = firstPos(b)
	}
	for _, next := range l.order.Of(b) {
		instr := next.Instruction
		if l.stopped() {
			return
		}
		if at := placeOf(instr); visible && at.IsValid() {
			pos.At = at
		}
		if visible && fr.own {
			pos.User = pos.At
		}
		here := pos
		here.Step = instr.Block().Index<<20 | next.Index
		l.Pos = &here
		l.instruction(instr)
	}
}

// placeOf returns where an instruction stands in the source, if anywhere. A call is known by its place, so the one that
// go/ssa makes up for a range over a function takes the loop's.
func placeOf(instr ssa.Instruction) token.Pos {
	switch instr := instr.(type) {
	case *ssa.Phi:
		return token.NoPos
	case *ssa.Call:
		if args := instr.Call.Args; !instr.Pos().IsValid() && len(args) == 1 {
			if body, ok := args[0].(*ssa.MakeClosure); ok {
				return body.Fn.Pos()
			}
		}
	}
	return instr.Pos()
}

// instructionAt returns the frame's instruction for which pos was made, or nil.
func (fr *frame) instructionAt(pos *ir.Pos) ssa.Instruction {
	if pos.Step < 0 {
		return nil
	}
	return fr.fn.Blocks[blockOf(pos)].Instrs[pos.Step&(1<<20-1)]
}

// blockOf returns the number of the block for which pos was made, or a negative one.
func blockOf(pos *ir.Pos) int { return pos.Step >> 20 }

// callers yields the current frame and those that led to it, each with the instruction at which it stands, if any.
func (l *Lowering) callers() iter.Seq2[*frame, ssa.Instruction] {
	return func(yield func(*frame, ssa.Instruction) bool) {
		for fr, pos := l.frame, l.Pos; fr != nil && pos != nil; fr, pos = l.callerOf(fr), pos.Caller {
			if fr.fn != nil && !yield(fr, fr.instructionAt(pos)) {
				return
			}
		}
	}
}

// displayName names a function with its package, and a function literal as Go's stack traces do.
func displayName(fn *ssa.Function) string {
	if outer := fn.Parent(); outer != nil {
		return fmt.Sprintf("%s.func%d", displayName(outer), slices.Index(outer.AnonFuncs, fn)+1)
	}
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	text := fn.Name()
	if recv := fn.Signature.Recv(); recv != nil {
		t := types.Unalias(recv.Type())
		if p, ok := t.(*types.Pointer); ok {
			t = types.Unalias(p.Elem())
		}
		if n, ok := t.(*types.Named); ok {
			text = n.Obj().Name() + "." + text
		}
	}
	if fn.Pkg != nil {
		return fn.Pkg.Pkg.Name() + "." + text
	}
	return text
}

func (l *Lowering) typeOf(v ssa.Value) types.Type { return l.substitute(v.Type()) }

func (l *Lowering) value(v ssa.Value) val {
	switch v := v.(type) {
	case *ssa.Const:
		return l.constant(v)
	case *ssa.Global:
		return val{l.Ref(l.global(v)), l.Int(0)}
	case *ssa.Function:
		return val{l.Ref(l.funcTag(v)), l.Int(0)}
	}
	return l.frame.values[v]
}

func (l *Lowering) valuesOf(list []ssa.Value) []val {
	values := make([]val, len(list))
	for i, v := range list {
		values[i] = l.value(v)
	}
	return values
}
