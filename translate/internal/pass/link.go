package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// LinkRecursion makes each cycle of the call graph one routine, since OpenCL C forbids recursion. Within that, a call
// pushes the values that are used after it and its own number, and jumps. An exit jumps back by the number on top.
//
//	f:                                      f:
//		…                                       …
//		c void = call x {f}                     push y, 1; goto f
//		r i64 = result c             =>     back:
//		s i64 = add r y                         pop y
//		exit s {f}                              s i64 = add r y
//	                                            if the stack is as it was at the start { exit s } else { goto back }
//
// A tail call pushes nothing.
func LinkRecursion(f *ir.Func) (changed bool) {
	for f.HasRoutines() {
		g := f.CallGraph()
		i := slices.IndexFunc(g.Codes, (*ir.Code).Recursive)
		if i < 0 {
			break
		}
		first := g.Codes[i]
		link(f, g, slices.DeleteFunc(slices.Clone(g.Codes), func(c *ir.Code) bool { return !first.Reaches[c] || !c.Reaches[first] }))
		changed = true
	}
	return changed
}

// LinkAll joins every routine to the kernel's own code in that way, for the passes that must see all of an item's
// path: those for barriers and fences.
func LinkAll(f *ir.Func) bool {
	if !f.HasRoutines() {
		return false
	}
	g := f.CallGraph()
	link(f, g, g.Codes)
	return true
}

type linker struct {
	ir.Builder
	graph   *ir.CallGraph
	members map[*ir.Code]*member
	repair  repair

	routine *ir.Routine // that stands for them all; nil if Main is among them
	base    *ir.Value   // the top of the stack at its start
	frames  *ir.Value   // the Ref of what calls push
}

// A member is one of the routines that become one.
type member struct {
	*ir.Code
	start *ir.Block // it has a phi for each parameter
	types []ir.Type // of the parameters
	exit  *exit
}

// An exit is where members return, with a phi for each result. Those that tail calls connect share one.
type exit struct {
	*ir.Block
	types   []ir.Type
	calls   []*innerCall
	outside []*ir.Value // the calls from other routines that end here
}

// An innerCall is a call from one member to another.
type innerCall struct {
	call    *ir.Value
	tail    bool
	after   *ir.Block
	results []*ir.Value // phis in after, by number; nil if unused
	live    []*ir.Value
}

func link(f *ir.Func, g *ir.CallGraph, codes []*ir.Code) {
	RecordTargets(f) // the stack holds every kind of pointer
	k := &linker{Builder: ir.Builder{Func: f}, graph: g, members: map[*ir.Code]*member{}, repair: newRepair(f)}
	k.frames = f.Ref(f.NewObject(ir.Object{Space: ir.Heap, Name: "frames", Elem: 1, Count: -1}))
	var members []*member
	for _, c := range codes {
		m := &member{Code: c, exit: &exit{}}
		if len(c.Callers) > 0 {
			m.types = typesOf(c.Callers[0].Args)
		}
		if len(c.Exits) > 0 {
			m.exit.types = typesOf(c.Exits[0].Args)
		}
		k.members[c], members = m, append(members, m)
	}
	var inner []*innerCall
	outer := map[*member][]*ir.Value{}
	for _, m := range members {
		for _, call := range m.Callers {
			from := k.members[g.In(call)]
			if from == nil {
				outer[m] = append(outer[m], call)
				continue
			}
			c := &innerCall{call: call, tail: isTail(call, m)}
			if inner = append(inner, c); c.tail {
				k.shareExit(from, m)
			}
		}
	}
	for _, m := range members {
		k.open(m)
	}
	for _, c := range inner {
		k.split(c)
	}
	f.Resolve()
	findLive(f, inner)
	k.enterFromOutside(members, outer)
	for _, c := range inner {
		k.jump(c)
	}
	k.leave(members)
	for _, m := range members {
		if m.Routine != ir.Main {
			detach(m.Code)
		}
	}
	closeGaps(f)
	k.repair.finish()
	Untangle(f)
}

func typesOf(values []*ir.Value) (types []ir.Type) {
	for _, v := range values {
		types = append(types, v.Type)
	}
	return types
}

// isTail reports whether all that follows a call is an Exit with the callee's results.
func isTail(call *ir.Value, callee *member) bool {
	b, results := call.Block, map[*ir.Value]int{}
	rest := b.Values[slices.Index(b.Values, call)+1:]
	for seen := map[*ir.Block]bool{b: true}; ; {
		for _, v := range rest {
			switch {
			case v.Op == ir.Result && v.Args[0] == call:
				results[v] = int(v.Int) + 1
			case v.Op == ir.Exit && slices.Equal(typesOf(v.Args), callee.exit.types):
				for i, a := range v.Args {
					if results[a] != i+1 && (!a.Op.IsLeaf() || slices.ContainsFunc(callee.Exits, func(e *ir.Value) bool { return e.Args[i] != a })) {
						return false
					}
				}
				return true
			default:
				return false
			}
		}
		if len(b.Succs) != 1 || seen[b.Succs[0]] {
			return false
		}
		next := b.Succs[0]
		for _, phi := range next.Phis() {
			results[phi] = results[phi.Args[next.PredIndex(b)]]
		}
		b, rest, seen[next] = next, next.Values[len(next.Phis()):], true
	}
}

