package opencl

import (
	"encoding/binary"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
)

// mirror builds the headers buffer's contents in the placer's image, and notes in offsets where each direct node's mirror starts.
func (p *placer) mirror(set *args.Set, offsets []int) {
	size := 0
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Headers && !span.Direct && span.Size > 0 {
			size = max(size, p.locate(span.Range, nil).offset+int(span.Size))
		}
	}
	for i := range offsets {
		if span := &set.Spans[i]; span.Headers && span.Direct {
			offsets[i] = (size + 7) &^ 7
			size = offsets[i] + int(span.Size)
		}
	}
	p.image = slices.Grow(p.image[:0], size)[:size]
	clear(p.image)
	for i := range set.Spans {
		switch span := &set.Spans[i]; {
		case !span.Headers || span.Size == 0:
		case span.Direct:
			p.mirrorLinks(set, span, p.image[offsets[i]:])
		default:
			p.mirrorLinks(set, span, p.image[p.locate(span.Range, nil).offset:])
		}
	}
}

func (p *placer) mirrorLinks(set *args.Set, span *args.Span, image []byte) {
	for _, link := range span.Pointers {
		target := &set.Layout.Nodes[link.Node]
		for i := range span.Len {
			h := link.Load(span.Element(i))
			if h.Data == nil {
				continue
			}
			offset := 0
			if r := (region.Range{Ptr: h.Data, Size: uintptr(h.Len) * target.Stride}); !target.Direct && r.Size > 0 {
				offset = p.locate(r, set.KeptAt(r)).offset
			}
			words := [...]uint64{format.Pointer(link.Node, int64(offset)), uint64(h.Len), uint64(h.Len)}
			for w, word := range words[:link.Words()] {
				binary.LittleEndian.PutUint64(image[uintptr(i)*span.Stride+link.Offset+uintptr(8*w):], word)
			}
		}
	}
}
