package args

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// A Piece is a part of a walk's bytes in the arena or the headers buffer. Pieces can be made in any order, and at once.
type Piece struct {
	Offset, Size int

	// Fill writes the piece to memory of its size, which is aligned to a word.
	Fill func(to []byte) error
}

const chunkBytes = chunkBits * granule

// layOut gives everything its offset, once it is marked.
func (w *Walk) layOut() {
	if w.graph != nil {
		w.DataSize = w.graph.room
		for _, s := range w.spaces {
			for _, c := range s.granules.chunks {
				_, end := w.graph.imageWithin(c.first*granule, chunkBytes)
				w.MirrorSize = max(w.MirrorSize, end)
			}
		}
	} else {
		for _, headers := range [...]bool{true, false} {
			for _, s := range w.spaces {
				if s.headers == headers {
					s.offset = w.DataSize
					w.DataSize += granule * s.granules.rank()
				}
			}
			if headers {
				w.MirrorSize = w.DataSize
			}
		}
	}
	w.mirrors = make([]int, len(w.nodes))
	for _, t := range w.starts {
		if t.Node.Direct && t.Node.Headers {
			w.mirrors[t.Node.Number] = w.MirrorSize
			w.MirrorSize += int(t.Range().Size)
		}
	}
}

// offset returns where the walk has a target, or -1 if it does not.
func (w *Walk) offset(t Target) int {
	if w.graph != nil {
		return w.graph.offsetOf(t.Range())
	}
	s, address := w.nodes[t.Node.Number].space, uintptr(t.Data)
	if s == nil {
		return -1
	}
	rank := s.granules.rankOf(address / granule)
	if rank < 0 {
		return -1
	}
	offset := s.offset + rank*granule + int(address%granule)
	if offset+t.Len*int(t.Node.Stride) > w.DataSize {
		return -1
	}
	return offset
}

// SameData reports whether two packs since one Wait have the same bytes in the arena, as those of two kernels often do.
// Equal granules are not enough: the host may have changed the part of one that only the later pack needs.
func (w *Walk) SameData(other *Walk) bool {
	if w == other {
		return true
	}
	pairs := map[[2]*Node]bool{}
	return slices.EqualFunc(w.starts, other.starts, func(a, b Target) bool {
		return a.Data == b.Data && a.Len == b.Len && sameReach(a.Node, b.Node, pairs)
	}) && slices.EqualFunc(w.spaces, other.spaces, func(a, b *space) bool {
		return a.offset == b.offset && a.read == b.read && a.granules.equal(&b.granules)
	})
}

// sameReach reports whether two nodes are sure to lead to the same memory. Pairs has those that are being compared.
func sameReach(a, b *Node, pairs map[[2]*Node]bool) bool {
	if a == b || pairs[[2]*Node{a, b}] {
		return true
	}
	pairs[[2]*Node{a, b}] = true
	return a.Type == b.Type && a.Direct == b.Direct && a.Roomy == b.Roomy && (a.Direct || a.Read == b.Read) &&
		slices.EqualFunc(a.Pointers, b.Pointers, func(x, y Link) bool {
			return x.Offset == y.Offset && x.Form == nil && y.Form == nil && sameReach(x.To, y.To, pairs)
		})
}

// memmove is copy, unseen by the race detector and by checkptr. A run of granules crosses from one allocation to the
// next, and its ends may hold a neighbour's bytes, which no kernel looks at. That neighbour may be free, so the source
// is no pointer. See go.dev/issue/67401.
//
//go:linkname memmove runtime.memmove
func memmove(to unsafe.Pointer, from, size uintptr)

// Data returns the pieces of a pack that the kernel reads. They are read from the host's memory when they are made.
func (w *Walk) Data() (pieces []Piece) {
	for _, s := range w.spaces {
		if !s.read {
			continue
		}
		for _, c := range s.granules.chunks {
			pieces = append(pieces, Piece{s.offset + c.rank*granule, c.count * granule, func(to []byte) error {
				c.runs(func(first, count uintptr) {
					memmove(unsafe.Pointer(&to[0]), first*granule, count*granule)
					to = to[count*granule:]
				})
				return nil
			}})
		}
	}
	return pieces
}

