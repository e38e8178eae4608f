package opencl

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A box is some of a launch's groups.
type box struct{ first, count [3]int }

// A cutter cuts a box into smaller ones, in the order of the groups.
type cutter struct {
	box
	at [3]int // from the box's first group
}

func (c *cutter) done() bool { return c.at[2] == c.count[2] }

// cut returns the next box, of at most n groups: whole planes, whole rows, or a part of a row.
func (c *cutter) cut(n int) box {
	b := box{count: [3]int{1, 1, 1}}
	for d := range b.first {
		b.first[d] = c.first[d] + c.at[d]
	}
	for d := range b.count {
		if b.count[d] = min(n, c.count[d]-c.at[d]); b.count[d] < c.count[d] {
			break
		}
		n /= b.count[d]
	}
	c.advance(b.count)
	return b
}

func (c *cutter) advance(count [3]int) {
	for d := range c.at {
		if c.at[d] += count[d]; c.at[d] < c.count[d] || d == len(c.at)-1 {
			return
		}
		c.at[d] = 0
	}
}

// A piece is a command of a long launch.
type piece struct {
	done     cl.Event
	threads  float64
	ahead    float64 // the threads of the piece that was in flight when this one was enqueued
	enqueued time.Time
}

// A dispatch gives one launch to the driver.
type dispatch struct {
	*Stream
	build *build
	shape shape
	stop  <-chan struct{}

	size, likely float64 // of a piece; see pacer.first
	contents     contents
	flight       [2]piece // the older first
	started      bool
	heap         cl.Buffer // whose count each command starts at zero, if any
	checked      time.Time // when the fault record was last read
}

// newDispatch prepares for the planned launch.
func (s *Stream) newDispatch(set *args.Set, b *build, shape shape, stop <-chan struct{}) dispatch {
	d := dispatch{Stream: s, build: b, shape: shape, stop: stop, size: math.Inf(1)}
	least := max(b.pacer.least, float64(device.Volume(shape.fine))*float64(s.device.Info.ComputeUnits))
	if shape.divisible && shape.threads() > 2*least {
		d.contents = b.pacer.contents(set)
		d.size, d.likely = b.pacer.first(s.inputs, d.contents)
	}
	return d
}

// whole reports whether the launch is one command.
func (d *dispatch) whole() bool {
	return d.shape.step == d.shape.groups && d.shape.threads() <= 2*d.size
}

// run returns once the launch's last commands are enqueued.
func (d *dispatch) run() (err error) {
	if d.whole() {
		return d.start(box{count: d.shape.groups}, d.shape.group)
	}
	q := &d.work.queue
	d.checked, q.stoppable, q.batch = time.Now(), true, q.launches // each piece is awaited
	for all := (cutter{box: box{count: d.shape.groups}}); !all.done() && err == nil; {
		largest := box{first: all.at}
		for dim, step := range d.shape.step {
			largest.count[dim] = min(step, all.count[dim]-all.at[dim])
		}
		all.advance(largest.count)
		err = d.runPieces(largest, d.shape.group)
	}
	for _, p := range d.flight {
		if failure := p.done.Release(); err == nil {
			err = failure
		}
	}
	return err
}

// runPieces runs a box that one command could cover.
func (d *dispatch) runPieces(all box, group [3]int) error {
	units, threads := max(d.device.Info.ComputeUnits, 1), float64(device.Volume(group))
	for c := (cutter{box: all}); !c.done(); {
		err := d.makeRoom()
		if err != nil {
			return err
		}
		// Each compute unit gets as many groups as the others.
		if n := int(min(d.size/threads, maxGroups+float64(units))) / units * units; n > 0 || group == d.shape.fine {
			err = d.startPiece(c.cut(max(n, units)), group)
		} else {
			b := c.cut(units)
			for dim, fine := range d.shape.fine {
				b.first[dim] *= group[dim] / fine
				b.count[dim] *= group[dim] / fine
			}
			err = d.runPieces(b, d.shape.fine)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// makeRoom waits until at most one piece is in flight, and looks out for a reason to go no further.
func (d *dispatch) makeRoom() error {
	if channel.Closed(d.stop) {
		return context.Canceled
	}
	q, records, p := &d.work.queue, &d.work.records, d.flight[0]
	if p.done == 0 {
		return nil
	}
	d.flight[0].done = 0
	if err := q.await(p.done, d.stop); err != nil {
		return err
	}
	if d.shape.divisible {
		d.adjust(p, time.Since(p.enqueued))
	}
	// Both of these leave the device idle for a moment, so they are rare.
	if records.mayFault && time.Since(d.checked) > 2*d.build.pacer.flight {
		err := records.faultSoFar(d.stop)
		records.mayFault, d.checked, d.flight[1].threads = true, time.Now(), 0
		err = errors.Join(err, d.flight[1].done.Release())
		d.flight[1].done = 0
		return err
	}
	if q.crowded() {
		return q.sync(d.stop)
	}
	return nil
}

// maxGrowth bounds how much larger a piece is than one whose time is known.
const maxGrowth = 16

// adjust sizes the next pieces by how long one was in flight. That includes any wait for other queues, so pieces
// shrink on a device that is shared.
func (d *dispatch) adjust(p piece, took time.Duration) {
	pacer := &d.build.pacer
	fits := (p.ahead + p.threads) / 2 * float64(pacer.flight) / float64(max(took, 1))
	pacer.learn(d.inputs, d.contents, fits)
	if took <= pacer.flight {
		fits = max(d.size, min(fits, max(maxGrowth*p.threads, d.likely)))
	}
	d.size = max(pacer.least, min(fits, pacer.most))
}

func (d *dispatch) startPiece(b box, group [3]int) error {
	q, now := &d.work.queue, time.Now()
	if err := d.start(b, group); err != nil {
		return err
	}
	done, err := q.mark()
	if err != nil {
		return err
	}
	threads := float64(device.Volume(b.count)) * float64(device.Volume(group))
	d.flight = [2]piece{d.flight[1], {done, threads, d.flight[1].threads, now}}
	return q.handle.Flush()
}

// start enqueues one command.
func (d *dispatch) start(b box, group [3]int) error {
	c := command{dims: len(group), group: group, continues: d.started}
	for dim := range group {
		c.global[dim] = b.count[dim] * group[dim]
	}
	for i, p := range d.variant.Params {
		if p.Kind == format.Origin {
			d.arguments[i].bits = uint64(b.first[p.Index])
		}
	}
	if d.heap != 0 {
		if err := d.work.queue.handle.Zero(d.heap, 0, 8); err != nil {
			return err
		}
	}
	err := d.work.queue.start(&d.build.entry, d.arguments, c, d.stop)
	d.started = d.started || err == nil
	return err
}
