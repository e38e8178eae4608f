package item

import (
	"fmt"
	"hash/maphash"
	"runtime"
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
	site  uint64
	slice any // a []T
	next  *local
}

// Shared returns the group's n elements for the caller's chain of call sites.
func Shared[T any](g *Group, n int) []T {
	site := callSites()
	if s, ok := find[T](g, site); ok {
		return s
	}
	g.localMu.Lock()
	defer g.localMu.Unlock()
	if s, ok := find[T](g, site); ok {
		return s
	}
	var zero T
	size := uint64(unsafe.Sizeof(zero))
	if n > 0 && size > 0 && uint64(n) > (MaxLocal-g.localBytes)/size {
		panic(LocalError{n, int(size)})
	}
	s := make([]T, n)
	g.localBytes += uint64(n) * size
	g.locals.Store(&local{site, s, g.locals.Load()})
	return s
}

func find[T any](g *Group, site uint64) ([]T, bool) {
	for l := g.locals.Load(); l != nil; l = l.next {
		// Instances of a generic function can share their code, and so their call sites.
		if s, ok := l.slice.([]T); ok && l.site == site {
			return s, true
		}
	}
	return nil, false
}

var seed = maphash.MakeSeed()

// callSites returns a hash of the calls that led here.
func callSites() uint64 {
	var page struct {
		hash uint64
		pcs  [16]uintptr
	}
	for skip := 2; ; skip += len(page.pcs) {
		clear(page.pcs[:])
		n := runtime.Callers(skip, page.pcs[:])
		page.hash = maphash.Comparable(seed, page)
		if n < len(page.pcs) {
			return page.hash
		}
	}
}
