package crosscheck

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/internal/format"
)

// The layout of types comes from go/types, so that it does not share the lowering's faults.
var sizes = types.SizesFor("gc", "amd64")

// A shape is where the pointers of any kind lie in a type.
type shape struct {
	size  int64
	links []link
}

type link struct {
	offset int64
	path   []int
	words  int64
	elem   types.Type // nil for a map, an interface or a function
}

type shapes struct{ known typeutil.Map }

func (s *shapes) of(t types.Type) *shape {
	y, ok := s.known.At(t).(*shape)
	if !ok {
		y = &shape{sizes.Sizeof(t), s.links(t)}
		s.known.Set(t, y)
	}
	return y
}

func (s *shapes) links(t types.Type) (links []link) {
	include := func(part types.Type, step int, offset int64) {
		for _, k := range s.of(part).links {
			k.offset, k.path = k.offset+offset, slices.Concat([]int{step}, k.path)
			links = append(links, k)
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return []link{{words: 1, elem: u.Elem()}}
	case *types.Slice:
		return []link{{words: 3, elem: u.Elem()}}
	case *types.Map, *types.Interface, *types.Signature:
		return []link{{words: 1}}
	case *types.Basic:
		if u.Kind() == types.String {
			return []link{{words: 2, elem: types.Typ[types.Byte]}}
		}
	case *types.Struct:
		for i, offset := range offsets(u) {
			include(u.Field(i).Type(), i, offset)
		}
	case *types.Array:
		for i, e := int64(0), s.of(u.Elem()); i < u.Len() && len(e.links) > 0; i++ {
			include(u.Elem(), format.Each, i*e.size)
		}
	}
	return links
}

func offsets(s *types.Struct) []int64 { return sizes.Offsetsof(slices.Collect(s.Fields())) }

// A scalar is a number in memory.
type scalar struct {
	name   string // such as "[3].Weight"
	offset int64
	size   int64
	info   types.BasicInfo
}

// scalarAt returns the number that holds a byte of a t. It reports false for padding, whose bytes Go leaves open.
func scalarAt(t types.Type, offset int64) (scalar, bool) {
	within := func(part types.Type, start int64, name string) (scalar, bool) {
		s, ok := scalarAt(part, offset-start)
		s.name, s.offset = name+s.name, start+s.offset
		return s, ok
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i, start := range offsets(u) {
			if f := u.Field(i); start <= offset && offset < start+sizes.Sizeof(f.Type()) && f.Name() != "_" {
				return within(f.Type(), start, "."+f.Name())
			}
		}
		return scalar{}, false
	case *types.Array:
		size := sizes.Sizeof(u.Elem())
		return within(u.Elem(), offset/size*size, fmt.Sprintf("[%d]", offset/size))
	case *types.Basic:
		if size := sizes.Sizeof(u); u.Info()&types.IsComplex != 0 {
			return scalar{offset: offset &^ (size/2 - 1), size: size / 2, info: types.IsFloat}, true
		} else if size <= 8 {
			return scalar{size: size, info: u.Info()}, true
		}
	}
	return scalar{offset: offset &^ 7, size: 8, info: types.IsUnsigned}, true
}
