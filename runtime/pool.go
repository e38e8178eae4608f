package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A Pool shares tasks among devices. It has one queue for each, and is safe for concurrent use.
type Pool struct {
	devices []*Device
	options *options
	free    chan *Queue
	closing chan struct{}
	close   sync.Once
}

// NewPool opens a queue on each of devices, with the same options. A device that is listed twice takes two tasks at
// a time. Observers and the function of [Fallback] are called by one goroutine at a time.
func NewPool(devices []*Device, opts ...Option) (*Pool, error) {
	if len(devices) == 0 {
		return nil, errors.New("a pool needs at least one device")
	}
	p := &Pool{
		devices: slices.Clone(devices), options: collect(opts).serialized(),
		free: make(chan *Queue, len(devices)), closing: make(chan struct{}),
	}
	for _, d := range devices {
		q, err := p.open(d)
		if err != nil {
			for range len(p.free) {
				err = errors.Join(err, (<-p.free).Close())
			}
			return nil, err
		}
		p.free <- q
	}
	return p, nil
}

// serialized puts the user's functions behind one lock.
func (o *options) serialized() *options {
	var mu sync.Mutex
	for i, observer := range o.observers {
		o.observers[i] = func(e Event) {
			mu.Lock()
			defer mu.Unlock()
			observer(e)
		}
	}
	if notify := o.fellBack; notify != nil {
		o.fellBack = func(from, to *Device, why error) {
			mu.Lock()
			defer mu.Unlock()
			notify(from, to, why)
		}
	}
	return o
}

func (p *Pool) open(d *Device) (*Queue, error) {
	o := *p.options
	On(d)(&o)
	return o.openBest()
}

var errPoolClosed = fmt.Errorf("the pool is closed: %w", ErrClosed)

// Do waits for a free queue, calls task with it, and then waits for what task has enqueued. It returns the first
// error of the two. Results come back through the memory that task writes. Task must not close the queue, or use it
// after returning.
func (p *Pool) Do(ctx context.Context, task func(q *Queue) error) error {
	q, err := p.take(ctx)
	if err != nil {
		return err
	}
	defer func() { p.free <- q }()
	return q.do(ctx, task)
}

func (p *Pool) take(ctx context.Context) (*Queue, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case q := <-p.free:
		return q, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.closing:
		return nil, errPoolClosed
	}
}

// do leaves the queue empty, even if task panics.
func (q *Queue) do(ctx context.Context, task func(q *Queue) error) (err error) {
	defer func() { err = cmp.Or(err, q.Wait(ctx)) }()
	return task(q)
}

// Close waits for the running tasks, and closes the queues. Closing again does nothing.
func (p *Pool) Close() (err error) {
	if p == nil {
		return nil
	}
	p.close.Do(func() {
		close(p.closing)
		for range p.devices {
			err = errors.Join(err, (<-p.free).Close())
		}
	})
	return err
}
