package opencl

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
)

// send uploads bytes that serve this launch alone.
func (p *placer) send(r region.Range, stop <-chan struct{}) (extent, error) {
	offset := int(r.Start() % 8)
	b, err := p.temporary(offset+int(r.Size), stop)
	if err != nil {
		return extent{}, err
	}
	e := extent{r, b, offset}
	p.copier.transfer.add(e)
	return e, p.copier.upload(stop)
}

func (p *placer) buffer(span *args.Span, stop <-chan struct{}) (argument, error) {
	switch {
	case span.Size == 0 || !span.Copied && !span.Resident():
		return bufferArgument(p.nothing), nil
	case span.Copied:
		e, err := p.send(span.Range, stop)
		if err != nil {
			return argument{}, err
		}
		return bufferArgument(e.block.Buffer), nil
	}
	return bufferArgument(p.locate(span.Range, span.Kept).block.Buffer), nil
}

func (p *placer) offset(span *args.Span) int {
	switch {
	case span.Size == 0 || !span.Copied && !span.Resident():
		return 0
	case span.Copied:
		return int(span.Start() % 8)
	}
	return p.locate(span.Range, span.Kept).offset
}

// A detour is an argument's memory, and the start of the block that a raw kernel finds it at.
type detour struct{ home, start extent }

// bindPointers completes a call's arguments. A raw kernel takes no offsets, and a sub-buffer would need alignment, so
// memory that does not start its buffer makes a detour through one of its own.
func (p *placer) bindPointers(c *Call, regions []args.Region, stop <-chan struct{}) (detours []detour, err error) {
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
		at := p.locate(r.Clip(span.Start(), r.End()), r.Kept)
		if at.offset != 0 {
			j := slices.IndexFunc(detours, func(d detour) bool { return d.home.Ptr == span.Ptr })
			if j < 0 {
				b, err := p.temporary(int(at.Size), stop)
				if err != nil {
					return nil, err
				}
				j, detours = len(detours), append(detours, detour{at, extent{at.Range, b, 0}})
				if err := p.copier.copyWithin(detours[j].start, at); err != nil {
					return nil, err
				}
			}
			at = detours[j].start
		}
		c.arguments[i] = bufferArgument(at.block.Buffer)
	}
	return detours, nil
}

// endDetours follows a raw kernel, and copies home what it wrote on its detours.
func (p *placer) endDetours(c *Call, detours []detour) error {
	for _, span := range c.Args.Spans {
		i := slices.IndexFunc(detours, func(d detour) bool { return d.home.Ptr == span.Ptr })
		if span.Written && span.Size > 0 && i >= 0 {
			d := detours[i]
			if err := p.copier.copyWithin(d.home.part(span.Start(), span.End()), d.start.part(span.Start(), span.End())); err != nil {
				return err
			}
		}
	}
	return nil
}