// Mirror returns the pieces of the walk's mirror, for an arena that has its data from base on. If terse is set,
// it leaves out the roots that can be lists, and returns those.
func (w *Walk) Mirror(base int, terse bool) (pieces []Piece, lists []List) {
	for _, s := range w.spaces {
		if !s.headers {
			continue
		}
		for _, c := range s.granules.chunks {
			p := Piece{Offset: s.offset + c.rank*granule, Size: c.count * granule}
			if w.graph != nil {
				start, end := w.graph.imageWithin(c.first*granule, chunkBytes)
				p.Offset, p.Size = start, end-start
			}
			offset := p.Offset
			p.Fill = func(to []byte) error { return w.mirrorChunk(s, c, offset, w.newMirror(to, base)) }
			pieces = append(pieces, p)
		}
	}
	for _, t := range w.starts {
		if !t.Node.Direct || !t.Node.Headers {
			continue
		}
		if l, ok := w.listOf(t, base); ok {
			if l.Pieces = w.listPieces(l, t, base, terse); terse {
				lists = append(lists, l)
			} else {
				pieces = append(pieces, l.Pieces...)
			}
			continue
		}
		stride := int(t.Node.Stride)
		for first, size := 0, t.Len*stride; first < size; first += chunkBytes {
			pieces = append(pieces, Piece{w.mirrors[t.Node.Number] + first, min(chunkBytes, size-first), func(to []byte) error {
				m := w.newMirror(to, base)
				for at := first - first%stride; at < first+len(to) && m.err == nil; at += stride {
					m.element(t.Node, unsafe.Add(t.Data, at), at-first)
				}
				return m.err
			}})
		}
	}
	return pieces, lists
}

// mirrorChunk mirrors the elements that have bytes in a chunk, which starts at that offset.
func (w *Walk) mirrorChunk(s *space, c *chunk, offset int, m *mirror) error {
	start := c.first * granule
	for i, own := range w.nodes {
		n := &w.layout.Nodes[i]
		if own.space != s || own.elements == nil || !n.Headers {
			continue
		}
		own.elements.between((start-min(start, n.Stride-wordSize))/wordSize, (start+chunkBytes-1)/wordSize, func(word uintptr) {
			at := pointerTo(word * wordSize)
			if w.graph != nil {
				m.element(n, at, w.graph.imageOffset(at)-offset)
			} else {
				m.element(n, at, w.offset(Target{Node: n, Data: at, Len: 1})-offset)
			}
		})
	}
	return m.err
}

// A mirror is a piece of the headers buffer that is being written.
type mirror struct {
	*Walk
	words []uint64
	base  int
	err   error
}

func (w *Walk) newMirror(to []byte, base int) *mirror {
	clear(to)
	return &mirror{Walk: w, words: unsafe.Slice((*uint64)(unsafe.Pointer(&to[0])), len(to)/8), base: base}
}

// ErrTwoPointers is the error for a word of the headers buffer that would need two values.
var ErrTwoPointers = errors.New("two of its arguments lead to the same memory, and follow a pointer there as different types")

// ErrChanged returns the error for a link to memory that the launch did not find.
func ErrChanged(n *Node) error {
	return fmt.Errorf("argument %s has changed since the launch; leave it alone until Wait returns", n.Name)
}

// element writes the links of an element that starts at an offset from the piece, as far as they lie within it.
func (m *mirror) element(n *Node, at unsafe.Pointer, offset int) {
	for i := range n.Pointers {
		link := &n.Pointers[i]
		t, err := link.Follow(at, m.made)
		if err != nil {
			m.err = err
			return
		}
		place := 0
		if t.Range().Size > 0 {
			if place = m.offset(t); place < 0 {
				m.err = ErrChanged(t.Node)
				return
			}
			place += m.base
		}
		w, first := link.Mirror(t, place), (offset+int(link.Offset))>>3
		m.set(first, w.First)
		m.set(first+1, w.Second)
		m.set(first+2, w.Third)
	}
}

func (m *mirror) set(i int, word uint64) {
	if word == 0 || uint(i) >= uint(len(m.words)) {
		return
	}
	if old := m.words[i]; old != 0 && old != word {
		m.err = ErrTwoPointers
	}
	m.words[i] = word
}
