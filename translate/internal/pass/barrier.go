package pass

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// OpenCL needs every item of a group to reach the same barrier, and Go's items may return, fault or go different
// ways. Unless that is ruled out, the kernel becomes a loop around a single barrier. An item runs to its next stop,
// notes in local memory where that is, waits, and goes on from there. One that has finished keeps arriving, until
// nobody notes a stop or somebody has faulted, and then the group leaves together.
//
//	if varying { return }          for state := starting; ; {
//	a()                                switch state {
//	barrier                  =>        case starting: if varying { state = finished } else { a(); state = stop }
//	b()                                case stop: b(); state = finished
//	                                   }
//	                                   note(state); barrier
//	                                   if no stop was noted { return }
//	                               }

// The states of an item. From firstStop on, it is at a barrier.
const (
	starting = iota
	finished
	faulted
	firstStop
)

// The bits of a note that say where an item waits. The others hold the round.
const stateBits = 16

// Barriers makes f's barriers safe. Its Refs are annotated, and written holds the objects that it may write.
func Barriers(f *ir.Func, written func(*ir.Object) bool) {
	if !f.Has(ir.Barrier) {
		return
	}
	openEndlessLoops(f)
	failures := branchAtChecks(f)
	analyse := func() *uniform.Divergence {
		return uniform.Analyze(f, func(v *ir.Value) bool {
			return v.Op == ir.GlobalID || v.Op == ir.LocalID || v.Op == ir.Atomic || v.Op == ir.Claim || v.Op == ir.Faulted ||
				v.Op.Accesses() && slices.ContainsFunc(v.Args[0].Targets, written)
		})
	}
	d := analyse()
	inStep := !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return d.Divergent(b) && hasBarrier(b) })
	if inStep && rejoin(f, analyse) {
		return
	}
	m := &machine{Builder: ir.Builder{Func: f}}
	m.findStops(failures)
	r := m.liveAcross()
	m.build()
	r.finish()
	removeDead(f)
	Untangle(f) // an item goes on from the middle of loops
}

// branchAtChecks makes each check a branch to a block that notes the fault and ends. It returns those blocks.
func branchAtChecks(f *ir.Func) (failures []*ir.Block) {
	b := &ir.Builder{Func: f}
	b.Rebuild(func(v *ir.Value) bool { return v.Op == ir.Check }, func(v *ir.Value) {
		passed, failed := b.Branch(v.Args[0])
		v.Op, v.Args[0] = ir.Report, b.Bool(false)
		failed.Append(v)
		failures, b.Block = append(failures, failed), passed
	})
	return failures
}

func hasBarrier(b *ir.Block) bool { return slices.ContainsFunc(b.Values, isBarrier) }

func isBarrier(v *ir.Value) bool { return v.Op == ir.Barrier }

type machine struct {
	ir.Builder
	stops []stop

	failed, finished *ir.Block // the two ways out
}

// A stop is a barrier, as the edge from one block to another.
type stop struct {
	before, after *ir.Block
	pos           *ir.Pos
	barrier       int64 // which of the source's it is a copy of
}

func (m *machine) findStops(failures []*ir.Block) {
	m.failed, m.finished = m.NewBlock(), m.NewBlock()
	m.Rebuild(isBarrier, func(v *ir.Value) {
		s := stop{m.Block, m.NewBlock(), v.Pos, v.Int}
		s.before.Link(s.after)
		m.stops, m.Block = append(m.stops, s), s.after
	})
	for _, b := range m.Blocks {
		if slices.Contains(failures, b) {
			b.Link(m.failed)
		} else if len(b.Succs) == 0 {
			b.Link(m.finished)
		}
	}
	m.Blocks = append(m.Blocks, m.failed, m.finished)
}

// liveAcross prepares the repair of the values that are live at some stop. Elsewhere they need no register.
func (m *machine) liveAcross() repair {
	live := map[*ir.Value]map[*ir.Block]bool{}
	var need func(v *ir.Value, b *ir.Block)
	need = func(v *ir.Value, b *ir.Block) {
		if v.Op.IsLeaf() || v.Block == b || live[v][b] {
			return
		}
		if live[v] == nil {
			live[v] = map[*ir.Block]bool{}
		}
		live[v][b] = true
		for _, p := range b.Preds {
			need(v, p)
		}
	}
	for v, in := range m.Needs() {
		need(v, in)
	}
	r := newRepair(m.Func)
	for v := range m.Values() {
		if !slices.ContainsFunc(m.stops, func(s stop) bool { return live[v][s.after] }) {
			continue
		}
		for _, s := range m.stops {
			if !live[v][s.after] {
				r.define(v, s.before, m.Const(v.Type, 0))
			}
		}
		r.define(v, m.failed, m.Const(v.Type, 0))
		r.define(v, m.finished, m.Const(v.Type, 0))
	}
	return r
}

