package runtime

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/runtime/internal/engine"
)

// An Option changes how [Open] chooses a device, or what the queue does.
type Option func(*options)

type options struct {
	on        *Device
	filters   []filter
	onlyGo    bool
	heap      int64
	observers []func(Event)
	fellBack  func(from, to *Device, why error)
	err       error
}

// A filter is a condition on a device, and the words for it.
type filter struct {
	accepts func(*Device) bool
	words   string
}

// On chooses d, whatever GOKERNEL_DEVICE says.
func On(d *Device) Option {
	return func(o *options) {
		if o.on = d; d == nil {
			o.err = errors.New("runtime.On was given a nil device")
		}
	}
}

// Require makes Open fail rather than open a device of another kind.
func Require(kinds ...Kind) Option {
	kinds = slices.Clone(kinds)
	return func(o *options) {
		o.onlyGo = o.onlyGo || slices.Equal(kinds, []Kind{Go})
		o.filters = append(o.filters, filter{func(d *Device) bool { return slices.Contains(kinds, d.Kind()) }, fmt.Sprint("the kinds ", kinds)})
	}
}

// Named is [Require] for a part of the device's name, in any case.
func Named(part string) Option {
	return func(o *options) { o.filters = append(o.filters, filter{named(part), fmt.Sprintf("the name %q", part)}) }
}

func named(part string) func(*Device) bool {
	return func(d *Device) bool { return strings.Contains(strings.ToLower(d.Name()), strings.ToLower(part)) }
}

// Where is [Require] for any condition.
func Where(accepts func(*Device) bool) Option {
	return func(o *options) { o.filters = append(o.filters, filter{accepts, "the condition of runtime.Where"}) }
}

// Fallback lets work go to the next device that the other options accept. If the chosen device cannot be opened,
// the queue is opened there. If it cannot run a launch, because it lacks a feature, a limit is too low or the build
// fails, that launch alone runs there, on copies of any kept memory. Open or Wait tells of it by calling notify.
func Fallback(notify func(from, to *Device, why error)) Option {
	return func(o *options) {
		if o.fellBack = notify; notify == nil {
			o.fellBack = func(_, _ *Device, _ error) {}
		}
	}
}

// Heap sets the most bytes that the stacks and allocations of a launch may take on an OpenCL device. The default is
// 1 GiB, or a quarter of the device's memory if that is less. One item may use all of it, and fewer then run at once.
// An item that needs more faults. The Go device has Go's own stacks and heap, and no such limit.
func Heap(bytes int) Option {
	return func(o *options) {
		if o.heap = int64(bytes); bytes <= 0 {
			o.err = fmt.Errorf("runtime.Heap needs a positive number of bytes, not %d", bytes)
		}
	}
}

func collect(opts []Option) *options {
	o := new(options)
	for _, opt := range opts {
		if opt != nil {
			opt(o)
		}
	}
	return o
}

// Pick returns the device that [Open] would choose.
func Pick(opts ...Option) (*Device, error) { return collect(opts).pick() }

func (o *options) pick() (*Device, error) {
	if o.err != nil {
		return nil, o.err
	}
	filters, env := slices.Clone(o.filters), os.Getenv("GOKERNEL_DEVICE")
	var devices []*Device
	switch {
	case o.on != nil:
		devices = []*Device{o.on}
	case strings.EqualFold(env, "go") || o.onlyGo && env == "":
		devices = []*Device{(*Device)(engine.Go())}
	default:
		devices = public(engine.All())
	}
	if o.on == nil && env != "" {
		filters = append(filters, filter{environmentFilter(env, devices), "GOKERNEL_DEVICE=" + env})
	}
	if i := slices.IndexFunc(devices, allOf(filters)); i >= 0 {
		return devices[i], nil
	}
	var words []string
	for _, f := range filters {
		words = append(words, f.words)
	}
	text := "no device matches " + strings.Join(words, " and ") + "; the choice was among:"
	for i, d := range devices {
		text += fmt.Sprintf("\n\t%d: %v", i, d)
	}
	if o.on == nil && !strings.EqualFold(env, "go") {
		text = strings.Join(append([]string{text}, Diagnose()...), "\n")
	}
	return nil, errors.New(text)
}

func allOf(filters []filter) func(*Device) bool {
	return func(d *Device) bool {
		return !slices.ContainsFunc(filters, func(f filter) bool { return !f.accepts(d) })
	}
}

func environmentFilter(env string, devices []*Device) func(*Device) bool {
	kinds := map[string][]Kind{"gpu": {GPU}, "cpu": {CPU}, "opencl": {GPU, Accelerator, CPU}, "go": {Go}}
	if accepted, ok := kinds[strings.ToLower(env)]; ok {
		return func(d *Device) bool { return slices.Contains(accepted, d.Kind()) }
	}
	// A number of three digits or more is a model, such as 4090.
	if i, err := strconv.Atoi(env); err == nil && i < 100 {
		return func(d *Device) bool { return slices.Index(devices, d) == i }
	}
	return named(env)
}

// after returns the devices to fall back on from d.
func (o *options) after(d *Device) (next []*engine.Device) {
	if d.Kind() == Go {
		return nil
	}
	all, accepts := engine.All(), allOf(o.filters)
	for _, d := range all[slices.Index(all, d.core())+1:] {
		if accepts((*Device)(d)) {
			next = append(next, d)
		}
	}
	return next
}
