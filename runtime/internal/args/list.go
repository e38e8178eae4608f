package args

import "unsafe"

// A List is the mirror of a long slice of strings or rows, with one word for each, from which the device makes the
// two or three that kernels load. The mirror of short strings would otherwise be as large as they are.
//
// A word is 0 for nil. Otherwise it has ListPointer, and the length above an offset of ListOffsetBits.
type List struct {
	Offset, Len int // in the walk's mirror; in links
	Words       int // of a link there
	Object      int // that the pointers name
	Pieces      []Piece
}

// The parts of a list's word.
const (
	ListPointer    uint64 = 1 << 63
	ListOffsetBits        = 39
)

// leastList is how many links it takes to pay for another command.
const leastList = 1 << 16

// listable reports whether a root of a pack can be a list.
func (w *Walk) listable(t Target, base int) bool {
	n := t.Node
	if t.Len < leastList || len(n.Pointers) != 1 {
		return false
	}
	link := &n.Pointers[0]
	return w.toLeaves(link) && uintptr(link.Words())*wordSize == n.Stride &&
		uint64(w.longestLink) < ListPointer>>ListOffsetBits && uint64(base+w.DataSize) < 1<<ListOffsetBits
}

func (w *Walk) list(t Target, base int) List {
	const step = chunkBytes / 32 // small pieces share out evenly
	link := &t.Node.Pointers[0]
	l := List{Offset: w.mirrors[t.Node.Number], Len: t.Len, Words: link.Words(), Object: link.To.Object}
	for first := 0; first < t.Len; first += step {
		l.Pieces = append(l.Pieces, Piece{8 * first, 8 * min(step, t.Len-first), func(to []byte) error {
			return w.fillList(unsafe.Slice((*uint64)(unsafe.Pointer(&to[0])), len(to)/8), t.Node, unsafe.Add(t.Data, uintptr(first)*t.Node.Stride), base)
		}})
	}
	return l
}

// fillList is [Walk.offset] for many links. It makes no calls, which would double its time.
func (w *Walk) fillList(words []uint64, n *Node, at unsafe.Pointer, base int) error {
	link := &n.Pointers[0]
	s, stride, size := w.nodes[link.To.Number].space, n.Stride, link.To.Stride
	longest, start, end := uintptr(w.longestLink), uintptr(base+s.offset), uintptr(base+w.DataSize)
	var c *chunk // the last link's
	for i := range words {
		h := (*bareHeader)(unsafe.Add(at, uintptr(i)*stride))
		address, length := h.address, h.len
		word := ListPointer | uint64(length)<<ListOffsetBits
		if length*size == 0 {
			if words[i] = word; link.Load(unsafe.Pointer(h)).Data == nil {
				words[i] = 0
			}
			continue
		}
		if c == nil || address/granule-c.first >= chunkBits {
			if c = s.granules.find(address / granule); c == nil {
				return ErrChanged(link.To)
			}
		}
		rank := c.rankOf(address / granule)
		offset := start + uintptr(rank)*granule + address%granule
		if rank < 0 || length > longest || offset+length*size > end {
			return ErrChanged(link.To)
		}
		words[i] = word | uint64(offset)
	}
	return nil
}
