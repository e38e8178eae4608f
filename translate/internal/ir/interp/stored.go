package interp

import "github.com/gokernel/gokernel/translate/internal/ir"

// storeHeader stores a word of a header in the launch's memory. Its Bytes keep the host's own.
func (t *thread) storeHeader(in *instruction, o *binding, offset, value int64) {
	at := t.position(in, o, offset, 8)
	t.aligned(in, at, 8)
	t.marked(in, o, o.node.Written && o.node.Headers && !o.node.Direct, "having headers that may change")
	if t.Stored == nil {
		t.Stored = map[int64]int64{}
	}
	t.Stored[at] = value
}

// A Pointer is a word that a kernel has stored, taken apart.
type Pointer struct {
	Object *ir.Object // nil for nil
	Offset int64      // in a Global object, a position

	ref int64
}

// Pointer returns the pointer that a word of Stored, or of what that leads to, holds.
func (m *Machine) Pointer(word int64) Pointer {
	ref := int64(uint64(word) >> offsetBits)
	o := &m.objects[ref&objectMask]
	p := Pointer{o.Object, word & (maxBytes - 1), ref}
	if o.argument != nil {
		p.Offset += o.argument.Base
	}
	return p
}

// Behind returns the bytes that p leads to, or nil unless they outlast the launch's items and are not the host's.
func (m *Machine) Behind(p Pointer, size int64) []byte {
	o := &m.objects[p.ref&objectMask]
	data, at := o.data, p.Offset
	if o.claimed {
		data, at = m.results.data, at-ir.InResults*areaBytes
	}
	if at < 0 || size > int64(len(data))-at {
		return nil
	}
	return data[at:][:size]
}
