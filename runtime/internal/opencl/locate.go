package opencl

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
)

// buffer returns the buffer of a direct node.
func (p *placer) buffer(span *args.Span, stop <-chan struct{}) (argument, error) {
	switch {
	case span.Size == 0 || !span.Resident():
		return bufferArgument(p.nothing), nil
	case !span.Copied:
		return bufferArgument(p.locate(span.Range).block.Buffer), nil
	case span.Copy != nil:
		return bufferArgument(p.find(span.Value(), nil).block.Buffer), nil
	}
	// The argument struct serves this launch alone.
	offset := p.offset(span)
	b, err := p.temporary(offset+int(span.Size), 0, stop)
	if err != nil {
		return argument{}, err
	}
	p.copier.transfer.add(extent{span.Range, b, offset})
	return bufferArgument(b.Buffer), p.copier.upload(stop)
}

// offset returns where a direct node starts in its buffer.
func (p *placer) offset(span *args.Span) int {
	switch {
	case span.Size == 0 || !span.Resident():
		return 0
	case !span.Copied:
		return p.locate(span.Range).offset
	case span.Copy != nil:
		return p.find(span.Value(), nil).offset
	}
	return int(span.Start() % 8)
}

// An argumentCopy is an argument's memory, and the start of the block that a raw kernel finds it at.
type argumentCopy struct{ home, start extent }

// bindPointers completes a call's arguments. A raw kernel takes no offsets, and a sub-buffer would need alignment, so
// memory that does not start its buffer is copied to one of its own.
func (p *placer) bindPointers(c *Call, regions []args.Region, stop <-chan struct{}) (copies []argumentCopy, err error) {
	for i, span := range c.Args.Spans {
		if !span.Read {
			continue
		}
		if c.arguments[i] = bufferArgument(p.nothing); span.Size == 0 {
			continue
		}
		r := regions[region.Search(regions, span.Start())]
		if r.Written && r.Ptr != span.Ptr {
			return nil, fmt.Errorf("argument %s overlaps another, from a different start, and one of them is written; "+
				"pass one slice and an offset", span.Name)
		}
		at := p.locate(r.Clip(span.Start(), r.End()))
		if at.offset != 0 {
			j := slices.IndexFunc(copies, func(d argumentCopy) bool { return d.home.Ptr == span.Ptr })
			if j < 0 {
				b, err := p.temporary(int(at.Size), 0, stop)
				if err != nil {
					return nil, err
				}
				j, copies = len(copies), append(copies, argumentCopy{at, extent{at.Range, b, 0}})
				if err := p.copier.copyWithin(copies[j].start, at); err != nil {
					return nil, err
				}
			}
			at = copies[j].start
		}
		c.arguments[i] = bufferArgument(at.block.Buffer)
	}
	return copies, nil
}

// copyBack follows a raw kernel, and copies home what it wrote to those copies.
func (p *placer) copyBack(c *Call, copies []argumentCopy) error {
	for _, span := range c.Args.Spans {
		i := slices.IndexFunc(copies, func(d argumentCopy) bool { return d.home.Ptr == span.Ptr })
		if span.Written && span.Size > 0 && i >= 0 {
			d := copies[i]
			if err := p.copier.copyWithin(d.home.part(span.Start(), span.End()), d.start.part(span.Start(), span.End())); err != nil {
				return err
			}
		}
	}
	return nil
}
