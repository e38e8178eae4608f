package parallel

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// A cargo is values of any type on their way from one slice to another. They move as words if their alignment
// allows, and as bytes if not, so that one kernel serves every type.
type cargo struct {
	words route[uint32]
	bytes route[uint8]
}

// A route has width elements for each value.
type route[W word] struct {
	dst, src []W
	width    int
}

func routeOf[W word](dst, src memory, width int) route[W] {
	return route[W]{view[W](dst), view[W](src), width}
}

func cargoOf[V any](dst, src []V) cargo {
	var v V
	size := int(unsafe.Sizeof(v))
	if unsafe.Alignof(v) >= 4 {
		return cargo{words: routeOf[uint32](memoryOf(dst), memoryOf(src), size/4)}
	}
	return cargo{bytes: routeOf[uint8](memoryOf(dst), memoryOf(src), size)}
}

func (c *cargo) loaded() bool { return c.words.width > 0 || c.bytes.width > 0 }

func (c *cargo) reverse() {
	c.words.dst, c.words.src = c.words.src, c.words.dst
	c.bytes.dst, c.bytes.src = c.bytes.src, c.bytes.dst
}

func (c *cargo) move(to, from int) {
	c.words.move(to, from)
	c.bytes.move(to, from)
}

func (r *route[W]) move(to, from int) {
	for k := range r.width {
		store(r.dst, to*r.width+k, load(r.src, from*r.width+k))
	}
}

// load and store take indexes that come from memory. Those are in range unless the caller races, but the launch
// guard cannot know it, and one check that could fault would slow every barrier of the kernel.

func load[T Number](s []T, i int) T {
	if uint(i) < uint(len(s)) {
		return s[uint(i)]
	}
	return 0
}

func store[T Number](s []T, i int, v T) {
	if uint(i) < uint(len(s)) {
		s[uint(i)] = v
	}
}

// movable returns an error if V cannot be moved as bytes, unseen by the collector.
func movable[V any]() error {
	if t := reflect.TypeFor[V](); region.HasPointers(t) {
		return fmt.Errorf("values of type %v hold pointers, which a device cannot move; move indexes instead", t)
	}
	return nil
}
