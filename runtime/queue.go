package runtime

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/engine"
)

// A Queue runs launches and copies on one device, in order. Queues are cheap, and those of one device share its
// compiled programs and kept memory.
//
// One goroutine uses a queue at a time. A Wait or Close that meets another's call returns an error and does nothing.
// Any other such call is dropped, and every Wait from then on returns an error.
type Queue engine.Queue

func (q *Queue) core() *engine.Queue { return (*engine.Queue)(q) }

// Errors that [errors.Is] finds in those of a queue.
var (
	// ErrClosed means that the queue, pool or program has been closed.
	ErrClosed = engine.ErrClosed
	// ErrOutOfMemory means that a slice is too large for the device, or that the device is full.
	ErrOutOfMemory = device.ErrOutOfMemory
	// ErrDeviceLost means that the device no longer does even the simplest work. Its kept memory is gone.
	ErrDeviceLost = device.ErrLost
)

// A Fault is a run-time panic in a kernel.
type Fault struct {
	Kernel  string
	File    string // the innermost line in the kernel's own module
	Line    int
	Item    kernel.Dim
	Message string // Go's own words: "index out of range [10] with length 10"
}

func (f *Fault) Error() string { return (*device.Fault)(f).Error() }

// Open returns a queue on the best device that GOKERNEL_DEVICE and the options accept.
func Open(opts ...Option) (*Queue, error) { return collect(opts).openBest() }

func (o *options) openBest() (*Queue, error) {
	first, err := o.pick()
	if err != nil {
		return nil, err
	}
	q, why := o.open(first)
	if why == nil || o.fellBack == nil {
		return q, why
	}
	for _, d := range o.after(first) {
		if q, err := o.open((*Device)(d)); err == nil {
			o.fellBack(first, q.Device(), why)
			return q, nil
		}
	}
	return nil, why
}

func (o *options) open(d *Device) (*Queue, error) {
	c, err := configure()
	if err != nil {
		return nil, err
	}
	c.Heap = o.heap
	var listeners engine.Listeners
	if o.fellBack != nil && d.Kind() != Go {
		c.Fallbacks, c.Sure = o.after(d), true
		listeners.FellBack = func(to *engine.Device, why error) { o.fellBack(d, (*Device)(to), why) }
	}
	if err := observe(&c, &listeners, o.observers); err != nil {
		return nil, err
	}
	q, err := engine.Open(d.core(), c, listeners)
	if err != nil {
		return nil, fmt.Errorf("opening %v: %w", d, err)
	}
	return (*Queue)(q), nil
}

// configure reads the environment.
func configure() (c engine.Config, err error) {
	for name, setting := range map[string]*bool{"GOKERNEL_CHECK": &c.Check, "GOKERNEL_SERIAL": &c.Serial} {
		if value := os.Getenv(name); value != "" {
			if *setting, err = strconv.ParseBool(value); err != nil {
				return c, fmt.Errorf("%s is %q; it takes 1 or 0", name, value)
			}
		}
	}
	if c.Variant = os.Getenv("GOKERNEL_VARIANT"); c.Variant != "" && !slices.Contains(format.VariantNames, c.Variant) {
		return c, fmt.Errorf("GOKERNEL_VARIANT is %q; it takes one of %s", c.Variant, strings.Join(format.VariantNames, ", "))
	}
	return c, nil
}

// Device returns the queue's device.
func (q *Queue) Device() *Device { return (*Device)(q.core().Device()) }

// Stats counts what a queue has done since it was opened.
type Stats struct {
	Launches int64
	Fast     int64 // of those, how many took any variant but the general one, since the host had proved its checks
	Fused    int64 // of the fast ones, how many took the variant "fused"; [Observe] names every launch's

	// Memory that the device works on in place is not copied, and not counted.
	BytesUp, BytesDown int64
}

// Stats returns the queue's counts. They include all work up to the last Wait.
func (q *Queue) Stats() Stats {
	log := q.core().Log()
	return Stats{log.Launches.Load(), log.Fast.Load(), log.Fused.Load(), log.BytesUp.Load(), log.BytesDown.Load()}
}

// Wait completes the work on the queue, and returns the first error since the last Wait. A kernel's panic is a
// [*Fault]. After an error, slices that those launches write are unspecified, all other memory is untouched, and the
// queue works again.
//
// When ctx ends, Wait drops the items not yet started, and returns the context's error as soon as nothing will touch
// the host's slices again. That takes under 250 ms wherever items are short. [Keep] and [Put] still take effect, up to
// 128 MiB in all; using what was left out is an error until it is kept or put again.
func (q *Queue) Wait(ctx context.Context) error {
	stopped, err := q.core().Wait(ctx.Done())
	switch err = exported(err); {
	case !stopped:
		return err
	case err == nil:
		return ctx.Err()
	}
	return errors.Join(err, ctx.Err())
}

// Close completes the work on the queue, as Wait does, and releases it. Closing again does nothing. Kept memory
// belongs to the device, and stays. A queue that is dropped is released too, and its launches are cancelled.
func (q *Queue) Close() error {
	if q == nil {
		return nil
	}
	return exported(q.core().Close())
}

func exported(err error) error {
	f, ok := errors.AsType[*device.Fault](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, ErrDeviceLost):
		return errors.Join((*Fault)(f), ErrDeviceLost)
	}
	return (*Fault)(f)
}
