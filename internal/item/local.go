package item

import (
	"fmt"
	"unsafe"
)

// MaxLocal is how many bytes of local memory a group may have.
const MaxLocal = 16 << 20

// A LocalError is what an item panics with when it asks for local memory that it cannot have.
type LocalError struct{ Elements, Size int }

func (e LocalError) Error() string {
	return fmt.Sprintf("local memory for %d elements of %d bytes is past the Go device's limit of %d bytes a group",
		e.Elements, e.Size, MaxLocal)
}

// A local is a link in a list that only grows at its head, so that a look-up takes no lock.
type local struct {
	site  site
	slice any // a []T
	next  *local
}

// Shared returns the group's n elements for the caller's chain of call sites.
func Shared[T any](g *Group, n int) []T {
	at := g.Sites.here()
	if s, ok := find[T](g, at, n); ok {
		return s
	}
	g.localMu.Lock()
	defer g.localMu.Unlock()
	if s, ok := find[T](g, at, n); ok {
		return s
	}
	var zero T
	size := uint64(unsafe.Sizeof(zero))
	if n > 0 && size > 0 && uint64(n) > (MaxLocal-g.localBytes)/size {
		panic(LocalError{n, int(size)})
	}
	s := make([]T, n)
	g.localBytes += uint64(n) * size
	g.locals.Store(&local{at, s, g.locals.Load()})
	return s
}

func find[T any](g *Group, at site, n int) ([]T, bool) {
	for l := g.locals.Load(); l != nil; l = l.next {
		// Each instance of a generic function has its own, if their types differ.
		if s, ok := l.slice.([]T); ok && l.site == at && at != unwinding {
			if n > len(s) {
				panic(fmt.Sprintf("kernel.LocalSlice: the length grew from %d to %d", len(s), n))
			}
			return s[:n:n], true
		}
	}
	return nil, false
}
