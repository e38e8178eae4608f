package crosscheck

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"go/types"
	"math"
	"reflect"
	"slices"
	"sort"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/probe"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// A launch that reaches more memory than this is not checked.
const maxImage = 64 << 20

// An image is a copy of all the memory that a launch's arguments lead to, whether the kernel follows them or not.
type image struct {
	*trace
	interp.Memory

	spans   []*span
	direct  map[*ir.Object]*span
	tables  map[unsafe.Pointer]unsafe.Pointer // by map
	given   map[int]reflect.Type
	unknown bool
	regions []region
	before  []byte
	slots   []slot
}

// A span is what one pointer, slice or string refers to.
type span struct {
	object    *ir.Object // nil if the kernel does not follow it
	host      unsafe.Pointer
	length    int64 // with the spare elements
	spare     int64
	elem      types.Type
	reflected reflect.Type // elem
	interp.Span
	links []target // for each link of each element
}

// A target is the value of a link: the tags of an interface or a function, and then a pointer unless that is nil.
type target struct {
	tags []*ir.Object
	*span
}

// A region is spans that overlap, joined.
type region struct {
	host unsafe.Pointer
	interp.Span
}

func (r region) live() []byte { return unsafe.Slice((*byte)(r.host), r.End-r.Start) }

// capture returns the image of a launch's arguments, or nil if that would be too large. Known is false, and the image
// nil, if they hold a type or a function that the kernel has no code for.
func capture(t *trace, l *probe.Launch) (_ *image, known bool) {
	m := &image{trace: t, direct: map[*ir.Object]*span{}, tables: map[unsafe.Pointer]unsafe.Pointer{}, given: l.Types}
	if !m.walk(l.Args, l.ArgsType) || !m.arrange() {
		return nil, !m.unknown
	}
	m.Bytes = m.read()
	m.before = bytes.Clone(m.Bytes)
	m.describe()
	m.findSlots()
	return m, true
}

func (m *image) walk(root unsafe.Pointer, args reflect.Type) bool {
	type visit struct {
		object *ir.Object
		host   unsafe.Pointer
		length int64
		spare  int64
		shape  *shape
	}
	seen := map[visit]*span{}
	m.spans = []*span{{object: m.objects[0], host: root, length: 1, elem: m.args, reflected: args}}
	add := func(s span) *span {
		v := visit{s.object, s.host, s.length, s.spare, m.shapes.of(s.elem)}
		if seen[v] == nil {
			seen[v] = &s
			m.spans = append(m.spans, &s)
		}
		return seen[v]
	}
	for i := 0; i < len(m.spans); i++ {
		s := m.spans[i]
		y := m.shapes.of(s.elem)
		if s.length > format.MaxLength || y.size > 0 && s.length > maxImage/y.size {
			return false
		}
		s.End = s.length * y.size
		for e := int64(0); e < s.length && len(y.links) > 0; e++ {
			for _, k := range y.links {
				at := unsafe.Add(s.host, e*y.size+k.offset)
				var to target
				if k.elem == nil {
					h, known := m.hold(s, k, at)
					if m.unknown = !known; m.unknown {
						return false
					}
					if to.tags = h.tags; h.span.host != nil {
						to.span = add(h.span)
					}
				} else if next := k.load(at, typeAt(s.reflected, k.path)); next.host != nil {
					for _, next.object = range m.targets(s.object, k.path) {
						if next.object != nil && node(next.object).Roomy() {
							room := *(*int64)(unsafe.Add(at, 16))
							next.length, next.spare = room, room-next.length
						}
						to.span = add(next)
					}
				}
				s.links = append(s.links, to)
			}
		}
	}
	return true
}

// load returns what the pointer, slice or string at that address refers to, which is of type t.
func (k link) load(at unsafe.Pointer, t reflect.Type) span {
	s := span{host: *(*unsafe.Pointer)(at), length: 1, elem: k.elem, reflected: reflect.TypeFor[byte]()}
	if k.words > 1 {
		s.length = *(*int64)(unsafe.Add(at, 8))
	}
	if t.Kind() != reflect.String {
		s.reflected = t.Elem()
	} else if s.length == 0 {
		s.host = nil
	}
	return s
}

// arrange gives each span its position.
func (m *image) arrange() bool {
	const alignment = 16 // of a wide access
	address := func(p unsafe.Pointer) int64 { return int64(uintptr(p)) }
	var last region
	for _, s := range slices.SortedFunc(slices.Values(m.spans), func(a, b *span) int { return cmp.Compare(address(a.host), address(b.host)) }) {
		size := s.End
		if size == 0 {
			continue
		}
		if s.Start = last.Start + address(s.host) - address(last.host); s.Start >= last.End {
			s.Start = (last.End/alignment+1)*alignment + address(s.host)%alignment
			last = region{s.host, interp.Span{Start: s.Start}}
			m.regions = append(m.regions, last)
		}
		s.End = s.Start + size
		last.End = max(last.End, s.End)
		m.regions[len(m.regions)-1] = last
	}
	return last.End <= maxImage
}

// read returns the host's memory as it is now.
func (m *image) read() (data []byte) {
	if n := len(m.regions); n > 0 {
		data = make([]byte, m.regions[n-1].End)
	}
	for _, r := range m.regions {
		copy(data[r.Start:], r.live())
	}
	return data
}

