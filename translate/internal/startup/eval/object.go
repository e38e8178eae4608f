package eval

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A Word is eight bytes of memory. If it is a pointer, N is an offset into To.
type Word struct {
	N  uint64
	To *Object
}

// A Value is the bytes of a Go value, with zeros up to the end of its last word. Each part of a tuple starts a word.
type Value []Word

// A Kind says what an object is.
type Kind uint8

// The kinds.
const (
	Memory  Kind = iota // elements of Type
	Box                 // the Type that an interface holds, unless that is one pointer of any kind
	Text                // a string's bytes
	Tag                 // the dynamic type Type
	Closure             // Func, and what it captures
	Memo                // a function of Type from sync.OnceFunc or its kin: the function to call once, then its results
	Map                 // of Type
	Channel
)

// An Object is what a pointer, or a word that works like one, names.
type Object struct {
	Kind  Kind
	Type  types.Type
	Size  int64
	Words Value

	Func   *ssa.Function // of a Memo too, if its function captures nothing
	Global *ssa.Global   // if it is that variable
	Done   bool          // a Memo has its results

	Interned bool // unique.Make has made it
	Literal  bool // it is a constant string's bytes, which no program can write

	Sealed  bool    // a run that writes it fails
	Spoilt  error   // a run that touches it fails, for this reason
	Written *Record // of the last run that wrote it, if any

	entries []*Entry // nil where one was deleted
	index   map[string]int
	fills   []fill
	id      int // in order of allocation; a variable's is negative
	run     int // the last that has touched it
}

// An Entry is one of a map's.
type Entry struct{ Key, Value Value }

// Entries returns a map's entries, in the order in which they were added.
func (o *Object) Entries() (entries []*Entry) {
	for _, e := range o.entries {
		if e != nil {
			entries = append(entries, e)
		}
	}
	return entries
}

// Parts returns the objects that o names, in order and with repeats.
func (o *Object) Parts() (parts []*Object) {
	add := func(v Value) {
		for _, w := range v {
			if w.To != nil {
				parts = append(parts, w.To)
			}
		}
	}
	add(o.Words)
	for _, e := range o.Entries() {
		add(e.Key)
		add(e.Value)
	}
	return parts
}

func wordsFor(size int64) int { return int((size + 7) / 8) }

func (m *Machine) size(t types.Type) int64 {
	if _, ok := t.(*types.Pointer); ok {
		return 8 // go/ssa has pointers to types of its own, which have no layout
	}
	return m.layouts.Of(t).Size
}

func (m *Machine) newObject(kind Kind, t types.Type, size int64) *Object {
	if m.bytes += size; size < 0 || size > maxBytes || m.bytes > maxBytes {
		m.fail("allocates more than %d MiB", maxBytes>>20)
	}
	m.objects++
	return &Object{Kind: kind, Type: t, Size: size, Words: make(Value, wordsFor(size)), id: m.objects, run: m.run, Written: m.record}
}

// allocate returns a pointer to n zero elements.
func (m *Machine) allocate(t types.Type, n int64) Word {
	size := m.size(t)
	if n < 0 || size > 0 && n > maxBytes/size {
		m.fail("allocates more than %d MiB", maxBytes>>20)
	}
	return Word{To: m.newObject(Memory, t, n*size)}
}

// Variable returns the memory of a package-level variable. It is nil if the variable is too large to have any.
func (m *Machine) Variable(g *ssa.Global) *Object {
	t := g.Type().(*types.Pointer).Elem()
	if size := m.size(t); m.variables[g] == nil && size <= maxBytes {
		m.variables[g] = &Object{Type: t, Size: size, Words: make(Value, wordsFor(size)), Global: g, id: -1 - len(m.variables)}
	}
	return m.variables[g]
}

