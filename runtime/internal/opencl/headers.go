package opencl

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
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
	size = (size + 7) &^ 7
	for i := range offsets {
		if span := &set.Spans[i]; span.Headers && span.Direct {
			offsets[i], direct = size+direct, (direct+int(span.Size)+7)&^7
		}
	}
	if arena+direct == 0 {
		return p.nothing, nil
	}
	p.image = slices.Grow(p.image[:0], arena+direct)[:arena+direct]
	clear(p.image)
	for i := range set.Spans {
		var at int
		switch span := &set.Spans[i]; {
		case !span.Headers || span.Size == 0:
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
	p.pieces = append(pieces, mirror{arena, size, direct})
	if err := p.uploadMirrors(size+direct, stop); err != nil {
		return 0, err
	}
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
	add := func() {
		p.copier.transfer.reset()
		for _, m := range p.pieces {
			p.copier.transfer.add(extent{region.Of(p.image[m.start:][:m.size]), p.headers, m.offset})
		}
	}
	if p.headers != nil && size <= p.headers.size {
		add()
		if small, err := p.copier.startSmall(device.Uploaded); small {
			return err
		}
	}
	b, err := p.temporary(size, 0, stop)
	if err != nil {
		return err
	}
	p.replace(&p.headers, b)
	add()
	return p.copier.upload(stop)
}

var errTwoPointers = errors.New("two of its arguments lead to the same memory, and follow a pointer there as different types")

// mirrorLinks writes the device's form of a span's links.
func (p *placer) mirrorLinks(set *args.Set, span *args.Span, image []byte) error {
	value := span.Value()
	for _, link := range span.Pointers {
		target := &set.Layout.Nodes[link.Node]
		for i := range uintptr(span.Len) {
			address, length := link.Peek(value.Ptr, i*span.Stride)
			if address == 0 {
				continue
			}
			offset := 0
			if !target.Direct && length > 0 && target.Stride > 0 {
				j := region.Search(p.places, address)
				if j == len(p.places) || address < p.places[j].Start() || address+uintptr(length)*target.Stride > p.places[j].End() {
					return fmt.Errorf("argument %s has changed since the launch; leave it alone until Wait returns", target.Name)
				}
				offset = p.places[j].at(address)
			}
			words := [...]uint64{format.Pointer(target.Object, int64(offset)), uint64(length), uint64(length)}
			for w, word := range words[:link.Words()] {
				at := image[i*span.Stride+link.Offset+uintptr(8*w):]
				if old := binary.LittleEndian.Uint64(at); old != 0 && old != word {
					return errTwoPointers
				}
				binary.LittleEndian.PutUint64(at, word)
			}
		}
	}
	return nil
}
