package opencl

import (
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

const mirrorEntry = "gokernel_mirror"

// mirrorSource makes a graph's mirror from its template.
var mirrorSource = fmt.Sprintf(`
kernel void %s(global ulong* mirror, global const ulong* storage, ulong first, ulong count, ulong arena, ulong base)
{
	const ulong pointer = %#xUL, offset = %#xUL, i = get_global_id(0);
	if (i >= count) return;
	const ulong word = storage[first + i];
	mirror[i] = word & offset ? arena + base + (word & (offset - 1)) : word & pointer ? arena : word;
}
`, mirrorEntry, args.TemplatePointer, args.TemplateOffset)

func (b *build) makeMirror(d *Device) (err error) {
	if b.program, err = d.context.Build(d.id, mirrorSource, "-cl-std=CL1.2 -w"); err != nil {
		return device.Unfitf("building the kernel that prepares kept pointers for %s: %w", d.Name, errors.Join(err, poclCacheProblem(d.Platform.Name)))
	}
	err = b.open(d, b.program, mirrorEntry)
	b.info.Name = mirrorEntry
	return err
}

// applyTemplate writes a bundle's mirror to a block, and waits for that, since other queues may use it next.
func (p *placer) applyTemplate(b *args.Bundle, to *block, stop <-chan struct{}) error {
	d := p.queue.device
	e := device.Event{Kind: device.Built, Device: d, Kernel: mirrorEntry}
	program, err := d.buildOnce(mirrorEntry, e, func(b *build) error { return b.makeMirror(d) }, p.queue.log, stop)
	if err != nil {
		return err
	}
	value := func(n uint64) argument { return argument{number: number{n, 8}} }
	words, group := b.MirrorSize/8, min(64, program.info.MaxGroup)
	arguments := []argument{
		bufferArgument(to.Buffer), bufferArgument(stored(b.Kept, 0, region.Range{}).block.Buffer),
		value(uint64(args.GraphOf(b.Kept).Template() / 8)), value(uint64(words)), value(format.Pointer(b.Arena, 0)), value(uint64(b.Base)),
	}
	c := command{dims: 1, global: [3]int{(words + group - 1) / group * group, 1, 1}, group: [3]int{group, 1, 1}}
	if err := p.queue.start(&program.entry, arguments, c, stop); err != nil {
		return err
	}
	return p.queue.wait(stop)
}
