package trial

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

// prepareResults has the kernel make the argument in which it stores pointers, if it has one. The function that it returns
// describes each element, alike for two runs only if they leave the same values with the same sharing.
func (k Kernel) prepareResults(s setup, w written) (describe func() []string) {
	if k.Results == nil {
		return func() []string { return nil }
	}
	results, known := k.Results(s.items())
	return func() (items []string) {
		runtime.GC() // it would free what only a pointer that it cannot see leads to
		d := describer{seen: map[place]int{}, out: w.cells}
		d.value(reflect.ValueOf(known))
		items = append(items, d.text.String())
		for _, item := range reflect.ValueOf(results).Seq2() {
			d.text.Reset()
			d.value(item)
			items = append(items, d.text.String())
		}
		return items
	}
}

type place struct {
	address uintptr
	typ     reflect.Type
}

// A describer writes values. Each variable is written once, and from then on by its number.
type describer struct {
	text strings.Builder
	seen map[place]int
	out  []int64
}

// again writes the number of a place that is known, and reports whether it was.
func (d *describer) again(p place) bool {
	n, ok := d.seen[p]
	if ok {
		fmt.Fprintf(&d.text, "#%d ", n)
	} else {
		d.seen[p] = len(d.seen)
	}
	return ok
}

// inOut returns the index in Out's memory of an address, if it lies there.
func (d *describer) inOut(address uintptr) (index uintptr, ok bool) {
	index = (address - uintptr(unsafe.Pointer(&d.out[0]))) / 8
	return index, index < uintptr(len(d.out))
}

func (d *describer) value(v reflect.Value) {
	if v.CanAddr() {
		if i, ok := d.inOut(v.UnsafeAddr()); ok {
			fmt.Fprintf(&d.text, "Out[%d] ", i)
			return
		} else if d.again(place{v.UnsafeAddr(), v.Type()}) {
			return
		}
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		if v.IsNil() {
			d.text.WriteString("nil ")
			return
		}
	default:
	}
	switch v.Kind() {
	case reflect.Pointer:
		d.text.WriteString("&")
		d.value(v.Elem())
	case reflect.Interface:
		fmt.Fprintf(&d.text, "(%v)", v.Elem().Type())
		d.value(v.Elem())
	case reflect.Struct:
		d.text.WriteString("{")
		for i := range v.NumField() {
			d.text.WriteString(v.Type().Field(i).Name + ":")
			d.value(v.Field(i))
		}
		d.text.WriteString("} ")
	case reflect.Slice, reflect.Array:
		d.elements(v)
	case reflect.Map:
		d.entries(v)
	default:
		fmt.Fprintf(&d.text, "%#v ", v)
	}
}

func (d *describer) elements(v reflect.Value) {
	d.text.WriteString("[")
	for i := range v.Len() {
		d.value(v.Index(i))
	}
	if v.Kind() == reflect.Slice && v.Cap() > 0 {
		if _, ok := d.inOut(v.Pointer()); ok { // Go leaves open the capacity that append gives
			fmt.Fprint(&d.text, "cap ", v.Cap())
		}
	}
	d.text.WriteString("] ")
}

func (d *describer) entries(m reflect.Value) {
	if d.again(place{m.Pointer(), m.Type()}) {
		return
	}
	d.text.WriteString("map[")
	for _, key := range slices.SortedFunc(m.Seq(), func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
		d.value(key)
		d.value(m.MapIndex(key))
	}
	d.text.WriteString("] ")
}
