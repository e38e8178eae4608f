package ir

import (
	"fmt"
	"slices"
)

// A Routine is code that is called, and not inlined. Its blocks are part of the function, so that one analysis sees
// all of a kernel, but they share no value and no edge with the rest:
//
//	entry:
//		never bool = starts {double}
//		if never goto double else main
//	double:
//		e void = enter {double}
//		x i64 = param e
//		y i64 = add x x
//		exit y {double}
//	main:
//		m void = enter {kernel}
//		c void = call 21 {double}
//		z i64 = result c
//
// Each call has its own copy of the routine's values. Objects are common to all.
type Routine struct{ Name string }

func (r *Routine) String() string { return r.Name }

// Main stands for the kernel's own code, which has an Enter only in a function with other routines.
var Main = &Routine{Name: "kernel"}

// Routine returns the routine of an Enter, a Call, an Exit or a Starts, and nil for any other value.
func (v *Value) Routine() *Routine {
	r, _ := v.Aux.(*Routine)
	return r
}

// AddRoutine gives r its first block, and returns the Enter there.
func (f *Func) AddRoutine(r *Routine, pos *Pos) *Value {
	old := f.Blocks[0]
	if old.Cond == nil || old.Cond.Op != Starts {
		old.Values = slices.Insert(slices.Clip(old.Values), 0, f.NewValue(Value{Op: Enter, Aux: Main, Block: old}))
	}
	b := &Builder{Func: f, Block: f.NewBlock(), Pos: pos}
	f.Blocks[0], f.Blocks[len(f.Blocks)-1] = b.Block, old
	own := f.NewBlock()
	b.Block.Cond = b.Emit(Value{Op: Starts, Type: Bool, Aux: r})
	b.Block.Link(own)
	b.Block.Link(old)
	b.Block = own
	return b.Emit(Value{Op: Enter, Aux: r})
}

// Body returns the first block of the kernel's own code.
func (f *Func) Body() *Block {
	b := f.Blocks[0]
	for b.Cond != nil && b.Cond.Op == Starts {
		b = b.Succs[1]
	}
	return b
}

// HasRoutines reports whether any code is not inlined.
func (f *Func) HasRoutines() bool { return f.Body() != f.Blocks[0] }

// A Code is where a routine stands in a function.
type Code struct {
	*Routine
	Enter  *Value   // nil for Main, if it is alone
	Blocks []*Block // in order
	Calls  []*Value // that it makes
	Exits  []*Value

	Callers []*Value       // the calls of it
	Reaches map[*Code]bool // what its calls may run, at any depth
}

// Recursive reports whether c can run inside a call that it makes.
func (c *Code) Recursive() bool { return c.Reaches[c] }

// A CallGraph is a function's routines. It is valid until a block or a call changes.
type CallGraph struct {
	Codes []*Code // Main's is last

	ofBlock   []*Code
	ofRoutine map[*Routine]*Code
}

// In returns the code that has v, or nil for a leaf or a Starts.
func (g *CallGraph) In(v *Value) *Code {
	if v.Block == nil {
		return nil
	}
	return g.ofBlock[v.Block.ID]
}

// Callee returns the code that a Call runs.
func (g *CallGraph) Callee(call *Value) *Code { return g.ofRoutine[call.Routine()] }

// Runs reports whether c may run during a Call.
func (g *CallGraph) Runs(call *Value, c *Code) bool {
	return g.Callee(call) == c || g.Callee(call).Reaches[c]
}

// CallGraph orders f's blocks, and finds its routines.
func (f *Func) CallGraph() *CallGraph {
	g := f.findCodes()
	for _, c := range g.Codes {
		c.Reaches = map[*Code]bool{}
		for work := []*Code{c}; len(work) > 0; work = work[1:] {
			for _, call := range work[0].Calls {
				if callee := g.Callee(call); !c.Reaches[callee] {
					c.Reaches[callee], work = true, append(work, callee)
				}
			}
		}
		for _, call := range c.Calls {
			g.Callee(call).Callers = append(g.Callee(call).Callers, call)
		}
	}
	return g
}

func (f *Func) findCodes() *CallGraph {
	f.Order()
	g := &CallGraph{ofBlock: make([]*Code, f.blocks), ofRoutine: map[*Routine]*Code{}}
	add := func(r *Routine, first *Block) {
		c := &Code{Routine: r}
		g.Codes, g.ofRoutine[r], g.ofBlock[first.ID] = append(g.Codes, c), c, c
	}
	b := f.Blocks[0]
	for ; b.Cond != nil && b.Cond.Op == Starts; b = b.Succs[1] {
		add(b.Cond.Routine(), b.Succs[0])
	}
	add(Main, b)
	for _, b := range f.Blocks {
		c := g.ofBlock[b.ID]
		if c == nil {
			continue
		}
		c.Blocks = append(c.Blocks, b)
		for _, s := range b.Succs {
			g.ofBlock[s.ID] = c
		}
		for _, v := range b.Values {
			switch v.Op {
			case Enter:
				c.Enter = v
			case Call:
				c.Calls = append(c.Calls, v)
			case Exit:
				c.Exits = append(c.Exits, v)
			default:
			}
		}
	}
	return g
}

// verifyRoutines checks that routines share nothing, and that calls and exits agree with them.
func (f *Func) verifyRoutines() error {
	g := f.findCodes()
	for v := range f.Values() {
		c, ok := g.In(v), true
		switch {
		case c == nil:
			ok = v == v.Block.Cond
		case v.Op == Enter:
			ok = v.Routine() == c.Routine && v == c.Blocks[0].Values[0]
		case v.Op == Exit:
			ok = v.Routine() == c.Routine && v.Block.Succs == nil && v == v.Block.Values[len(v.Block.Values)-1]
		case v.Op == Call:
			ok = g.Callee(v) != nil
		case v.Op == Result && v.Args[0].Op == Call && g.Callee(v.Args[0]) != nil:
			ok = !slices.ContainsFunc(g.Callee(v.Args[0]).Exits, func(exit *Value) bool { return exit.Args[v.Int].Type != v.Type })
		case v.Op == Barrier:
			ok = c.Routine == Main
		}
		if !ok {
			return fmt.Errorf("%s: %s does not fit its routine", v.Block, v.Definition())
		}
	}
	return nil
}
