package args

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// A Value is a link of any kind, in a form whose pointers the collector sees.
type Value struct {
	Kind     reflect.Kind
	Type     unsafe.Pointer // an interface's first word
	Data     unsafe.Pointer
	Len, Cap int
}

// LoadValue returns the link of that kind at an address.
func LoadValue(kind reflect.Kind, at unsafe.Pointer) Value {
	v := Value{Kind: kind, Data: *(*unsafe.Pointer)(at)}
	switch kind {
	case reflect.Interface:
		v.Type, v.Data = v.Data, *(*unsafe.Pointer)(unsafe.Add(at, wordSize))
	case reflect.Slice:
		v.Cap = *(*int)(unsafe.Add(at, 2*wordSize))
		fallthrough
	case reflect.String:
		v.Len = *(*int)(unsafe.Add(at, wordSize))
	default:
	}
	return v
}

// Store writes the link to an address.
func (v *Value) Store(at unsafe.Pointer) {
	switch v.Kind {
	case reflect.Interface:
		*(*unsafe.Pointer)(at), at = v.Type, unsafe.Add(at, wordSize)
	case reflect.Slice:
		*(*int)(unsafe.Add(at, 2*wordSize)) = v.Cap
		fallthrough
	case reflect.String:
		*(*int)(unsafe.Add(at, wordSize)) = v.Len
	default:
	}
	*(*unsafe.Pointer)(at) = v.Data
}

// An Edit is a link that a kernel has stored in kept memory, and the address that it has on the host.
type Edit struct {
	At uintptr
	Value
}

var linksByType sync.Map

// LinksOf returns all the links in a value of type t. They have only an Offset, a Kind and a Type.
func LinksOf(t reflect.Type) []Link {
	known, _ := linksByType.Load(t)
	links, ok := known.([]Link)
	if ok {
		return links
	}
	include := func(part reflect.Type, offset uintptr) {
		for _, link := range LinksOf(part) {
			link.Offset += offset
			links = append(links, link)
		}
	}
	switch kind := t.Kind(); {
	case !region.HasPointers(t):
	case kind == reflect.Struct:
		for field := range t.Fields() {
			include(field.Type, field.Offset)
		}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			include(t.Elem(), i*t.Elem().Size())
		}
	default:
		links = []Link{{Kind: kind, Type: t}}
	}
	linksByType.Store(t, links)
	return links
}
