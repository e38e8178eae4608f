// Package views sees a string as bytes.
package views

import (
	"reflect"
	"unsafe"
)

func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func Cast(s string) []byte { return *(*[]byte)(unsafe.Pointer(&s)) }

func ByHeader(s string) (b []byte) {
	from, to := (*reflect.StringHeader)(unsafe.Pointer(&s)), (*reflect.SliceHeader)(unsafe.Pointer(&b))
	to.Data, to.Len, to.Cap = from.Data, from.Len, from.Len
	return b
}
