package interp

import (
	"sort"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Memory is a copy of the host's memory that a launch can reach. What overlaps on the host overlaps here, and a
// position in Bytes has the alignment of the host's address.
type Memory struct {
	Bytes     []byte
	Arguments []*Argument
}

// An Argument is the memory of one Global object.
type Argument struct {
	Object *ir.Object // nil for all that lies behind pointers that the compiler has not followed
	Base   int64      // the position from which its offsets count
	Spans  []Span     // sorted, and apart
	Copied bool       // a device has a copy, at an address of its own

	// Headers are the words of its pointers, slices and strings, by position.
	Headers map[int64]Header
}

// A Span is the positions from Start up to End.
type Span struct{ Start, End int64 }

// A Header is a length or, with an Argument, a pointer to that offset.
type Header struct {
	Argument int // from 1
	Value    int64
}

// A Write is a store to the launch's memory.
type Write struct {
	Span
	Argument *Argument
}

func (a *Argument) holds(s Span) bool {
	i := 0
	if len(a.Spans) > 1 {
		i = sort.Search(len(a.Spans), func(i int) bool { return a.Spans[i].End >= s.End })
	}
	return i < len(a.Spans) && a.Spans[i].Start <= s.Start && s.Start <= s.End && s.End <= a.Spans[i].End
}

// position returns where size bytes at an offset of o lie in the launch's memory.
func (t *thread) position(in *instruction, o *binding, offset, size int64) int64 {
	a := o.argument
	if a == nil && t.launch.Nodes == nil {
		giveUp("memory that the finished kernel does not use")
	}
	if a == nil || !a.holds(Span{a.Base + offset, a.Base + offset + size}) {
		t.outside(in, o, offset, size)
	}
	return a.Base + offset
}

// marked traps unless the description of memory allows the access.
func (t *thread) marked(in *instruction, o *binding, allowed bool, as string) {
	if !allowed && t.launch.Nodes != nil {
		t.trap(in, "%s is not marked as %s", o.Name, as)
	}
}

func (t *thread) loadArgument(in *instruction, o *binding, offset, size int64) int64 {
	at := t.position(in, o, offset, size)
	t.aligned(in, at, size)
	if in.op == ir.LoadHeader {
		t.marked(in, o, o.node.Headers, "having its headers read")
		if word, ok := t.Stored[at]; ok {
			return word
		}
		return t.header(o.argument.Headers[at])
	}
	t.marked(in, o, o.node.Read, "read")
	return read(t.launch.Memory.Bytes[at:], size)
}

func (t *thread) header(h Header) int64 {
	if h.Argument == 0 {
		return h.Value
	}
	return pack(t.numbers[h.Argument-1], h.Value)
}

func (t *thread) storeArgument(in *instruction, o *binding, offset, size, value int64) (changed bool) {
	at := t.position(in, o, offset, size)
	t.aligned(in, at, size)
	t.marked(in, o, o.node.Written, "written")
	old := read(t.launch.Memory.Bytes[at:], size)
	write(t.launch.Memory.Bytes[at:], size, value)
	t.Writes = append(t.Writes, Write{Span{at, at + size}, o.argument})
	return read(t.launch.Memory.Bytes[at:], size) != old
}

// copyArgument copies bytes of o, with its pointers in the interpreter's form.
func (t *thread) copyArgument(in *instruction, o *binding, offset int64, to []byte) {
	at := t.position(in, o, offset, int64(len(to)))
	copy(to, t.launch.Memory.Bytes[at:])
	for i := int64(0); i+8 <= int64(len(to)) && len(o.argument.Headers)+len(t.Stored) > 0; i += 8 {
		if word, ok := t.Stored[at+i]; ok {
			write(to[i:], 8, word)
		} else if h, ok := o.argument.Headers[at+i]; ok {
			write(to[i:], 8, t.header(h))
		}
	}
}
