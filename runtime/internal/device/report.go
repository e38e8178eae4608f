package device

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gokernel/gokernel/kernel"
)

// Fault is runtime.Fault.
type Fault struct {
	Kernel  string
	File    string
	Line    int
	Item    kernel.Dim
	Message string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s:%d: kernel %s, item (%d, %d, %d): %s", f.File, f.Line, f.Kernel, f.Item.X, f.Item.Y, f.Item.Z, f.Message)
}

// Errors that package runtime documents.
var (
	ErrOutOfMemory = errors.New("out of device memory")
	ErrLost        = errors.New("the device is lost")
)

// Unfit is the error of a launch that this device cannot run, and another might. Nothing of it has run.
type Unfit struct{ Err error }

func (u *Unfit) Error() string { return u.Err.Error() }
func (u *Unfit) Unwrap() error { return u.Err }

// Unfitf is [fmt.Errorf] for an [Unfit].
func Unfitf(format string, a ...any) error { return &Unfit{fmt.Errorf(format, a...)} }

// An EventKind is runtime.EventKind.
type EventKind int

// The kinds of event.
const (
	Built EventKind = iota
	Uploaded
	Launched
	Downloaded
)

func (k EventKind) String() string {
	if k < Built || k > Downloaded {
		return fmt.Sprintf("EventKind(%d)", int(k))
	}
	return [...]string{"build", "upload", "launch", "download"}[k]
}

// An Event is something that a device did.
type Event struct {
	Kind            EventKind
	Device          Device
	Kernel, Variant string
	Bytes           int64
	Start           time.Time
	Duration        time.Duration
	Software        []string // the lines of a launch's kernel that run in software, each with its advice
}

// A Log is what a queue's streams have done. The counts may be read at any time, and Events only while they rest.
type Log struct {
	Launches, Fast, Fused, BytesUp, BytesDown atomic.Int64

	// What placing memory has cost: bytes copied within the device, and bytes of the buffers that it took.
	BytesWithin, BytesTaken atomic.Int64

	Timed  bool // whether to keep Events
	Events []Event
}

// Now returns the time, if the log is timed.
func (l *Log) Now() time.Time {
	if !l.Timed {
		return time.Time{}
	}
	return time.Now()
}

// Ended keeps an event that has just ended, if the log is timed.
func (l *Log) Ended(e Event) {
	if l.Timed {
		e.Duration = time.Since(e.Start)
		l.Events = append(l.Events, e)
	}
}

// Count adds to the bytes that have gone one way.
func (l *Log) Count(kind EventKind, bytes int64) {
	if kind == Uploaded {
		l.BytesUp.Add(bytes)
	} else {
		l.BytesDown.Add(bytes)
	}
}
