package eval

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
)

// A run has one goroutine, so a lock never waits, and an atomic operation is a plain one.

func syncNative(name string) native {
	switch name {
	case "sync.Mutex.Lock", "sync.Mutex.Unlock", "sync.RWMutex.Lock", "sync.RWMutex.Unlock", "sync.RWMutex.RLock", "sync.RWMutex.RUnlock":
		return lock
	case "sync.Mutex.TryLock", "sync.RWMutex.TryLock", "sync.RWMutex.TryRLock":
		return func(m *Machine, _ *ssa.Function, _ []Value) Value { m.fail("tests a lock"); return nil }
	case "sync.Pool.Put":
		return nothing
	case "sync.Pool.Get":
		return poolGet
	case "sync.Once.Do":
		return func(m *Machine, _ *ssa.Function, args []Value) Value { m.do(args[0][0], args[1][0]); return nil }
	case "sync.OnceFunc", "sync.OnceValue", "sync.OnceValues":
		return func(m *Machine, fn *ssa.Function, args []Value) Value {
			o := m.newObject(Memo, fn.Signature.Results().At(0).Type(), 0)
			if o.Words = slices.Clone(args[0]); m.notNil(args[0][0]).To.Size == 0 {
				o.Func = args[0][0].To.Func
			}
			return Value{{To: o}}
		}
	case "sync/atomic.Value.Load":
		return func(m *Machine, _ *ssa.Function, args []Value) Value { return m.load(args[0][0], 16) }
	case "sync/atomic.Value.Store":
		return storeValue
	case "unique.Make":
		return makeHandle
	case "unique.Handle.Value":
		return func(m *Machine, fn *ssa.Function, args []Value) Value {
			return m.load(args[0][0], m.size(fn.Signature.Results().At(0).Type()))
		}
	}
	if op, ok := strings.CutPrefix(name, "sync/atomic."); ok && !strings.Contains(op, ".") && token.IsExported(op) {
		return atomic
	}
	return nil
}

// A hold is what a run has added to a lock's state, which is the number of its readers, or -1 for a writer.
type hold struct {
	at Word
	n  int32
}

// lock leaves memory alone until the run ends, so a run may take and release a lock that it may not write. A kernel's own
// lock is left to the device, which sees its misuse.
func lock(m *Machine, fn *ssa.Function, args []Value) Value {
	if o := m.notNil(args[0][0]).To; m.scope != nil && o.Global == nil && !o.Sealed {
		m.fail("uses a lock of its own")
	}
	h := hold{args[0][0], 1}
	if fn.Name() == "Lock" || fn.Name() == "RUnlock" {
		h.n = -1
	}
	if i := slices.Index(m.holds, hold{h.at, -h.n}); i >= 0 {
		m.holds = slices.Delete(m.holds, i, i+1)
	} else {
		m.holds = append(m.holds, h)
	}
	return nil
}

// keepHolds writes the state of the locks that a run leaves changed, where the stand-ins for package sync read it.
func (m *Machine) keepHolds() {
	const size = 4
	for _, h := range m.holds {
		m.write(h.at, Value{{N: m.load(h.at, size)[0].N + uint64(h.n)}}, size)
	}
}

func storeValue(m *Machine, _ *ssa.Function, args []Value) Value {
	if old, t := m.load(args[0][0], 16)[0].To, args[1][0].To; t == nil || old != nil && old != t {
		m.fail("panics")
	}
	m.write(args[0][0], args[1], 16)
	return nil
}

func atomic(m *Machine, fn *ssa.Function, args []Value) Value {
	t := layout.Element(fn.Signature.Params().At(0).Type())
	p, size, n := args[0][0], m.size(t), numberOf(t)
	old := m.load(p, size)
	switch is := func(op string) bool { return strings.HasPrefix(fn.Name(), op) }; {
	case is("Store"), is("Swap"):
		m.write(p, args[1], size)
	case is("CompareAndSwap"):
		if old[0] == args[1][0] {
			m.write(p, args[2], size)
		}
		return Value{boolean(old[0] == args[1][0])}
	case is("Add"):
		old[0] = n.wrap(m.plain(old[0]) + m.plain(args[1][0]))
		m.write(p, old, size)
	case is("And"):
		m.write(p, Value{{N: m.plain(old[0]) & m.plain(args[1][0])}}, size)
	case is("Or"):
		m.write(p, Value{{N: m.plain(old[0]) | m.plain(args[1][0])}}, size)
	}
	return old
}

func poolGet(m *Machine, fn *ssa.Function, args []Value) Value {
	fields := m.layouts.Of(layout.Element(fn.Signature.Recv().Type())).Fields
	if f := m.load(args[0][0].plus(fields[len(fields)-1]), 8)[0]; f.To != nil { // New
		return m.callValue(f)
	}
	return make(Value, 2)
}

func makeHandle(m *Machine, fn *ssa.Function, args []Value) Value {
	t := fn.Signature.Params().At(0).Type()
	key := string(m.key(nil, types.NewInterfaceType(nil, nil), m.box(t, args[0])))
	if m.handles[key] == nil {
		o := m.allocate(t, 1).To
		copy(o.Words, args[0])
		o.Sealed, o.Interned, m.handles[key] = true, true, o
	}
	return Value{{To: m.handles[key]}}
}

// A sync.Once starts with four bytes that say whether it is done.
const doneSize = 4

// IsDone reports whether the sync.Once at p has run its function.
func IsDone(p Word) bool { return p.To.Words[p.N/8].N>>(p.N%8*8)&1 != 0 }

func (m *Machine) do(once, f Word) {
	var done bool
	m.asNoFiller(func() { done = m.load(once, doneSize)[0].N != 0 })
	m.fillWith(once, done, func() {
		m.touch(once.To, true)
		m.callValue(f)
		m.asNoFiller(func() { m.write(once, Value{{N: 1}}, doneSize) })
	})
}

func (m *Machine) memo(o *Object) Value {
	m.fillWith(Word{To: o}, o.Done, func() {
		m.touch(o, true)
		o.Words, o.Done = slices.Clone(m.callValue(o.Words[0])), true
	})
	return o.Words
}

// A Binding is what a function literal or a method value captures: a pointer, or a variable that holds it.
type Binding struct {
	Pointer  Word
	Variable types.Type // nil for the pointer itself
}

// Do runs a sync.Once's method Do with a function that captures those.
func (m *Machine) Do(once Word, fn *ssa.Function, bindings []Binding, record *Record) *Failure {
	return m.start(record, func() {
		var captured []Value
		for _, b := range bindings {
			p := b.Pointer
			if b.Variable != nil {
				p = m.allocate(b.Variable, 1)
				m.write(p, Value{b.Pointer}, 8)
			}
			captured = append(captured, Value{p})
		}
		m.late = true
		m.do(once, m.closure(fn, captured))
	})
}

// Finish calls a Memo.
func (m *Machine) Finish(memo *Object, record *Record) *Failure {
	return m.start(record, func() {
		m.late = true
		m.callValue(Word{To: memo})
	})
}
