package interp

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Launch is what a program runs on, and what it is held to.
type Launch struct {
	Group    [3]int // zero unless the items see their group
	Inputs   []int64
	Missing  []int            // the inputs whose values are not known
	Computed []guard.Interval // the guard's results
	Memory   *Memory
	Steps    int64 // at most, for all threads together

	// Nodes say what the function may do with the host's memory. They are nil until that is described.
	Nodes map[*ir.Object]format.Node

	// LocalBytes are the sizes of the local memory that the launch decides.
	LocalBytes map[*ir.Object]int64

	// OnePlace says that an instance of an allocation ends when the next one begins.
	OnePlace bool

	// Lockstep gives barriers OpenCL's rule in place of Go's: all items of a group must reach the very same one.
	Lockstep bool

	// Team says that each group is a team of a schedule, which promises to have no data races.
	Team bool
}

// A Machine runs one launch at a time. Its zero value is ready for [Machine.Start], which reuses its memory.
type Machine struct {
	Steps  int64   // taken since the start
	Writes []Write // to the launch's memory
	Prints []byte
	Stored map[int64]int64 // the words of headers that have been stored there, by position

	program *Program
	launch  *Launch
	objects []binding
	numbers []int64 // of the object of each of the launch's arguments
	places  []leaf  // the leaves that differ between threads
	threads []*thread
	ready   int // how many threads have this launch's leaves

	local, partials store
	results         area
	races           detector
	fault           *Fault
}

// A binding is an object in one launch.
type binding struct {
	object
	argument *Argument
	node     format.Node
}

// A thread is the state of one item, or of those that run as one.
type thread struct {
	*Machine
	item    [3]int
	number  uint16 // within its group
	next    int    // instruction
	values  []int64
	taints  []taint
	saved   []saved
	private store
	areas   [2]area
	calls   []activation
	running *routine // nil for the kernel's own code
}

// unfollowed is the object of host memory that the compiler has no node for.
var unfollowed = &ir.Object{Space: ir.Global, Name: "memory that the kernel does not follow", Count: -1}

// Start makes m ready to run p.
func (m *Machine) Start(p *Program, l *Launch) {
	m.program, m.launch, m.Steps, m.Writes, m.Prints, m.ready = p, l, 0, m.Writes[:0], m.Prints[:0], 0
	m.objects, m.numbers, m.places = m.objects[:0], m.numbers[:0], m.places[:0]
	m.races.launch, m.Stored = m.races.epoch+1, nil
	m.results.unwind(0)
	for _, o := range p.objects {
		if bytes, ok := l.LocalBytes[o.Object]; ok {
			o.size = bytes
		}
		m.objects = append(m.objects, binding{object: o})
	}
	for _, a := range l.Memory.Arguments {
		o := a.Object
		if o == nil {
			o = unfollowed
		}
		i := slices.IndexFunc(p.objects, func(known object) bool { return known.Object == o })
		if i < 0 {
			i, m.objects = len(m.objects), append(m.objects, binding{object: object{Object: o}})
		}
		m.objects[i].argument, m.objects[i].node, m.numbers = a, l.Nodes[o], append(m.numbers, int64(i))
	}
	for _, v := range p.leaves {
		if v.op == ir.GlobalID || v.op == ir.LocalID || v.op == ir.GroupID {
			m.places = append(m.places, v)
		}
	}
	m.partials.reset(len(m.objects))
}

// NextPass orders all that has run before all that will, and reads the launch's inputs again.
func (m *Machine) NextPass() { m.races.launch, m.ready = m.races.epoch+1, 0 }

// Run runs the thread whose first item is at that place or, if items see their group, the group that begins there.
// It returns the first fault. An error is a [*Trap], an [Inconclusive] or [ErrSteps].
func (m *Machine) Run(first [3]int) (fault *Fault, err error) {
	defer func() {
		if p := recover(); p != nil {
			stop, ok := p.(interruption)
			if !ok {
				panic(p)
			}
			fault, err = nil, stop.err
		}
	}()
	m.fault = nil
	m.local.reset(len(m.objects))
	m.races.epoch++
	m.races.team = m.races.epoch
	group := m.launch.Group
	if group[0] == 0 {
		group = [3]int{1, 1, 1}
	}
	items := group[0] * group[1] * group[2]
	for i := range items {
		local := [3]int{i % group[0], i / group[0] % group[1], i / group[0] / group[1]}
		if m.program.barriers {
			m.thread(i).begin(first, local, group)
			continue
		}
		t := m.thread(0)
		t.begin(first, local, group)
		if t.run(); m.fault != nil {
			break
		}
	}
	if m.program.barriers {
		m.together(slices.Clone(m.threads[:items]))
	}
	return m.fault, nil
}

// together runs a group's threads from barrier to barrier.
func (m *Machine) together(threads []*thread) {
	for len(threads) > 0 {
		var first *instruction
		waiting := threads[:0]
		for i, t := range threads {
			at := t.run()
			if i == 0 || first == nil && !m.launch.Lockstep {
				first = at
			}
			switch {
			case m.launch.Lockstep && at != first && at == nil:
				t.trap(first, "a divergent barrier: the item ends, while others of its group wait there")
			case m.launch.Lockstep && at != first:
				t.trap(at, "a divergent barrier: the first item of the group does not wait there")
			case m.launch.Lockstep:
			case m.fault != nil:
				return
			case at != nil && at.n != first.n:
				m.fault = &Fault{t.item, at.pos, DifferentBarriers}
				return
			}
			if at != nil {
				waiting = append(waiting, t)
			}
		}
		if threads = waiting; first != nil && first.op == ir.Barrier {
			m.races.epoch++
		}
	}
}

// thread returns thread number i, with the leaves that are the same for the whole launch.
func (m *Machine) thread(i int) *thread {
	if i == len(m.threads) {
		m.threads = append(m.threads, &thread{Machine: m})
	}
	t, n := m.threads[i], m.program.registers
	if i < m.ready {
		return t
	}
	m.ready++
	t.values, t.taints = slices.Grow(t.values[:0], n)[:n], slices.Grow(t.taints[:0], n)[:n]
	t.values[0], t.taints[0] = 0, 0 // stands for an argument that an instruction lacks
	for _, v := range m.program.leaves {
		t.values[v.to], t.taints[v.to] = m.leaf(v)
	}
	return t
}

func (m *Machine) leaf(v leaf) (int64, taint) {
	switch v.op {
	case ir.Input:
		if slices.Contains(m.launch.Missing, int(v.n)) {
			return 0, open
		}
		return wrap(v.typ, m.launch.Inputs[v.n]), 0
	case ir.Computed:
		r := m.launch.Computed[v.n]
		if r.Lo != r.Hi {
			return 0, undefined
		}
		return wrap(v.typ, r.Lo), 0
	default:
		return v.n, 0
	}
}

func (t *thread) begin(first, local, group [3]int) {
	for dim := range first {
		t.item[dim] = first[dim] + local[dim]
	}
	for _, v := range t.places {
		place := t.item[v.n]
		switch v.op {
		case ir.LocalID:
			place = local[v.n]
		case ir.GroupID:
			place /= group[v.n]
		default:
		}
		t.values[v.to] = wrap(v.typ, int64(place))
	}
	t.next, t.number = 0, uint16((local[2]*group[1]+local[1])*group[0]+local[0])
	t.private.reset(len(t.objects))
	t.calls, t.running = t.calls[:0], nil
	for i := range t.areas {
		t.areas[i].unwind(0)
	}
}
