// Package reader only reads strings as bytes, but has one that shares a buffer.
package reader

import (
	"unsafe"

	"refused/views"
)

var (
	name   = string([]byte("abc"))
	buffer = []byte("abc")
	shared = unsafe.String(&buffer[0], len(buffer))
)

func First() byte { return views.Bytes(name)[0] + views.Cast(name)[0] + views.ByHeader(name)[0] }

func Set(c byte) { buffer[0] = c }

func Name() int { return int(name[0]) }

func Shared() int { return int(shared[0]) }
