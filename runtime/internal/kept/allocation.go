package kept

import (
	"cmp"
	"runtime"
	"slices"
	"unsafe"
	"weak"

	"github.com/gokernel/gokernel/internal/region"
)

// An allocation is an object in Go's heap that has or had kept parts, which end with it.
//
// Go holds the cleanups and weak pointers of all the objects in a span in one list, which it searches from the start.
// So an object gets one of each for life, however many of its parts are kept, and however often. A span holds hundreds
// of small objects, so those get theirs in batches, in order of address, and only if they are still kept by then.
type allocation struct {
	table     *Table
	base, end uintptr // no kept part lies past end
	entries   int

	// The collector reuses addresses before it runs cleanups, so only a pointer tells that they still belong to the
	// object.
	strong *byte // until watch
	weak   weak.Pointer[byte]
}

// smallObject is the size below which an object waits for the next batch.
const smallObject = 512

func (a *allocation) dead() bool { return a.object() == nil }

func (a *allocation) object() *byte {
	if a.strong != nil {
		return a.strong
	}
	return a.weak.Value()
}

// findObject returns the start of the heap object around p, or 0 outside the heap. Go has no public way to ask, and
// keeps this function for outside callers: see go.dev/issue/67401.
//
//go:linkname findObject runtime.findObject
func findObject(p, refBase, refOff uintptr) (base uintptr, span unsafe.Pointer, index uintptr)

// ObjectOf returns the start of the heap object around an address, or 0 outside the heap.
func ObjectOf(address uintptr) uintptr {
	base, _, _ := findObject(address, 0, 0)
	return base
}

// follow counts one more entry in the allocation around r, and returns that. It returns nil outside Go's heap.
func (t *Table) follow(r region.Range) *allocation {
	base := ObjectOf(r.Start())
	if base == 0 {
		return nil
	}
	a := t.allocations[base]
	if a == nil || a.dead() {
		a = &allocation{table: t, base: base, strong: (*byte)(unsafe.Add(r.Ptr, -int(r.Start()-base)))}
		if t.allocations == nil {
			t.allocations = map[uintptr]*allocation{}
		}
		if t.allocations[base] = a; r.End()-base >= smallObject {
			a.watch()
		} else if t.unwatched = append(t.unwatched, a); len(t.unwatched) == 1 {
			// This garbage makes the next collection start the batch.
			runtime.AddCleanup(new(*byte), func(t *Table) { go t.watchAll() }, t)
		}
	}
	a.entries, a.end = a.entries+1, max(a.end, r.End())
	return a
}

// unfollow undoes follow.
func (t *Table) unfollow(a *allocation) {
	if a == nil {
		return
	}
	if a.entries--; a.entries == 0 && a.strong != nil {
		a.strong = nil
		delete(t.allocations, a.base)
	}
}

// watch lets the collector free the object.
func (a *allocation) watch() {
	if a.strong != nil {
		runtime.AddCleanup(a.strong, (*allocation).forget, a)
		a.weak, a.strong = weak.Make(a.strong), nil
	}
}

// watchAll watches the objects that have waited for it.
func (t *Table) watchAll() {
	t.mu.Lock()
	batch := t.unwatched
	t.unwatched = nil
	t.mu.Unlock()
	slices.SortFunc(batch, func(a, b *allocation) int { return cmp.Compare(b.base, a.base) })
	for _, a := range batch {
		t.mu.Lock()
		a.watch()
		t.mu.Unlock()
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
	if t.allocations[a.base] == a {
		delete(t.allocations, a.base)
	}
}
