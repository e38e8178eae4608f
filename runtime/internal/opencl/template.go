package opencl

import (
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A mirrorKernel is one of the runtime's own, which makes a mirror from another form of its links. Its code has the
// number i of its thread, and the buffers mirror and from.
type mirrorKernel struct{ entry, params, code string }

var (
	// What is no link gives a word that no kernel loads.
	fromTemplate = &mirrorKernel{"gokernel_mirror", "ulong arena, ulong base", fmt.Sprintf(`
	const ulong pointer = %#xUL, offset = %#xUL, word = from[i];
	mirror[i] = word & offset ? arena + base + (word & (offset - 1)) : word & pointer ? arena : word;`,
		args.TemplatePointer, args.TemplateOffset)}

	fromList = &mirrorKernel{"gokernel_list", "ulong arena, ulong first, ulong words, ulong width, ulong bits", `
	ulong number = 0;
	for (ulong j = 0; j < width; j++) number |= (ulong)((global const uchar*)from)[i * width + j] << 8 * j;
	mirror += first + i * words;
	mirror[0] = number ? arena + (number >> bits) - 1 : 0;
	mirror[1] = mirror[words - 1] = number & ((1UL << bits) - 1);`}
)

func (b *build) makeMirror(d *Device, k *mirrorKernel) (err error) {
	source := fmt.Sprintf(`kernel void %s(global ulong* mirror, global const ulong* from, ulong count, %s)
{
	const ulong i = get_global_id(0);
	if (i >= count) return;%s
}
`, k.entry, k.params, k.code)
	if b.program, err = d.context.Build(d.id, source, "-cl-std=CL1.2 -w"); err != nil {
		return device.Unfitf("building the kernel that prepares pointers for %s: %w", d.Name, errors.Join(err, poclCacheProblem(d.Platform.Name)))
	}
	err = b.open(d, b.program, k.entry)
	b.info.Name = k.entry
	return err
}

// startMirror enqueues k for that many threads.
func (p *placer) startMirror(k *mirrorKernel, mirror, from *block, count int, stop <-chan struct{}, params ...uint64) error {
	d := p.queue.device
	e := device.Event{Kind: device.Built, Device: d, Kernel: k.entry}
	program, err := d.buildOnce(k, e, func(b *build) error { return b.makeMirror(d, k) }, p.queue.log, stop)
	if err != nil {
		return err
	}
	arguments := []argument{bufferArgument(mirror.Buffer), bufferArgument(from.Buffer)}
	for _, n := range append([]uint64{uint64(count)}, params...) {
		arguments = append(arguments, argument{number: number{n, 8}})
	}
	group := min(256, program.info.MaxGroup)
	c := command{dims: 1, global: [3]int{(count + group - 1) / group * group, 1, 1}, group: [3]int{group, 1, 1}}
	return p.queue.start(&program.entry, arguments, c, stop)
}

// writeTemplate gives any links in an upload to a graph their form on the device. Those bytes are never the program's own.
func writeTemplate(c device.Copy) {
	if g := args.GraphOf(c.Memory); g != nil {
		g.WriteTemplate(c.Host.Bytes(), c.Offset)
	}
}

// applyTemplate writes a bundle's mirror to a block, and waits for that, since other queues may use it next.
func (p *placer) applyTemplate(b *args.Bundle, to *block, stop <-chan struct{}) error {
	storage := stored(b.Kept, 0, region.Range{}).block
	if err := p.startMirror(fromTemplate, to, storage, b.MirrorSize/8, stop, format.Pointer(b.Arena, 0), uint64(b.Base)); err != nil {
		return err
	}
	return p.queue.wait(stop)
}

// fillMirror writes the mirror of a bundle that has no template. Where that takes a copy, its lists go up in their place.
func (p *placer) fillMirror(b *args.Bundle, to stretch, stop <-chan struct{}) error {
	d := p.queue.device
	pieces, lists := b.Mirror(b.Base, !d.inPlace())
	if err := d.fill(to, pieces, p.queue.log, stop); err != nil {
		return err
	}
	for _, l := range lists {
		from, err := p.temporary(l.Width*l.Len, 0, stop)
		if err != nil {
			return tooLarge(b.Starts[0].Node, err)
		}
		if err := d.fill(stretch{from, 0, l.Width * l.Len}, l.Pieces, p.queue.log, stop); err != nil {
			return err
		}
		params := []uint64{format.Pointer(l.Object, 0), uint64(to.offset+l.Offset) / 8, uint64(l.Words), uint64(l.Width), uint64(l.LengthBits)}
		if err := p.startMirror(fromList, to.block, from, l.Len, stop, params...); err != nil {
			return err
		}
	}
	return nil
}
