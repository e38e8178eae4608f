package opencl

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// sendHeaders returns the launch's headers buffer, and notes in offsets where each direct node's mirror starts.
//
// Memory in the arena is mirrored at its offset there, which may be far into a block that many launches have filled.
// So the image holds only the mirrors, end to end, and the rest of the buffer is left as it is.
func (p *placer) sendHeaders(set *args.Set, offsets []int, stop <-chan struct{}) (cl.Buffer, error) {
	pieces, arena := p.layOutMirrors(set)
	size, direct := 0, 0
	for _, piece := range pieces {
		size = max(size, piece.offset+piece.size)
	}
	for _, b := range set.Bundles {
		if b.MirrorSize > 0 {
			size = max(size, b.Base+b.MirrorSize)
		}
	}
	size = (size + 7) &^ 7
	for i := range offsets {
		if span := &set.Spans[i]; span.Headers && span.Bundled {
			offsets[i] = set.MirrorOf(span)
		} else if span.Headers && span.Direct {
			offsets[i], direct = size+direct, (direct+int(span.Size)+7)&^7
		}
	}
	if size+direct == 0 {
		return p.nothing, nil
	}
	p.image = slices.Grow(p.image[:0], arena+direct)[:arena+direct]
	clear(p.image)
	for i := 0; set.Layout.Stores && i < len(set.Spans); i++ {
		if span := &set.Spans[i]; len(span.Stores) > 0 && span.Size > 0 {
			place := &p.places[region.Search(p.places, span.Start())]
			markStores(span, p.image[place.mirror+int(span.Start()-place.Start()):])
		}
	}
	for i := range set.Spans {
		var at int
		switch span := &set.Spans[i]; {
		case !span.Headers || span.Size == 0 || span.Bundled:
			continue
		case span.Direct:
			at = arena + offsets[i] - size
		default:
			place := &p.places[region.Search(p.places, span.Start())]
			at = place.mirror + int(span.Start()-place.Start())
		}
		if err := p.mirrorLinks(set, &set.Spans[i], p.image[at:]); err != nil {
			return 0, err
		}
	}
	if p.pieces = pieces; direct > 0 {
		p.pieces = append(pieces, mirror{arena, size, direct})
	}
	if len(set.Bundles) > 0 {
		b, err := p.joinMirrors(set, size+direct, stop)
		if err != nil {
			return 0, err
		}
		p.mirrors = b
		return b.Buffer, nil
	}
	if err := p.uploadMirrors(size+direct, stop); err != nil {
		return 0, err
	}
	p.mirrors = p.headers
	return p.headers.Buffer, nil
}

// A mirror is bytes of the image, and their offset in the headers buffer.
type mirror struct{ start, offset, size int }

// layOutMirrors gives room in the image to the places in the arena whose links the kernel follows, and returns those
// pieces and their total size. Places that are neighbours but for padding make one piece.
func (p *placer) layOutMirrors(set *args.Set) (pieces []mirror, size int) {
	for i := range set.Spans {
		if span := &set.Spans[i]; span.Headers && !span.Direct && span.Size > 0 {
			p.places[region.Search(p.places, span.Start())].mirrored = true
		}
	}
	pieces = p.pieces[:0]
	end := -8 // of the last piece, in the buffer
	for i := range p.places {
		place := &p.places[i]
		if !place.mirrored {
			continue
		}
		if place.offset < end || place.offset >= end+8 {
			pieces = append(pieces, mirror{start: size, offset: place.offset})
		}
		last := &pieces[len(pieces)-1]
		end, place.mirror = place.offset+int(place.Size), last.start+place.offset-last.offset
		last.size, size = end-last.offset, place.mirror+int(place.Size)
	}
	return pieces, size
}

// uploadMirrors sends the pieces to a headers buffer of that size. Small ones reuse the last launch's, behind it in
// the queue.
func (p *placer) uploadMirrors(size int, stop <-chan struct{}) error {
	if p.headers != nil && size <= p.headers.size {
		p.addPieces(p.headers)
		if small, err := p.copier.startSmall(device.Uploaded); small {
			return err
		}
	}
	b, err := p.temporary(size, 0, stop)
	if err != nil {
		return err
	}
	p.replace(&p.headers, b)
	p.addPieces(p.headers)
	return p.copier.upload(stop)
}

// addPieces makes the pieces the transfer, to a headers buffer.
func (p *placer) addPieces(headers *block) {
	p.copier.transfer.reset()
	for _, m := range p.pieces {
		p.copier.transfer.add(extent{region.Of(p.image[m.start:][:m.size]), headers, m.offset})
	}
}

// mirrorLinks writes the device's form of a span's links.
func (p *placer) mirrorLinks(set *args.Set, span *args.Span, image []byte) error {
	from := span.Links()
	for j := range span.Pointers {
		link := &span.Pointers[j]
		for i := range uintptr(span.Len) {
			t, err := link.Peek(unsafe.Add(from, i*span.Stride), set.Made)
			if err != nil {
				return err
			}
			offset, ok := p.offsetOf(set, t)
			if !ok {
				return args.ErrChanged(t.Node)
			}
			w := link.Mirror(t, offset)
			words := [...]uint64{w.First, w.Second, w.Third}
			for k, word := range words[:link.Words()] {
				at := image[i*span.Stride+link.Offset+uintptr(8*k):]
				if old := binary.LittleEndian.Uint64(at); old != 0 && old != args.Unmirrored && old != word {
					return args.ErrTwoPointers
				}
				binary.LittleEndian.PutUint64(at, word)
			}
		}
	}
	return nil
}

// offsetOf returns where a target starts in its object, and whether the launch has it.
func (p *placer) offsetOf(set *args.Set, t args.Target) (offset int, ok bool) {
	r := t.Range()
	if r.Size == 0 || t.Node.Direct {
		return 0, true
	}
	if offset, ok = set.Bundled(t); ok {
		return offset, true
	}
	j := region.Search(p.places, r.Start())
	if j == len(p.places) || !p.places[j].Contains(r) {
		return 0, false
	}
	return p.places[j].at(r.Start()), true
}
