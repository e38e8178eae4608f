package runtime_test

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// A model is the rules for memory at their plainest: all work happens at once, and kept memory is a second array.
type model struct {
	q            *runtime.Queue
	unit         int // elements in a step of a part
	memory       []int32
	host, device []int32 // what memory, and its kept parts, should hold
	holds        []hold
}

type part struct{ start, end int }

type hold struct {
	part
	buffer *runtime.Buffer[int32]
	whole  part // the kept memory that it holds
}

const steps = 12

func (p part) of(s []int32) []int32 { return s[p.start:p.end] }
func (p part) overlaps(o part) bool { return max(p.start, o.start) < min(p.end, o.end) }

func (m *model) keptAt(p part) (whole part, kept bool) {
	i := slices.IndexFunc(m.holds, func(h hold) bool { return h.whole.overlaps(p) })
	if i < 0 {
		return part{}, false
	}
	return m.holds[i].whole, true
}

// draw returns a part that is wholly kept or wholly not.
func (m *model) draw(t *rapid.T) part {
	start := rapid.IntRange(0, steps-1).Draw(t, "start")
	p := part{start * m.unit, rapid.IntRange(start, steps).Draw(t, "end") * m.unit}
	for whole, kept := m.keptAt(p); kept; whole, kept = m.keptAt(p) {
		if whole.start <= p.start {
			p.end = min(p.end, whole.end)
			break
		}
		p.end = whole.start
	}
	return p
}

// seen returns what a kernel should see of p.
func (m *model) seen(p part) []int32 {
	if _, kept := m.keptAt(p); kept {
		return p.of(m.device)
	}
	return p.of(m.host)
}

func (m *model) add(t *rapid.T) {
	p := m.draw(t)
	launchAdd(m.q, runtime.Range(p.end-p.start), p.of(m.memory), 7)
	for i, s := 0, m.seen(p); i < len(s); i++ {
		s[i] += 7
	}
}

func (m *model) assign(t *rapid.T) {
	if dst, src := m.draw(t), m.draw(t); !dst.overlaps(src) {
		n := copy(m.seen(dst), m.seen(src))
		launchAssign(m.q, runtime.Range(n), dst.of(m.memory), src.of(m.memory))
	}
}

func (m *model) rows(t *rapid.T) {
	var rows, seen [][]int32
	for range rapid.IntRange(0, 4).Draw(t, "rows") {
		p := m.draw(t)
		rows, seen = append(rows, p.of(m.memory)), append(seen, m.seen(p))
	}
	also := m.draw(t)
	launchAddRows(m.q, runtime.Range(1), rows, also.of(m.memory))
	addRows(kernel.Item{}, seen, m.seen(also))
}

func (m *model) keep(t *rapid.T) {
	p := m.draw(t)
	whole, kept := m.keptAt(p)
	if !kept {
		whole = p
		copy(p.of(m.device), p.of(m.host))
	}
	m.holds = append(m.holds, hold{p, runtime.Keep(m.q, p.of(m.memory)), whole})
}

func (m *model) close(t *rapid.T) {
	if len(m.holds) > 0 {
		i := rapid.IntRange(0, len(m.holds)-1).Draw(t, "hold")
		if err := m.holds[i].buffer.Close(); err != nil {
			t.Fatal(err)
		}
		m.holds = slices.Delete(m.holds, i, i+1)
	}
}

func (m *model) move(t *rapid.T) {
	p := m.draw(t)
	switch _, kept := m.keptAt(p); {
	case !kept:
	case rapid.Bool().Draw(t, "put"):
		runtime.Put(m.q, p.of(m.memory))
		copy(p.of(m.device), p.of(m.host))
	default:
		runtime.Get(m.q, p.of(m.memory))
		copy(p.of(m.host), p.of(m.device))
	}
}

func (m *model) wait(t *rapid.T) {
	if err := m.q.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	for i, want := range m.host {
		if m.memory[i] != want {
			t.Fatalf("element %d (step %d) is %d, want %d", i, i/m.unit, m.memory[i], want)
		}
		m.memory[i]++
		m.host[i]++
	}
}

// seed makes property tests repeatable, unless the command line has chosen.
func seed(t *testing.T) {
	t.Helper()
	if f := flag.Lookup("rapid.seed"); f.Value.String() == "0" {
		if err := f.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestMemoryFollowsTheModel(t *testing.T) {
	seed(t)
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		rapid.Check(t, func(t *rapid.T) {
			// The sizes take the ring, fill it, and pass it for copy queues or for wrapped memory.
			unit := rapid.SampledFrom([]int{1, 3, 3, 3, 2049, 2049, 1 << 14}).Draw(t, "unit")
			m := &model{q: q, unit: unit, memory: count(steps * unit), host: count(steps * unit), device: make([]int32, steps*unit)}
			defer func() {
				for _, h := range m.holds {
					runtime.Get(q, h.of(m.memory))
					copy(h.of(m.host), h.of(m.device))
					defer func() { _ = h.buffer.Close() }()
				}
				m.wait(t)
			}()
			t.Repeat(map[string]func(*rapid.T){
				"add": m.add, "assign": m.assign, "rows": m.rows, "keep": m.keep, "close": m.close, "move": m.move, "wait": m.wait,
			})
		})
	})
}
