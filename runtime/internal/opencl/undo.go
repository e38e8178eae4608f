package opencl

import (
	"slices"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/args"
)

// A bufferPart is bytes of a buffer.
type bufferPart struct {
	buffer      cl.Buffer
	start, size int
}

// saveWritten copies what a placed launch may change and also read, and returns a function that puts it back. Memory
// that the launch only writes needs no copy, since another run writes it again.
func (w *workspace) saveWritten(set *args.Set, regions []args.Region, v *format.Variant, stop <-chan struct{}) (undo func() error, err error) {
	reads := slices.ContainsFunc(set.Layout.Nodes, func(n args.Node) bool { return n.Written && n.Read })
	reads = reads || slices.ContainsFunc(regions, func(r args.Region) bool { return r.Written && r.Used > 1 })
	// Through local memory, the order of a group's items may decide where each writes.
	reads = reads || v.Local > 0 || slices.ContainsFunc(v.Params, func(p format.Param) bool { return p.Kind == format.LocalMemory })
	reads = reads || slices.ContainsFunc(set.Bundles, func(b args.Bundle) bool { return b.Written })
	var saved []bufferPart
	if reads {
		saved = append(w.placer.written(regions), w.placer.writtenGraphs(set)...)
	}
	if slices.ContainsFunc(v.Params, func(p format.Param) bool { return p.Kind == format.Prints }) {
		saved = append(saved, bufferPart{w.records.prints, 0, 8 * format.PrintWords})
	}
	if places := &w.placer; set.Layout.Stores && places.mirrors != nil && len(places.pieces) > 0 {
		// What an earlier run has stored would lead into results that are gone.
		start, end := places.pieces[0].offset, 0
		for _, m := range places.pieces {
			start, end = min(start, m.offset), max(end, m.offset+m.size)
		}
		saved = append(saved, bufferPart{places.mirrors.Buffer, start, end - start})
	}
	q, copies := &w.queue, make([]cl.Buffer, len(saved))
	for i, s := range saved {
		b, err := w.placer.temporary(s.size, 0, stop)
		if err != nil {
			return nil, err
		}
		copies[i] = b.Buffer
		q.log.BytesWithin.Add(int64(s.size))
		if err := q.handle.Copy(b.Buffer, 0, s.buffer, s.start, s.size, q.command()); err != nil {
			return nil, err
		}
	}
	return func() error {
		for i, s := range saved {
			if err := q.handle.Copy(s.buffer, s.start, copies[i], 0, s.size, q.command()); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// written returns where the regions are that a launch writes. Those in one of the queue's own blocks make one part.
func (p *placer) written(regions []args.Region) (list []bufferPart) {
	index := map[*block]int{}
	for _, r := range regions {
		if !r.Written {
			continue
		}
		e := p.locate(r.Range)
		s := bufferPart{e.block.Buffer, e.offset, int(e.Size)}
		if r.Kept != nil { // other queues may be writing beside it
			list = append(list, s)
		} else if i, ok := index[e.block]; ok {
			start, end := min(s.start, list[i].start), max(s.start+s.size, list[i].start+list[i].size)
			list[i].start, list[i].size = start, end-start
		} else {
			index[e.block], list = len(list), append(list, s)
		}
	}
	return list
}

// writtenGraphs returns where the kept graphs are that a launch writes. No region stands for what their links lead to.
func (p *placer) writtenGraphs(set *args.Set) (list []bufferPart) {
	for _, b := range set.Bundles {
		if b.Written && b.DataSize > 0 {
			list = append(list, bufferPart{p.arena.Buffer, b.Base, b.DataSize})
		}
	}
	return list
}
