package kept

import (
	"runtime"
	"unsafe"
	"weak"

	"github.com/gokernel/gokernel/internal/region"
)

// An allocation is an object in Go's heap that has kept parts, which end with it.
//
// The parts share one cleanup and one weak pointer. Go holds those of an object in a list that it searches from the
// start, so a pair for each row of a large array would take quadratic time.
type allocation struct {
	table     *Table
	base, end uintptr // no kept part lies past end
	entries   int

	// The collector reuses addresses before it runs cleanups, so only a weak pointer tells that they still belong
	// to the object.
	object  weak.Pointer[byte]
	cleanup runtime.Cleanup
}

func (a *allocation) dead() bool { return a.object.Value() == nil }

// findObject returns the start of the heap object around p, or 0 outside the heap. Go has no public way to ask, and
// keeps this function for outside callers: see go.dev/issue/67401.
//
//go:linkname findObject runtime.findObject
func findObject(p, refBase, refOff uintptr) (base uintptr, span unsafe.Pointer, index uintptr)

// follow counts one more entry in the allocation around r, and returns that. It returns nil outside Go's heap.
func (t *Table) follow(r region.Range) *allocation {
	base, _, _ := findObject(r.Start(), 0, 0)
	if base == 0 {
		return nil
	}
	a := t.allocations[base]
	if a == nil || a.dead() {
		p := (*byte)(r.Ptr)
		a = &allocation{table: t, base: base, object: weak.Make(p)}
		a.cleanup = runtime.AddCleanup(p, (*allocation).forget, a)
		if t.allocations == nil {
			t.allocations = map[uintptr]*allocation{}
		}
		t.allocations[base] = a
	}
	a.entries, a.end = a.entries+1, max(a.end, r.End())
	return a
}

// unfollow undoes follow.
func (t *Table) unfollow(a *allocation) {
	if a == nil {
		return
	}
	if a.entries--; a.entries > 0 {
		return
	}
	if t.allocations[a.base] == a {
		delete(t.allocations, a.base)
	}
	if object := a.object.Value(); object != nil {
		a.cleanup.Stop()
		runtime.KeepAlive(object)
	}
}

// forget removes the entries of an object that the collector has freed.
func (a *allocation) forget() {
	t := a.table
	t.mu.Lock()
	defer t.mu.Unlock()
	for e := range t.entries.Between(a.base, a.end) {
		if e.within == a {
			t.remove(e)
		}
	}
}