// restore puts the host's memory back. It returns that as it was, and the parts that had changed.
func (m *image) restore() (after []byte, changed []interp.Span) {
	const chunk = 256
	after = m.read()
	for _, r := range m.regions {
		live := r.live()
		for start := r.Start; start < r.End; start += chunk {
			end := min(start+chunk, r.End)
			if bytes.Equal(after[start:end], m.before[start:end]) {
				continue
			}
			changed = append(changed, interp.Span{Start: start, End: end})
			for i := start; i < end; i++ {
				if after[i] != m.before[i] { // the others may be read-only, or pointers
					live[i-r.Start] = m.before[i]
				}
			}
		}
	}
	return after, changed
}

// describe tells the interpreter where each node is, and where its pointers lead.
func (m *image) describe() {
	numbers := map[*ir.Object]int{nil: 0}
	m.Arguments = []*interp.Argument{{}}
	for _, o := range m.objects {
		if m.passed[o] {
			numbers[o] = len(m.Arguments)
			m.Arguments = append(m.Arguments, &interp.Argument{Object: o, Copied: o.Host.Fixed()})
		}
	}
	for _, tag := range m.memory.Tags {
		numbers[tag] = len(m.Arguments)
		m.Arguments = append(m.Arguments, &interp.Argument{Object: tag})
	}
	for _, s := range m.spans {
		a := m.Arguments[numbers[s.object]]
		if a.Spans = append(a.Spans, s.Span); s.object != nil && s.object.Host.Direct() {
			a.Base, m.direct[s.object] = s.Start, s
		}
	}
	for _, s := range m.spans {
		a, y := m.Arguments[numbers[s.object]], m.shapes.of(s.elem)
		for i, to := range s.links {
			if to.span == nil && to.tags == nil {
				continue
			}
			if a.Headers == nil {
				a.Headers = map[int64]interp.Header{}
			}
			k := y.links[i%len(y.links)]
			at := s.Start + int64(i/len(y.links))*y.size + k.offset
			for _, tag := range to.tags {
				a.Headers[at], at = interp.Header{Argument: numbers[tag] + 1}, at+8
			}
			if to.span == nil {
				continue
			}
			a.Headers[at] = interp.Header{Argument: numbers[to.object] + 1, Value: to.Start - m.Arguments[numbers[to.object]].Base}
			for word := int64(1); word < k.words; word++ {
				a.Headers[at+8*word] = interp.Header{Value: [...]int64{1: to.length - to.spare, 2: to.length}[word]}
			}
		}
	}
	for _, a := range m.Arguments {
		a.Spans = joined(a.Spans)
	}
}

// joined sorts spans, and joins those that overlap or touch.
func joined(spans []interp.Span) []interp.Span {
	sort.Slice(spans, func(i, j int) bool { return spans[i].Start < spans[j].Start })
	all := spans[:0]
	for _, s := range spans {
		if n := len(all) - 1; n >= 0 && s.Start <= all[n].End {
			all[n].End = max(all[n].End, s.End)
		} else {
			all = append(all, s)
		}
	}
	return all
}

func word(data []byte, size int64, signed bool) int64 {
	var padded [8]byte
	copy(padded[:], data[:size])
	n := int64(binary.LittleEndian.Uint64(padded[:]))
	if spare := 64 - 8*size; signed {
		return n << spare >> spare
	}
	return n
}

// differ returns the first number in a part of the interpreter's memory that is not as Go left it.
func (m *image) differ(want []byte, part interp.Span) error {
	if bytes.Equal(m.Bytes[part.Start:part.End], want[part.Start:part.End]) {
		return nil
	}
	for at := part.Start; at < part.End; at++ {
		if m.Bytes[at] == want[at] {
			continue
		}
		s := m.spanAt(at)
		number, ok := scalarAt(types.NewArray(s.elem, s.length), at-s.Start)
		if !ok {
			continue
		}
		start := s.Start + number.offset
		if got, want := number.show(m.Bytes[start:]), number.show(want[start:]); got != want {
			name := "memory that the kernel does not follow"
			if s.object != nil {
				name = s.object.Name
			}
			return fmt.Errorf("%s%s is %s; in Go it is %s", name, number.name, got, want)
		}
	}
	return nil
}

// spanAt returns a span that holds a position, and if it can, one that the kernel writes.
func (m *image) spanAt(at int64) (found *span) {
	for _, s := range m.spans {
		if s.Start <= at && at < s.End && (found == nil || m.marks[s.object].Written) {
			found = s
		}
	}
	return found
}

// show gives all NaNs one text, since Go leaves their bits open.
func (s scalar) show(data []byte) string {
	switch n := word(data, s.size, s.info&(types.IsUnsigned|types.IsBoolean) == 0); {
	case s.info&types.IsFloat != 0 && s.size == 4:
		return fmt.Sprint(math.Float32frombits(uint32(n)))
	case s.info&types.IsFloat != 0:
		return fmt.Sprint(math.Float64frombits(uint64(n)))
	case s.info&types.IsUnsigned != 0:
		return fmt.Sprint(uint64(n))
	default:
		return fmt.Sprint(n)
	}
}
