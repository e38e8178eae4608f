package opencl

import (
	"cmp"
	"context"

	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// fill makes the pieces on all cores, in a stretch that no command is using.
func (d *Device) fill(to stretch, pieces []args.Piece, log *device.Log, stop <-chan struct{}) error {
	if len(pieces) == 0 {
		return nil
	}
	e := device.Event{Kind: device.Uploaded, Device: d, Start: log.Now()}
	for _, piece := range pieces {
		e.Bytes += int64(piece.Size)
	}
	fill := d.fillStaged
	if d.inPlace() {
		fill = d.fillInPlace
	}
	if err := d.awaitTurn(stop); err != nil {
		return err
	}
	if err := fill(to, pieces, stop); err != nil {
		return err
	}
	log.Count(e.Kind, e.Bytes)
	log.Ended(e)
	return nil
}

// fillInPlace is for a device whose buffers are host memory.
func (d *Device) fillInPlace(to stretch, pieces []args.Piece, stop <-chan struct{}) error {
	var failure error // of a piece, which is no reason to give up a copy queue
	err := d.onCopyQueue(false, stop, func(q *copyQueue) error {
		mapped, err := q.handle.Map(to.block.Buffer, to.offset, to.size, true)
		if err != nil {
			return err
		}
		failure = args.InParallel(len(pieces), func(i int) error {
			if channel.Closed(stop) {
				return context.Canceled
			}
			return pieces[i].Fill(mapped[pieces[i].Offset:][:pieces[i].Size])
		})
		return q.handle.Unmap(to.block.Buffer, mapped)
	})
	return cmp.Or(err, failure)
}

// fillStaged makes pieces in pinned memory, while the device copies earlier ones.
func (d *Device) fillStaged(to stretch, pieces []args.Piece, stop <-chan struct{}) error {
	// Segments are as large as leaves a few for each copy queue.
	limit := min(max(to.size/(4*queuesPerFill), 1<<20), segmentSize)
	var segments [][]args.Piece
	for len(pieces) > 0 {
		n, size := 1, pieces[0].Size
		for ; n < len(pieces) && pieces[n].Offset == pieces[0].Offset+size && size+pieces[n].Size <= limit; n++ {
			size += pieces[n].Size
		}
		segments, pieces = append(segments, pieces[:n]), pieces[n:]
	}
	var failure firstError // of a piece, which is no reason to give up a copy queue
	err := d.onCopyQueues(len(segments), queuesPerFill, true, stop, func(q *copyQueue, i int) error {
		size := 0
		for _, piece := range segments[i] {
			failure.note(piece.Fill(q.memory[size:][:piece.Size]))
			size += piece.Size
		}
		return q.handle.Write(to.block.Buffer, to.offset+segments[i][0].Offset, q.memory[:size])
	})
	return cmp.Or(err, failure.get())
}
