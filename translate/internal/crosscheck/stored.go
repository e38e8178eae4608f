package crosscheck

import (
	"bytes"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/dynamic"
	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// A slot is a pointer of any kind that the kernel may store.
type slot struct {
	name          string
	position      int64
	live, initial reflect.Value
}

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func bytesOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

// findSlots comes before Go runs anything.
func (m *image) findSlots() {
	for _, s := range m.spans {
		y, stores := m.shapes.of(s.elem), m.marks[s.object].Stores
		for _, k := range y.links {
			if !slices.ContainsFunc(stores, func(store format.Store) bool { return slices.Equal(store.Path, k.path) }) {
				continue
			}
			for e := range s.length {
				at := e*y.size + k.offset
				live := reflect.NewAt(typeAt(s.reflected, k.path), unsafe.Add(s.host, at)).Elem()
				m.slots = append(m.slots, slot{s.object.Name, s.Start + at, live, copyOf(live)})
			}
		}
	}
}

// restoreSlots puts them back, and returns the values of those that had changed, by position.
func (m *image) restoreSlots() map[int64]reflect.Value {
	changed := map[int64]reflect.Value{}
	for _, s := range m.slots {
		if !bytes.Equal(bytesOf(s.live), bytesOf(s.initial)) {
			changed[s.position] = copyOf(s.live)
			s.live.Set(s.initial)
		}
	}
	return changed
}

// compareSlots holds the pointers that the interpreter has stored, and all that they lead to, to Go's.
func (l *launch) compareSlots(f *form) error {
	c, described := &comparison{launch: l, same: map[pairing]bool{}}, map[int64]bool{}
	for _, s := range l.slots {
		want, changed := l.want.stored[s.position]
		if _, stored := l.machine.Stored[s.position]; !stored && changed {
			return fmt.Errorf("it does not store the %v in %s that Go does", want.Type(), s.name)
		} else if !stored {
			continue
		}
		if !changed {
			want = s.initial
		}
		words := make([]int64, want.Type().Size()/8)
		for i := range words {
			at := s.position + 8*int64(i)
			words[i], described[at] = l.machine.Stored[at], true
		}
		if err := c.value(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words)), want); err != nil {
			return fmt.Errorf("a %v that it stores in %s %w", want.Type(), s.name, err)
		}
	}
	if f.stage >= ir.Frozen && len(described) < len(l.machine.Stored) {
		return errors.New("it stores a pointer that the description of memory does not list")
	}
	return nil
}

// A comparison follows the interpreter's pointers and Go's side by side.
type comparison struct {
	*launch
	same map[pairing]bool // or being compared
}

type pairing struct {
	got  interp.Pointer
	want unsafe.Pointer
	typ  reflect.Type
	n    int
}

// value compares the interpreter's bytes with a value that has an address.
func (c *comparison) value(got []byte, want reflect.Value) error {
	t, at := want.Type(), want.Addr().UnsafePointer()
	part := func(t reflect.Type, offset uintptr) error {
		return c.value(got[offset:], reflect.NewAt(t, unsafe.Add(at, offset)).Elem())
	}
	var err error
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if err == nil && f.Name != "_" {
				err = part(f.Type, f.Offset)
			}
		}
	case reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			err = part(t.Elem(), uintptr(i)*t.Elem().Size())
		}
	case reflect.Pointer, reflect.Slice, reflect.String, reflect.Map, reflect.Func, reflect.Interface, reflect.Chan, reflect.UnsafePointer:
		err = c.link(got, want)
	default:
		own := reflect.New(t).Elem()
		if copy(bytesOf(own), got); fmt.Sprintf("%#v", own) != fmt.Sprintf("%#v", want) { // all NaNs are alike
			err = fmt.Errorf("leads to %#v; in Go to %#v", own, want)
		}
	}
	return err
}

func (c *comparison) link(got []byte, want reflect.Value) error {
	t, at, p := want.Type(), want.Addr().UnsafePointer(), c.machine.Pointer(word(got, 8, true))
	if t.Kind() != reflect.String && (p.Object == nil) != want.IsNil() {
		return fmt.Errorf("has a %v that is nil in only one of Go and the interpreter", t)
	}
	switch t.Kind() {
	case reflect.String, reflect.Slice:
		if n := word(got[8:], 8, true); n != int64(want.Len()) {
			return fmt.Errorf("has a %v of length %d; in Go that is %d", t, n, want.Len())
		}
		if t.Kind() == reflect.String {
			return c.elements(p, want.UnsafePointer(), reflect.TypeFor[byte](), want.Len())
		}
		if room := word(got[16:], 8, true); p.Object != nil && p.Object.Space == ir.Global && room != int64(want.Cap()) {
			return fmt.Errorf("has a %v of capacity %d; in Go that is %d", t, room, want.Cap())
		}
		return c.elements(p, want.UnsafePointer(), t.Elem(), want.Len())
	case reflect.Pointer:
		if p.Object != nil {
			return c.elements(p, want.UnsafePointer(), t.Elem(), 1)
		}
	case reflect.Map: // its entries have no order to compare them in
		if table := c.tables[want.UnsafePointer()]; p.Object != nil && p.Object.Space == ir.Global {
			return c.elements(p, table, hashmap.TypeOf(t), 1)
		}
		if n := want.Len(); p.Object != nil {
			return c.elements(p, unsafe.Pointer(&n), reflect.TypeFor[int](), 1) // a table starts with its count
		}
	case reflect.Interface:
		if p.Object == nil {
			return nil
		}
		held := dynamic.Held(t, at)
		if baseName(p.Object.Go) != reflectedBaseName(held) {
			return fmt.Errorf("holds a %v; in Go a %v", p.Object.Go, held)
		}
		return c.link(got[8:], reflect.NewAt(dynamic.Word(held), unsafe.Add(at, 8)).Elem())
	default:
	}
	return nil
}

// baseName returns the name of a declared or basic type behind any pointers, or "".
func baseName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + baseName(t.Elem())
	case *types.Named:
		return t.Obj().Name()
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	}
	return ""
}

func reflectedBaseName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return "*" + reflectedBaseName(t.Elem())
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}

// elements compares n elements of type t. Those in the host's memory must be the very same.
func (c *comparison) elements(got interp.Pointer, want unsafe.Pointer, t reflect.Type, n int) error {
	size, key := int64(n)*int64(t.Size()), pairing{got, want, t, n}
	if size == 0 || c.same[key] {
		return nil
	}
	if c.same[key] = true; got.Object != nil && got.Object.Space == ir.Global {
		i := slices.IndexFunc(c.regions, func(r region) bool { return r.Start <= got.Offset && got.Offset < r.End })
		if i < 0 || unsafe.Add(c.regions[i].host, got.Offset-c.regions[i].Start) != want {
			return fmt.Errorf("leads to a place in %s that Go's does not", got.Object.Name)
		}
		return nil
	}
	data := c.machine.Behind(got, size)
	if data == nil {
		return errors.New("leads to memory that does not outlast its item")
	}
	for i := range uintptr(n) {
		if err := c.value(data[i*t.Size():], reflect.NewAt(t, unsafe.Add(want, i*t.Size())).Elem()); err != nil {
			return err
		}
	}
	return nil
}
