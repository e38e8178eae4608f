package runtime

import (
	"fmt"
	"os"
	"time"

	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/engine"
	"github.com/gokernel/gokernel/runtime/internal/profile"
)

// An Event is something that a device did for a queue.
type Event struct {
	Kind    EventKind
	Device  *Device
	Kernel  string // of a build or launch
	Variant string // of the kernel, such as "general"; the package's comment lists them
	Bytes   int64  // of a copy

	// Launches and small copies on an OpenCL device are timed by its own clock, and the rest by the host's.
	Start    time.Time
	Duration time.Duration
}

// An EventKind says what an [Event] is.
type EventKind int

// The kinds of event.
const (
	BuildEvent    = EventKind(device.Built)
	UploadEvent   = EventKind(device.Uploaded)
	LaunchEvent   = EventKind(device.Launched)
	DownloadEvent = EventKind(device.Downloaded)
)

// String returns "build", "upload", "launch" or "download".
func (k EventKind) String() string { return device.EventKind(k).String() }

// Observe has each Wait pass the builds, copies and launches that it completed to observer, in Wait's own goroutine.
// A queue without an observer measures nothing.
func Observe(observer func(Event)) Option {
	return func(o *options) {
		if observer != nil {
			o.observers = append(o.observers, observer)
		}
	}
}

// observe connects a queue to its observers, and to what GOKERNEL_PROFILE asks for.
func observe(c *engine.Config, l *engine.Listeners, observers []func(Event)) error {
	p, err := profile.Open(os.Getenv("GOKERNEL_PROFILE"), os.Stderr)
	if err != nil {
		return fmt.Errorf("GOKERNEL_PROFILE: %w", err)
	}
	if p == nil && len(observers) == 0 {
		return nil
	}
	if p != nil {
		c.Closed = p.Close
	}
	l.Observe = func(events []device.Event) {
		if p != nil {
			p.Add(events)
		}
		for _, e := range events {
			for _, observer := range observers {
				observer(Event{EventKind(e.Kind), (*Device)(engine.Of(e.Device)), e.Kernel, e.Variant, e.Bytes, e.Start, e.Duration})
			}
		}
	}
	return nil
}
