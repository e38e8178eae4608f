package args

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
)

// A List is the mirror of a long slice of strings or rows, with one number for each, from which the device makes the
// two or three words that kernels load. The mirror of short strings would otherwise be as large as they are.
//
// A number is 0 for nil. Otherwise it has the length in its low bits, and above those the offset plus one. Numbers are
// little-endian, and take as few bytes as the largest may need.
type List struct {
	Offset, Len int // in the walk's mirror; in links
	Words       int // of a link there
	Object      int // that the pointers name
	Width       int // of a number, in bytes
	LengthBits  int
	Pieces      []Piece
}

// leastList is how many links it takes to pay for another command.
const leastList = 1 << 16

// listOf returns the list for a root of a pack, without its pieces, and reports whether there can be one.
func (w *Walk) listOf(t Target, base int) (List, bool) {
	n := t.Node
	if t.Len < leastList || len(n.Pointers) != 1 || !w.toLeaves(&n.Pointers[0]) {
		return List{}, false
	}
	l := List{Offset: w.mirrors[n.Number], Len: t.Len, Words: n.Pointers[0].Words(), Object: n.Pointers[0].To.Object}
	l.LengthBits = bits.Len(uint(w.longestLink))
	l.Width = (l.LengthBits + bits.Len(uint(base+w.DataSize+1)) + 7) / 8
	return l, uintptr(l.Words)*wordSize == n.Stride && l.Width <= 8
}

// listPieces returns the pieces of a root's list if terse is set, and otherwise those of the mirror that it stands for.
func (w *Walk) listPieces(l List, t Target, base int, terse bool) (pieces []Piece) {
	const step = chunkBytes / 32 // small pieces share out evenly
	for first := 0; first < t.Len; first += step {
		count, links := min(step, t.Len-first), unsafe.Add(t.Data, uintptr(first)*t.Node.Stride)
		if terse {
			pieces = append(pieces, Piece{l.Width * first, l.Width * count, func(to []byte) error {
				return w.fillList(to, l.Width, l.LengthBits, t.Node, links, base)
			}})
			continue
		}
		pieces = append(pieces, Piece{l.Offset + 8*l.Words*first, 8 * l.Words * count, func(to []byte) error {
			err := w.fillList(to[len(to)-8*count:], 8, l.LengthBits, t.Node, links, base)
			l.expand(unsafe.Slice((*uint64)(unsafe.Pointer(&to[0])), len(to)/8), count)
			return err
		}})
	}
	return pieces
}

// fillList is [Walk.offset] for many links, and writes their numbers. It makes no calls, which would double its time.
func (w *Walk) fillList(to []byte, width, lengthBits int, n *Node, links unsafe.Pointer, base int) error {
	link := &n.Pointers[0]
	s, stride, size := w.nodes[link.To.Number].space, n.Stride, link.To.Stride
	// A place is an offset plus one, and upTo counts a granule with those before it.
	start, end := uintptr(base+s.offset+1-granule), uintptr(base+w.DataSize+1)
	var (
		c       *chunk // the last link's
		lengths uintptr
	)
	for at, from := 0, uintptr(0); at < len(to); at, from = at+width, from+stride {
		h := *(*bareHeader)(unsafe.Add(links, from))
		var place uintptr
		if lengths |= h.len; h.len*size > 0 {
			if c == nil || h.address/granule-c.first >= chunkBits {
				if c = s.granules.find(h.address / granule); c == nil {
					return ErrChanged(link.To)
				}
			}
			i := h.address / granule % chunkBits / 64
			upTo := c.words[i].Load() << (^(h.address / granule) % 64)
			place = start + uintptr(c.rank+int(c.ranks[i])+bits.OnesCount64(upTo))*granule + h.address%granule
			if int64(upTo) >= 0 || place+h.len*size > end {
				return ErrChanged(link.To)
			}
		} else if h.address != 0 && link.Kind == reflect.Slice {
			place = 1
		}
		number := uint64(place)<<(lengthBits&63) | uint64(h.len)
		if at+8 <= len(to) {
			// The next number overwrites what is too much.
			binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(to)), at))[:], number)
			continue
		}
		for i := range width {
			to[at+i] = byte(number >> (8 * i))
		}
	}
	if lengths>>lengthBits != 0 {
		return ErrChanged(link.To)
	}
	return nil
}

// expand makes links of the numbers that some words end in, as a device would. No link overwrites a later number.
func (l *List) expand(words []uint64, count int) {
	arena, each, lengthBits := format.Pointer(l.Object, 0), l.Words, l.LengthBits&63
	for i, number := range words[len(words)-count:] {
		pointer, length := arena+number>>lengthBits-1, number&(1<<lengthBits-1)
		if number == 0 {
			pointer = 0
		}
		words[i*each], words[i*each+1], words[(i+1)*each-1] = pointer, length, length
	}
}
