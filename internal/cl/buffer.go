package cl

import (
	"errors"
	"unsafe"
)

// A Buffer is device memory. A driver may put off allocating it, and failing to, until its first use.
type Buffer uintptr

var (
	createBuffer  = declare("clCreateBuffer")
	releaseBuffer = declare("clReleaseMemObject")
	enqueueWrite  = declare("clEnqueueWriteBuffer")
	enqueueRead   = declare("clEnqueueReadBuffer")
	enqueueCopy   = declare("clEnqueueCopyBuffer")
	enqueueFill   = declare("clEnqueueFillBuffer")
	enqueueMap    = declare("clEnqueueMapBuffer")
	enqueueUnmap  = declare("clEnqueueUnmapMemObject")
)

const (
	readWrite    = 1 << 0
	useHostPtr   = 1 << 3
	allocHostPtr = 1 << 4
)

func (c Context) newBuffer(flags uintptr, size int, host []byte) (Buffer, error) {
	f := newFrame()
	defer f.free()
	handle, err := f.create(createBuffer, uintptr(c), readWrite|flags, uintptr(size), f.bytes(host))
	return Buffer(handle), err
}

// NewBuffer returns a buffer of at least one byte.
func (c Context) NewBuffer(size int) (Buffer, error) { return c.newBuffer(0, size, nil) }

// NewPinned returns a buffer in host memory that the device can copy from and to at full speed, once it is mapped.
func (c Context) NewPinned(size int) (Buffer, error) { return c.newBuffer(allocHostPtr, size, nil) }

// Wrap returns a buffer that is host itself, which the caller keeps pinned while the buffer lives.
func (c Context) Wrap(host []byte) (Buffer, error) { return c.newBuffer(useHostPtr, len(host), host) }

// Release gives up the handle. The memory lasts until the commands that use it are done.
func (b Buffer) Release() error { return release(releaseBuffer, uintptr(b)) }

// Write copies src into b, and returns when src may be reused. Other queues see it after a [Queue.Finish].
func (q Queue) Write(b Buffer, offset int, src []byte) error {
	return q.transfer(enqueueWrite, 1, b, offset, src, nil)
}

// Read copies from b into dst, and returns when that is done.
func (q Queue) Read(b Buffer, offset int, dst []byte) error {
	return q.transfer(enqueueRead, 1, b, offset, dst, nil)
}

// StartWrite is Write without waiting, from memory that [Queue.Map] gave. Done may be nil.
func (q Queue) StartWrite(b Buffer, offset int, src []byte, done *Event) error {
	return q.transfer(enqueueWrite, 0, b, offset, src, done)
}

// StartRead is Read without waiting, into memory that [Queue.Map] gave. Done may be nil.
func (q Queue) StartRead(b Buffer, offset int, dst []byte, done *Event) error {
	return q.transfer(enqueueRead, 0, b, offset, dst, done)
}

func (q Queue) transfer(fn *function, blocking uintptr, b Buffer, offset int, host []byte, done *Event) error {
	f := newFrame()
	defer f.free()
	return f.enqueue(fn, done, uintptr(q), uintptr(b), blocking, uintptr(offset), uintptr(len(host)), f.bytes(host))
}

// Copy enqueues a copy within the device.
func (q Queue) Copy(dst Buffer, dstOffset int, src Buffer, srcOffset, size int, done *Event) error {
	f := newFrame()
	defer f.free()
	return f.enqueue(enqueueCopy, done,
		uintptr(q), uintptr(src), uintptr(dst), uintptr(srcOffset), uintptr(dstOffset), uintptr(size))
}

// Zero enqueues clearing a part of b.
func (q Queue) Zero(b Buffer, offset, size int) error {
	f := newFrame()
	defer f.free()
	pattern := 8
	for (offset|size)%pattern != 0 {
		pattern /= 2
	}
	var done Event // Apple's driver misbehaves unless it is asked for one (GROMACS issue 4852)
	err := f.enqueue(enqueueFill, &done, uintptr(q), uintptr(b), f.word(0, 0), uintptr(pattern), uintptr(offset), uintptr(size))
	return errors.Join(err, done.Release())
}

// Map waits for the queue, and returns a part of b as host memory.
func (q Queue) Map(b Buffer, offset, size int, writable bool) ([]byte, error) {
	f := newFrame()
	defer f.free()
	const mapRead, mapWrite = 1, 2
	flags := uintptr(mapRead)
	if writable {
		flags |= mapWrite
	}
	address, err := f.produce(enqueueMap, uintptr(q), uintptr(b), 1, flags, uintptr(offset), uintptr(size), 0, 0, 0)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size), nil
}

// Unmap enqueues the end of a mapping.
func (q Queue) Unmap(b Buffer, mapped []byte) error {
	f := newFrame()
	defer f.free()
	return f.enqueue(enqueueUnmap, nil, uintptr(q), uintptr(b), f.bytes(mapped))
}
