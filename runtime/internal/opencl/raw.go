package opencl

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A Program is a user's own OpenCL C, built. It starts with one reference.
type Program struct {
	program cl.Program
	kernels []*rawKernel
	refs    atomic.Int64
}

type rawKernel struct {
	entry
	params []param
	group  [3]int // from reqd_work_group_size, or zero
}

// Build compiles source. The error of a failed build holds the driver's log.
func (d *Device) Build(source, options string) (*Program, error) {
	if strings.ContainsRune(source+options, 0) {
		return nil, errors.New("the source or an option holds a zero byte, where the driver would stop reading")
	}
	if err := d.open(); err != nil {
		return nil, err
	}
	program, err := d.context.Build(d.id, source, "-cl-kernel-arg-info "+options)
	if err != nil {
		return nil, d.explain(errors.Join(err, poclCacheProblem(d.Platform.Name)))
	}
	p := &Program{program: program}
	p.refs.Store(1)
	if err = p.open(d); err == nil {
		err = p.measure(d, source, options)
	}
	if err != nil {
		return nil, d.explain(errors.Join(err, p.Release()))
	}
	return p, nil
}

func (p *Program) open(d *Device) error {
	names, err := cl.Get(p.program, cl.ProgramKernelNames)
	for _, name := range strings.FieldsFunc(names, func(r rune) bool { return r == ';' }) {
		k := new(rawKernel)
		p.kernels, k.info.Name = append(p.kernels, k), name
		if err := k.open(d, p.program, name); err != nil {
			return err
		}
		for dim, n := range cl.Collect(&err, cl.KernelOn{Kernel: k.kernel, Device: d.id}, cl.KernelRequiredGroup) {
			k.group[dim%3] = int(n)
		}
		for i := range int(cl.Collect(&err, k.kernel, cl.KernelArgs)) {
			arg := cl.Arg{Kernel: k.kernel, Index: i}
			k.params = append(k.params, param{
				name: cl.Collect(&err, arg, cl.ArgName), typ: cl.Collect(&err, arg, cl.ArgType),
				space: cl.Collect(&err, arg, cl.ArgSpace), constant: cl.Collect(&err, arg, cl.ArgQualifiers)&cl.QualifierConst != 0,
			})
		}
	}
	return err
}

// measure finds the sizes of the structs and typedefs that kernels take by value. A driver tells only their names, and
// PoCL takes a value of any size. So the source is built again, with a kernel for each that requires a group that large.
func (p *Program) measure(d *Device, source, options string) (err error) {
	var named []*param
	for _, k := range p.kernels {
		for i := range k.params {
			a := &k.params[i]
			if scalar, _ := a.scalar(); a.space == cl.SpacePrivate && scalars[scalar] == nil && a.typ != "sampler_t" {
				source += fmt.Sprintf("\n\nkernel __attribute__((reqd_work_group_size(sizeof(%s), 1, 1))) void gokernel_size%d() {}", a.typ, len(named))
				named = append(named, a)
			}
		}
	}
	if named == nil {
		return nil
	}
	probe, err := d.context.Build(d.id, source, options)
	if errors.Is(err, cl.BuildFailure) {
		return nil // the name means nothing at the end of the source, and the size stays unknown
	} else if err != nil {
		return err
	}
	for i, a := range named {
		k, failure := probe.NewKernel(fmt.Sprint("gokernel_size", i))
		if failure != nil {
			return errors.Join(err, failure, probe.Release())
		}
		if group := cl.Collect(&err, cl.KernelOn{Kernel: k, Device: d.id}, cl.KernelRequiredGroup); len(group) > 0 {
			a.size = uintptr(group[0])
		}
		err = errors.Join(err, k.Release())
	}
	return errors.Join(err, probe.Release())
}

// Kernels describes the program's kernels.
func (p *Program) Kernels() (infos []device.KernelInfo) {
	for _, k := range p.kernels {
		infos = append(infos, k.info)
	}
	return infos
}

// Retain adds a reference, unless the last has gone.
func (p *Program) Retain() bool {
	for {
		n := p.refs.Load()
		if n == 0 || p.refs.CompareAndSwap(n, n+1) {
			return n > 0
		}
	}
}

// Release drops a reference, and the handles with the last. The driver holds on to what it has enqueued.
func (p *Program) Release() (err error) {
	if p.refs.Add(-1) > 0 {
		return nil
	}
	for _, k := range p.kernels {
		err = errors.Join(err, k.kernel.Release())
	}
	return errors.Join(err, p.program.Release())
}

// A Call is a launch of a raw kernel.
type Call struct {
	Args args.Set // a span for each parameter, which is empty unless that is a global or constant pointer

	kernel    *rawKernel
	grid      device.Box
	arguments []argument
}

// Call enqueues a raw kernel.
func (s *Stream) Call(c *Call, stop <-chan struct{}) error {
	if err := c.grid.CheckGroup(&s.device.Description); err != nil {
		return err
	}
	local := c.kernel.info.LocalMemory
	for _, a := range c.arguments {
		if a.local {
			local += min(int64(a.size), 1<<48)
		}
	}
	if err := s.device.checkLocal(local); err != nil {
		return err
	}
	// Without a group, the driver may choose the largest.
	private := c.kernel.info.PrivateMemory
	room, err := s.device.roomFor(private)
	if err != nil {
		return err
	}
	if c.grid.Group[0] == 0 && room < s.device.Info.MaxGroup {
		c.grid.Group = c.grid.DefaultGroup(private)
	}
	if device.Volume(c.grid.Group) > int64(room) {
		return s.device.tooMuchPrivate(c.grid, private, room)
	}
	if err = s.prepare(&c.Args, stop); err == nil {
		err = s.work.call(c, stop)
	}
	return s.device.explain(err)
}

func (w *workspace) call(c *Call, stop <-chan struct{}) error {
	defer w.placer.leave(&c.Args)
	if err := w.records.faultSoFar(stop); err != nil {
		return err
	}
	regions := c.Args.Merge((*args.Span).Resident)
	if err := w.beforePlacing(regions, stop); err != nil {
		return err
	}
	w.placer.raw = true
	if err := w.placer.place(&c.Args, regions, stop); err != nil {
		return err
	}
	copies, err := w.placer.bindPointers(c, regions, stop)
	if err != nil {
		return err
	}
	if err := w.queue.throttle(stop); err != nil {
		return err
	}
	if err := w.queue.start(&c.kernel.entry, c.arguments, command{dims: c.grid.Dims, global: c.grid.Size, group: c.grid.Group}, stop); err != nil {
		return w.queue.device.blameGroup(&c.kernel.entry, c.grid, c.grid.Group, err)
	}
	w.queue.log.Launches.Add(1)
	if err := w.placer.copyBack(c, copies); err != nil {
		return err
	}
	return w.placer.noteWrites(&c.Args)
}
