package parallel

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// A cargo is values of any type on their way from one slice to another. They move in the widest pieces that their
// alignment allows, so that one kernel serves every type.
type cargo struct {
	longs route[uint64]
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

// A column is a cargo as the host sees it.
type column struct {
	dst, src    memory
	size, align uintptr // of a value
}

func columnOf[V any](dst, src []V) column {
	var v V
	return column{memoryOf(dst), memoryOf(src), unsafe.Sizeof(v), unsafe.Alignof(v)}
}

func (c column) cargo() cargo {
	switch size := int(c.size); {
	case c.align >= unsafe.Alignof(uint64(0)) && size%8 == 0:
		return cargo{longs: routeOf[uint64](c.dst, c.src, size/8)}
	case c.align >= 4:
		return cargo{words: routeOf[uint32](c.dst, c.src, size/4)}
	default:
		return cargo{bytes: routeOf[uint8](c.dst, c.src, size)}
	}
}

func (c *cargo) loaded() bool { return c.longs.width+c.words.width+c.bytes.width > 0 }

func (c *cargo) move(to, from int) {
	c.longs.move(to, from)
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
