package opencl

import (
	"sync"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
)

// wrappings is the host memory that buffers wrap, for all queues and devices. OpenCL leaves commands undefined on two
// buffers that wrap the same byte. So queues that read the same slice share its buffer, and one that wants
// any other overlap makes a copy.
var wrappings wrapTable

type wrapTable struct {
	mu sync.Mutex
	of region.Tree[wrapping]
}

type wrapping struct {
	region.Range
	device *Device
	buffer cl.Buffer
	users  int
}

// find returns the wrapping that would serve r on d, with no users if it is a new one.
func (t *wrapTable) find(d *Device, r region.Range) (w wrapping, ok bool) {
	if w, taken := t.of.First(r.Start(), r.End()); taken {
		return w, w.Range == r && w.device == d
	}
	return wrapping{Range: r, device: d}, true
}

// allows reports whether acquire would give a buffer now.
func (t *wrapTable) allows(d *Device, r region.Range) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, ok := t.find(d, r)
	return ok
}

// acquire returns a buffer that wraps r, or 0 if another is in the way.
func (t *wrapTable) acquire(d *Device, r region.Range) (_ cl.Buffer, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	w, ok := t.find(d, r)
	switch {
	case !ok:
		return 0, nil
	case w.users > 0:
		t.of.Delete(r.Start())
	default:
		if w.buffer, err = d.context.Wrap(r.Bytes()); err != nil {
			return 0, err
		}
	}
	w.users++
	t.of.Insert(r.Start(), r.End(), w)
	return w.buffer, nil
}

// release undoes an acquire of the memory at start, once the caller's commands are done.
func (t *wrapTable) release(start uintptr) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	w, _ := t.of.First(start, start+1)
	t.of.Delete(start)
	if w.users--; w.users == 0 {
		return w.buffer.Release()
	}
	t.of.Insert(start, w.End(), w)
	return nil
}