// touch checks that the run may use o.
func (m *Machine) touch(o *Object, write bool) {
	if o == nil {
		m.fail("follows a nil pointer")
	}
	if o.run != m.run {
		if o.Global != nil {
			m.record.Variables[o.Global] = true
			m.check(m.admit(o.Global))
		}
		m.check(o.Spoilt)
		o.run = m.run
	}
	if write {
		if o.Sealed && o.Global != nil {
			m.fail("writes %s.%s", o.Global.Pkg.Pkg.Name(), o.Global.Name())
		} else if o.Sealed {
			m.fail("writes memory that is not its package's own")
		}
		o.Written = m.record
	}
	if o.Kind == Map {
		m.noteFill(Word{To: o}, 1, write)
	}
}

func (m *Machine) access(p Word, size int64, write bool) {
	m.touch(p.To, write)
	if p.To.Kind > Text || p.N > uint64(p.To.Size) || size > p.To.Size-int64(p.N) {
		m.fail("reaches outside an object")
	}
	m.spend(size / 32)
	m.noteFill(p, size, write)
	if len(m.loops) > 0 {
		m.noteBytes(p, size, write)
	}
}

// read copies size bytes at p to the start of v.
func (m *Machine) read(v Value, p Word, size int64) {
	if size > 0 {
		m.access(p, size, false)
		m.move(v, 0, p.To.Words, int64(p.N), size)
	}
}

// write copies size bytes from the start of v to p.
func (m *Machine) write(p Word, v Value, size int64) {
	if size > 0 {
		m.access(p, size, true)
		m.move(p.To.Words, int64(p.N), v, 0, size)
	}
}

func (m *Machine) load(p Word, size int64) Value {
	v := make(Value, wordsFor(size))
	m.read(v, p, size)
	return v
}

// move copies bytes between ranges that do not overlap.
func (m *Machine) move(dst Value, to int64, src Value, from, size int64) {
	if (to|from)%8 == 0 {
		whole := size &^ 7
		copy(dst[to/8:], src[from/8:][:whole/8])
		to, from, size = to+whole, from+whole, size-whole
	}
	for size > 0 {
		n := min(size, 8-to%8, 8-from%8)
		d, s, mask := &dst[to/8], src[from/8], uint64(1)<<(8*n)-1
		if d.To != nil || s.To != nil {
			m.fail(usesAddress)
		}
		d.N = d.N&^(mask<<(to%8*8)) | s.N>>(from%8*8)&mask<<(to%8*8)
		to, from, size = to+n, from+n, size-n
	}
}

const usesAddress = "takes an address for a number"

func (w Word) plus(n int64) Word { return Word{w.N + uint64(n), w.To} }

// part returns size bytes of v.
func (m *Machine) part(v Value, at, size int64) Value {
	part := make(Value, wordsFor(size))
	m.move(part, 0, v, at, size)
	return part
}

// text returns the bytes of a string, or of a slice of bytes.
func (m *Machine) text(s Value) string {
	if s[1].N > 0 {
		m.access(s[0], int64(s[1].N), false)
	}
	return String(s)
}

func (m *Machine) newBytes(kind Kind, s string, size int64) Word {
	o := m.newObject(kind, types.Typ[types.Byte], size)
	o.setBytes(s)
	o.Sealed = kind == Text
	return Word{To: o}
}

func (m *Machine) newString(s string) Value {
	if s == "" {
		return make(Value, 2)
	}
	return Value{m.newBytes(Text, s, int64(len(s))), {N: uint64(len(s))}}
}

// String returns the string that v starts with, whose bytes a run has read before.
func String(v Value) string {
	b := make([]byte, v[1].N)
	for i := range b {
		at := v[0].N + uint64(i)
		b[i] = byte(v[0].To.Words[at/8].N >> (at % 8 * 8))
	}
	return string(b)
}

// Array returns memory that holds these elements, each of type t and of that size.
func Array(t types.Type, size int64, elements []Value) *Object {
	o := &Object{Type: t, Size: size * int64(len(elements))}
	o.Words = make(Value, wordsFor(o.Size))
	for i, e := range elements {
		new(Machine).move(o.Words, int64(i)*size, e, 0, size) // a type that holds a pointer is whole words
	}
	return o
}
