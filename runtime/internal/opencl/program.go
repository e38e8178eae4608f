package opencl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/internal/software"
	"github.com/gokernel/gokernel/runtime/internal/channel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// An entry is a kernel object, which all of a device's queues share.
type entry struct {
	mu      sync.Mutex // held from setting the first argument until the launch is enqueued
	kernel  cl.Kernel
	numbers []number // of its last arguments
	info    device.KernelInfo
	gate    *gate // only on PoCL

	software []string // the lines that run in it
}

func (e *entry) open(d *Device, p cl.Program, name string) (err error) {
	if e.kernel, err = p.NewKernel(name); err != nil {
		return err
	}
	if d.Platform.Name == poclName {
		e.gate = gateOf(name)
	}
	on := cl.KernelOn{Kernel: e.kernel, Device: d.id}
	e.info.MaxGroup = int(cl.Collect(&err, on, cl.KernelMaxGroup))
	e.info.GroupMultiple = int(cl.Collect(&err, on, cl.KernelGroupMultiple))
	e.info.LocalMemory = cl.Collect(&err, on, cl.KernelLocalMemory)
	e.info.PrivateMemory = cl.Collect(&err, on, cl.KernelPrivateMemory)
	return err
}

// A build is a variant's program, which one goroutine makes for all who ask.
type build struct {
	done chan struct{}
	err  error

	entry
	program cl.Program
	table   cl.Buffer
	pacer   pacer
	share   atomic.Pointer[share]
	results atomic.Int64 // the bytes that the last launch took for each item
}

// built returns the variant's program if it is ready.
func (d *Device) built(v *format.Variant) *build {
	value, _ := d.programs.Load(v)
	if b, ok := value.(*build); ok && channel.Closed(b.done) && b.err == nil {
		return b
	}
	return nil
}

// build returns the variant's program. If this call is the one to build it, it tells log.
func (d *Device) build(k *device.Kernel, v *format.Variant, log *device.Log, stop <-chan struct{}) (*build, error) {
	if b := d.built(v); b != nil {
		return b, nil
	}
	e := device.Event{Kind: device.Built, Device: d, Kernel: k.Name, Variant: v.Name}
	return d.buildOnce(v, e, func(b *build) error { return b.make(d, k, v) }, log, stop)
}

// buildOnce returns the program for a key. If this call is the one to build it, it gives log the event.
func (d *Device) buildOnce(key any, e device.Event, compile func(*build) error, log *device.Log, stop <-chan struct{}) (*build, error) {
	value, shared := d.programs.LoadOrStore(key, &build{done: make(chan struct{})})
	b, _ := value.(*build)
	e.Start = log.Now()
	if !shared {
		// A driver's compiler cannot be interrupted, so the caller only waits for it.
		go func() {
			defer close(b.done)
			if b.err = compile(b); b.err != nil {
				b.err = errors.Join(b.err, b.kernel.Release(), b.program.Release(), b.table.Release())
				if !errors.Is(b.err, cl.BuildFailure) {
					d.programs.Delete(key) // another try may succeed
				}
			}
		}()
	}
	select {
	case <-b.done:
	case <-stop:
		return nil, context.Canceled
	}
	if !shared {
		log.Ended(e)
	}
	return b, b.err
}

func (b *build) make(d *Device, k *device.Kernel, v *format.Variant) error {
	source, err := software.Source(k.File, v.Entry, d.missing(k))
	if err != nil {
		return &device.Unfit{Err: err}
	}
	source = k.File.JoinArena(source, k.Nodes)
	general, err := software.Source(k.File, k.General().Entry, d.missing(k))
	if err != nil {
		return err
	}
	b.pacer.init(d, k, v, general)
	// Drivers cache builds by source and options, so these stay the same from run to run.
	options := []string{"-cl-std=CL1.2", "-w"}
	if d.Info.ExactDivision && !k.FastMath {
		options = append(options, cl.ExactDivision)
	}
	options = append(options, d.macros...)
	if b.program, err = d.context.Build(d.id, source, strings.Join(options, " ")); err != nil {
		return device.Unfitf("building its %s variant for %s: %w", v.Name, d.Name, errors.Join(err, poclCacheProblem(d.Platform.Name)))
	}
	if err := b.adopt(d, v); err != nil {
		return err
	}
	b.info.Name, b.info.Variant, b.software = k.Name, v.Name, d.inSoftware(k)
	if len(k.Table) == 0 {
		return nil
	}
	if b.table, err = d.context.NewBuffer(len(k.Table)); err != nil {
		return err
	}
	return d.write(extent{Range: region.Of(k.Table), block: &block{Buffer: b.table}}, nil)
}

// Compile implements [device.Device].
func (d *Device) Compile(k *device.Kernel, stop <-chan struct{}) (infos []device.KernelInfo, err error) {
	if err := errors.Join(d.open(), d.checkNeeds(k)); err != nil {
		return nil, fmt.Errorf("kernel %s: %w", k.Name, err)
	}
	for i := range k.Variants {
		if v := &k.Variants[i]; d.suits(v) && d.beyond(v, false) == nil {
			b, err := d.build(k, v, new(device.Log), stop)
			if err != nil {
				return nil, fmt.Errorf("kernel %s: %w", k.Name, d.explain(err))
			}
			infos = append(infos, b.info)
		}
	}
	if u := d.beyond(k.General(), false); u != nil && infos == nil {
		return nil, fmt.Errorf("kernel %s: %w", k.Name, d.refuse(k, u))
	}
	return infos, nil
}
