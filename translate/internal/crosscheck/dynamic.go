package crosscheck

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/dynamic"
	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A held is what a map, an interface or a function of the host's holds.
type held struct {
	tags []*ir.Object // of its first words
	span span         // without a host if it leads to no memory that the kernel follows
}

// typeAt returns the type at the end of a link's path.
func typeAt(t reflect.Type, path []int) reflect.Type {
	for _, step := range path {
		if step == format.Each {
			t = t.Elem()
		} else {
			t = t.Field(step).Type
		}
	}
	return t
}

// hold looks into a map, an interface or a function of s. It reports false for one that the runtime would refuse.
func (m *image) hold(s *span, k link, at unsafe.Pointer) (h held, known bool) {
	if s.object == nil || *(*unsafe.Pointer)(at) == nil {
		return h, true
	}
	links := node(s.object).Links()
	i := slices.IndexFunc(links, func(l *hostmem.Link) bool { return slices.Equal(l.Path, k.path) })
	if i < 0 {
		return h, true
	}
	t, target := typeAt(s.reflected, k.path), links[i].Target
	find := func(name string, typ reflect.Type) bool {
		for _, c := range links[i].Cases {
			number := slices.Index(m.memory.Tags, c.Tag)
			if given, tag := m.given[number], m.tags[number]; given == nil && tag.Name == name && tag.Func == (typ == nil) || given != nil && given == typ {
				h.tags, target = append(h.tags, c.Tag), c.Target
				return true
			}
		}
		return false
	}
	if t.Kind() != reflect.Map && !slices.ContainsFunc(m.marks[s.object].Choices, func(c format.Choice) bool { return slices.Equal(c.Path, k.path) }) {
		return h, true
	}
	own := m.spans[0].reflected.PkgPath()
	if t.Kind() == reflect.Interface {
		if t = dynamic.Held(t, at); !find(dynamic.TypeName(t, own), t) {
			return h, false
		}
		t, at = dynamic.Word(t), unsafe.Pointer(&(*dynamic.Words)(at).Data)
	}
	switch word := *(*unsafe.Pointer)(at); {
	case word == nil:
	case t.Kind() == reflect.Func:
		return h, find(dynamic.FuncName(dynamic.Code(word), own), nil)
	case target == nil:
	case t.Kind() == reflect.Map:
		if m.tables[word] == nil {
			m.tables[word] = hashmap.Of(reflect.NewAt(t, at).Elem())
		}
		h.span = span{object: target.Object(), host: m.tables[word], length: 1, elem: target.Object().Go, reflected: hashmap.TypeOf(t)}
	default:
		h.span = span{object: target.Object(), host: word, length: 1, elem: target.Object().Go, reflected: t.Elem()}
	}
	return h, true
}