func (m *machine) number(n int) *ir.Value { return m.Const(ir.U32, int64(n)) }

// state returns the state of an item at a stop. Its low bits name the barrier by its first copy, and are all that
// items must agree on. The rest say which copy to go on from.
func (m *machine) state(i int) *ir.Value {
	first := slices.IndexFunc(m.stops, func(s stop) bool { return s.barrier == m.stops[i].barrier })
	return m.number((i-first)<<stateBits | (firstStop + first))
}

// barrierOf returns the low bits of a state.
func (m *machine) barrierOf(state *ir.Value) *ir.Value {
	for i := range m.stops {
		if m.state(i).Int>>stateBits != 0 {
			return m.Binary(ir.And, state, m.number(1<<stateBits-1))
		}
	}
	return state
}

func (m *machine) build() {
	body, entry, head, meet := m.Blocks[0], m.NewBlock(), m.NewBlock(), m.NewBlock()
	i := slices.Index(m.Blocks, entry)
	m.Blocks[0], m.Blocks[i] = entry, body
	entry.Link(head)
	state, round := m.NewPhi(head, ir.U32, m.number(starting)), m.NewPhi(head, ir.U32, m.number(1))
	reached := m.NewPhi(meet, ir.U32)
	state.Name, round.Name, reached.Name = "state", "round", "reached"
	arrive := func(b *ir.Block, at *ir.Value) {
		b.Link(meet)
		reached.Args = append(reached.Args, at)
	}
	arrive(m.failed, m.number(faulted))
	arrive(m.finished, m.number(finished))
	m.Block, m.Pos = head, m.stops[0].pos
	resume := func(at *ir.Value, b *ir.Block) {
		yes, no := m.Branch(m.Binary(ir.Eq, state, at))
		yes.Link(b)
		m.Block = no
	}
	for i, s := range m.stops {
		s.before.End()
		arrive(s.before, m.state(i))
		resume(m.state(i), s.after)
	}
	resume(m.number(starting), body)
	arrive(m.Block, state)

	m.Block = meet
	m.synchronise(reached, round, func(next *ir.Value) {
		state.Args, round.Args = append(state.Args, next), append(round.Args, m.Binary(ir.Add, round, m.number(1)))
		m.Block.Link(head)
	})
}

// synchronise emits the barrier. Rounds alternate between two pairs of words, so that one barrier a round is enough:
// a word is written again only after everybody has read it and passed the next.
func (m *machine) synchronise(reached, round *ir.Value, again func(state *ir.Value)) {
	words := m.Ref(m.NewObject(ir.Object{Space: ir.Local, Name: "stops", Elem: 4, Count: 4}))
	noted := m.Elem(m.Int(0), m.Binary(ir.And, round, m.number(1)), 8)
	broken, stamp := m.Field(noted, 4), m.Binary(ir.Shl, round, m.Int(stateBits))
	note, waiting := m.Binary(ir.Or, stamp, m.barrierOf(reached)), m.Binary(ir.Le, m.number(firstStop), reached)
	when := func(cond *ir.Value, then func()) {
		yes, no := m.Branch(cond)
		m.Block = yes
		then()
		m.Block.Link(no)
		m.Block = no
	}
	when(waiting, func() { m.Op(ir.Store, ir.Void, words, noted, note) })
	when(m.Binary(ir.Eq, reached, m.number(faulted)), func() { m.Op(ir.Store, ir.Void, words, broken, m.number(1)) })
	m.Op(ir.Barrier, ir.Void)
	seen := m.Op(ir.Load, ir.U32, words, noted)
	current := m.Binary(ir.Eq, m.Binary(ir.And, seen, m.number(-1<<stateBits)), stamp)
	m.Block, _ = m.Branch(m.Binary(ir.And, current, m.Binary(ir.Eq, m.Op(ir.Load, ir.U32, words, broken), m.number(0))))
	astray := m.Binary(ir.And, waiting, m.Binary(ir.Ne, seen, note))
	site := &ir.Site{What: "barrier", Parts: []format.Part{{Text: "items of a group wait at different barriers"}}}
	when(astray, func() {
		for i, s := range m.stops {
			m.Pos = s.pos
			m.Emit(ir.Value{Op: ir.Report, Aux: site, Args: []*ir.Value{m.Binary(ir.Ne, reached, m.state(i))}})
		}
	})
	again(m.Select(astray, m.number(faulted), reached))
}
