package trial

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"unsafe"
)

// A flavour is the kind of numbers in a launch's data.
type flavour string

const (
	varied  flavour = "varied"
	tied    flavour = "tied"    // small whole numbers and both zeros
	special flavour = "special" // varied, with a NaN or an infinity in some rows
	faulty  flavour = "faulty"  // varied, with one index out of range
)

// A Maker makes the arguments of one launch of an everyday kernel. The same maker makes the same ones again.
type Maker struct {
	Sizes
	seed    uint64
	flavour flavour
	exact   bool
	short   int // this slice, counted from 1, lacks its last element

	random *rand.Rand
	blocks []block
}

// A block is the memory of one argument, with room around it that a launch must leave alone.
type block struct {
	bytes   []byte
	size    int // of an element
	before  int // elements
	scalars []scalar
}

// A scalar is a number within an element.
type scalar struct {
	offset, size int
	kind         reflect.Kind
}

func (m *Maker) String() string {
	text := fmt.Sprintf("%+v, %s data", m.Sizes, m.flavour)
	if m.short > 0 {
		text += fmt.Sprintf(", memory %d one short", m.short)
	}
	return text
}

func scalarsOf(t reflect.Type, offset int) (list []scalar) {
	switch size := int(t.Size()); t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			list = append(list, scalarsOf(f.Type, offset+int(f.Offset))...)
		}
	case reflect.Array:
		for i := range t.Len() {
			list = append(list, scalarsOf(t.Elem(), offset+i*size/t.Len())...)
		}
	case reflect.Complex64:
		list = []scalar{{offset, 4, reflect.Float32}, {offset + 4, 4, reflect.Float32}}
	default:
		list = []scalar{{offset, size, t.Kind()}}
	}
	return list
}

// allocate returns n random elements, which hold no pointers. They need not start at a wide access's alignment.
func allocate[T any](m *Maker, n int) []T {
	t, before := reflect.TypeFor[T](), pick(m.random, 0, 0, 4, 1, 3)
	all := make([]T, before+n+1)
	b := block{unsafe.Slice((*byte)(unsafe.Pointer(&all[0])), len(all)*int(t.Size())), int(t.Size()), before, scalarsOf(t, 0)}
	var word [8]byte
	for at := 0; at < len(b.bytes); at += b.size {
		for _, s := range b.scalars {
			binary.LittleEndian.PutUint64(word[:], m.bits(s.kind))
			copy(b.bytes[at+s.offset:], word[:s.size])
		}
	}
	m.blocks = append(m.blocks, b)
	return all[before : before+n : before+n]
}

func (m *Maker) bits(kind reflect.Kind) uint64 {
	switch r := m.random; {
	case kind == reflect.Float32:
		return uint64(math.Float32bits(float32(m.float())))
	case kind == reflect.Float64:
		return math.Float64bits(m.float())
	case kind == reflect.Bool:
		return r.Uint64N(2)
	case m.flavour == tied:
		return r.Uint64N(7) - 3
	case r.IntN(16) == 0:
		return uint64(edge(r))
	default:
		return r.Uint64()
	}
}

func (m *Maker) float() float64 {
	switch r := m.random; {
	case m.exact || m.flavour == tied:
		return math.Copysign(float64(r.IntN(4)), r.Float64()-0.5)
	case m.flavour == special && r.IntN(m.N+2) == 0:
		return pick(r, math.NaN(), math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1e-42)
	default:
		return r.NormFloat64() * 4
	}
}

func shorten[T any](m *Maker, s []T) []T {
	if n := len(s) - 1; len(m.blocks) == m.short && n >= 0 {
		return s[:n:n]
	}
	return s
}

// Slice returns n random elements.
func Slice[T any](m *Maker, n int) []T { return shorten(m, allocate[T](m, n)) }

// Pointer returns a random variable.
func Pointer[T any](m *Maker) *T { return &allocate[T](m, 1)[0] }

// Number returns a random value.
func Number[T any](m *Maker) T { return *Pointer[T](m) }

// Nested returns that many random rows of n elements.
func Nested[T any](m *Maker, count, n int) (rows [][]T) {
	all := Slice[T](m, count*n)
	for i := range count {
		end := min((i+1)*n, len(all))
		rows = append(rows, all[i*n:end:end])
	}
	return rows
}

// Ragged is Nested, with some rows shorter, in half of all launches.
func Ragged[T any](m *Maker, count, n int) [][]T {
	rows := Nested[T](m, count, n)
	for i := 0; i < count && m.seed%2 == 0; i++ {
		rows[i] = rows[i][pick(m.random, 0, len(rows[i]), m.random.IntN(len(rows[i])+1)):]
	}
	return rows
}

// Indexes returns n numbers below a limit.
func Indexes(m *Maker, n, limit int) []int32 {
	s := allocate[int32](m, n)
	for i := range s {
		s[i] = m.random.Int32N(int32(max(limit, 1)))
	}
	if m.flavour == faulty && n > 0 {
		s[pick(m.random, 0, n-1, m.random.IntN(n))] = pick(m.random, -1, int32(limit))
	}
	return shorten(m, s)
}

// Codes is Indexes, in bytes.
func Codes(m *Maker, n, limit int) []uint8 {
	indexes := Indexes(m, n, min(limit, 256))
	s := allocate[uint8](m, len(indexes))
	for i, v := range indexes {
		s[i] = uint8(v)
	}
	return s
}

// Offsets returns the bounds of that many rows, each of up to n elements.
func Offsets(m *Maker, count, n int) []int32 {
	s := allocate[int32](m, count+1)
	s[0] = 0
	for i := range count {
		s[i+1] = s[i] + int32(pick(m.random, 0, n, m.random.IntN(n+1)))
	}
	return shorten(m, s)
}

// save returns a copy of all the memory.
func (m *Maker) save() (saved [][]byte) {
	for _, b := range m.blocks {
		saved = append(saved, bytes.Clone(b.bytes))
	}
	return saved
}

func (m *Maker) restore(saved [][]byte) {
	for i, b := range m.blocks {
		copy(b.bytes, saved[i])
	}
}

// differ returns the first number that is not as it was saved. Go leaves padding open, and the bits of a NaN.
func (m *Maker) differ(saved [][]byte) error {
	for i, b := range m.blocks {
		if bytes.Equal(b.bytes, saved[i]) {
			continue
		}
		for at := 0; at < len(b.bytes); at += b.size {
			for _, s := range b.scalars {
				got, want := b.bytes[at+s.offset:][:s.size], saved[i][at+s.offset:][:s.size]
				if !bytes.Equal(got, want) && s.show(got) != s.show(want) {
					return fmt.Errorf("memory %d has %s in element %d, at byte %d; in Go it has %s", i+1, s.show(got), at/b.size-b.before, s.offset, s.show(want))
				}
			}
		}
	}
	return nil
}

func (s scalar) show(data []byte) string {
	var word [8]byte
	copy(word[:], data)
	switch bits := binary.LittleEndian.Uint64(word[:]); s.kind {
	case reflect.Float32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	case reflect.Float64:
		return fmt.Sprint(math.Float64frombits(bits))
	default:
		return fmt.Sprintf("%#x", bits)
	}
}