func (k *linker) shareExit(a, b *member) {
	old := a.exit
	for _, m := range k.members {
		if m.exit == old {
			m.exit = b.exit
		}
	}
}

func (k *linker) blockWithPhis(types []ir.Type) *ir.Block {
	b := k.NewBlock()
	for _, t := range types {
		k.NewPhi(b, t)
	}
	return b
}

// arrive ends the current block with a jump that gives the phis of another these values.
func (k *linker) arrive(to *ir.Block, values []*ir.Value) {
	k.Block.Link(to)
	for i, phi := range to.Phis() {
		phi.Args = append(phi.Args, values[i])
	}
}

// open gives m a start and an exit to jump to. Its old first block keeps only the Enter.
func (k *linker) open(m *member) {
	first := m.Blocks[0]
	m.start = k.blockWithPhis(m.types)
	params := m.start.Phis()
	m.start.Append(first.Values[1:]...)
	first.Values = first.Values[:1:1]
	first.MoveExit(m.start)
	for _, b := range append(m.Blocks[1:], m.start) {
		for _, v := range b.Values {
			if v.Op == ir.Param {
				params[v.Int].Targets = v.Targets
				v.Replace(params[v.Int])
			}
		}
	}
	if first.Link(m.start); m.Routine != ir.Main { // until the liveness is known
		for _, phi := range params {
			phi.Args = append(phi.Args, k.Const(phi.Type, 0))
		}
	}
	if m.exit.Block == nil {
		m.exit.Block = k.blockWithPhis(m.exit.types)
	}
}

// split ends a block at its call, and gives each result a phi in the next.
func (k *linker) split(c *innerCall) {
	before := c.call.Block
	c.after = k.NewBlock()
	i := slices.Index(before.Values, c.call)
	rest := k.NewBlock()
	rest.Append(before.Values[i+1:]...)
	before.Values = before.Values[: i+1 : i+1]
	before.MoveExit(rest)
	before.Link(c.after)
	c.after.Link(rest)
	c.results = make([]*ir.Value, len(k.members[k.graph.Callee(c.call)].exit.types))
	for _, v := range rest.Values {
		if v.Op != ir.Result || v.Args[0] != c.call {
			continue
		}
		if int(v.Int) >= len(c.results) { // the callee never returns
			v.Replace(k.Const(v.Type, 0))
			continue
		}
		if c.results[v.Int] == nil {
			c.results[v.Int] = k.NewPhi(c.after, v.Type, k.Const(v.Type, 0))
			c.results[v.Int].Targets = v.Targets
		}
		v.Replace(c.results[v.Int])
	}
}

// findLive finds the values that are used after each call, by walking back from their uses.
func findLive(f *ir.Func, calls []*innerCall) {
	f.Order()
	following := map[*ir.Block]*innerCall{}
	for _, c := range calls {
		following[c.after] = c
	}
	type entry struct {
		v *ir.Value
		b *ir.Block
	}
	seen := map[entry]bool{}
	for v, in := range f.Needs() {
		for work := []*ir.Block{in}; len(work) > 0 && v.Block != nil; {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; b == v.Block || seen[entry{v, b}] {
				continue
			}
			seen[entry{v, b}], work = true, append(work, b.Preds...)
			if c := following[b]; c != nil {
				c.live = append(c.live, v)
			}
		}
	}
}

// enterFromOutside makes the routine that stands for the members. Its parameters are the number of a member, and then
// those of each member that other routines call.
func (k *linker) enterFromOutside(members []*member, outer map[*member][]*ir.Value) {
	var entered []*member
	blank := []*ir.Value{k.Int(0)}
	for _, m := range members {
		if m.Routine == ir.Main {
			continue
		}
		if m.Blocks[0].End(); outer[m] != nil {
			entered = append(entered, m)
			for _, t := range m.types {
				blank = append(blank, k.Const(t, 0))
			}
		}
	}
	if entered == nil {
		return
	}
	k.Pos, k.routine = entered[0].Enter.Pos, &ir.Routine{Name: entered[0].Name}
	enter := k.AddRoutine(k.routine, k.Pos)
	k.Block = enter.Block
	var params []*ir.Value
	for i, zero := range blank {
		params = append(params, k.Emit(ir.Value{Op: ir.Param, Type: zero.Type, Args: []*ir.Value{enter}, Int: int64(i)}))
	}
	k.base = k.Op(ir.StackTop, ir.I64)
	at := 1
	for i, m := range entered {
		var next *ir.Block
		if i < len(entered)-1 {
			k.Block, next = k.Branch(k.Binary(ir.Eq, params[0], k.Int(int64(i))))
		}
		k.arrive(m.start, params[at:])
		for _, call := range outer[m] {
			args := slices.Clone(blank)
			args[0] = k.Int(int64(i))
			copy(args[at:], call.Args)
			call.Args, call.Aux, m.exit.outside = args, enter.Aux, append(m.exit.outside, call)
		}
		k.Block, at = next, at+len(m.types)
	}
}
