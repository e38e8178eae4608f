package godevice

import (
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/internal/args"
)

// redirectForms is redirect for the interfaces and maps of a span. Where the table of a map has moved, the kernel gets
// a map with that table's entries.
func (m *relocation) redirectForms(set *args.Set, span *args.Span, to unsafe.Pointer) {
	for link := range span.Forms {
		for i := range span.Len {
			element := unsafe.Add(linksOf(span), uintptr(i)*span.Stride)
			t := follow(set, link, element)
			moved := m.moved(set, t.Range())
			if moved == t.Data {
				continue
			}
			offset, word := link.Word(element)
			if word.Kind() == reflect.Map {
				moved = m.mapFor(set, word, t, moved).UnsafePointer()
			}
			*(*unsafe.Pointer)(unsafe.Add(to, uintptr(i)*span.Stride+offset)) = moved
		}
	}
}

// follow returns a link's target. A value that the kernel has no code for has none, and Go finds it where it is.
func follow(set *args.Set, link *args.Link, element unsafe.Pointer) args.Target {
	t, _ := link.Follow(element, set.Made)
	return t
}

// mapFor returns the map for a table that has moved. That of a shadow is filled once all the shadows are complete.
func (m *relocation) mapFor(set *args.Set, typ reflect.Type, table args.Target, moved unsafe.Pointer) reflect.Value {
	if k := set.KeptAt(table.Range()); k != nil && m.shadowOf(table.Range()) == nil {
		s, _ := k.Storage.(*storage)
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.byTable[k.Offset(table.Range().Start())]
	}
	if m.maps == nil {
		m.maps = map[unsafe.Pointer]reflect.Value{}
	}
	if !m.maps[moved].IsValid() {
		m.maps[moved] = reflect.MakeMap(typ)
	}
	return m.maps[moved]
}
