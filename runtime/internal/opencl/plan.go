package opencl

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A planner decides how a launch will run. It touches no device.
type planner struct {
	prefer   string
	sure     bool // see [device.Options]
	verdicts map[*format.Variant]*verdict

	// Of the last plan:
	variant  *format.Variant
	division format.Division
	regions  []args.Region
	inputs   []int64
	results  []guard.Interval // of the variant's guard
	local    int64            // bytes of the variant's LocalMemory parameters
}

func (p *planner) plan(d *Device, l *device.Launch) error {
	if err := d.checkNeeds(l.Kernel); err != nil {
		return err
	}
	if setting := l.Kernel.Contradicted(); setting != "" {
		return device.Unfitf("it has the standard library's default behaviour, and the program has the GODEBUG setting %s; remove that, %s", setting, otherWays)
	}
	if err := l.Grid.CheckGroup(&d.Description); err != nil {
		return err
	}
	if l.Args.Unknown != nil {
		return &device.Unfit{Err: l.Args.Unknown}
	}
	if int64(l.Args.Longest) > format.MaxLength {
		return device.Unfitf("a slice has %d elements, and the limit on %s is %d", l.Args.Longest, d.Name, int64(format.MaxLength))
	}
	p.regions = l.Args.Merge((*args.Span).Resident)
	p.inputs = p.inputs[:0]
	for _, in := range l.Kernel.Inputs {
		p.inputs = append(p.inputs, input(l, in))
	}
	if !p.choose(d, l) {
		if u := d.beyond(l.Kernel.General(), p.sure); u != nil {
			return d.refuse(l.Kernel, u)
		}
		return errors.New("none of its variants can serve this launch; run go generate")
	}
	return p.countLocal(d)
}

func input(l *device.Launch, in format.Input) int64 {
	span := &l.Args.Spans[in.Node]
	switch in.Kind {
	case format.Scalar:
		// Memory that is not current may be changing, and no variant that would need its value can be chosen.
		if !span.Copied && !span.Current || uintptr(in.Offset)+uintptr(in.Size) > span.Size {
			return 0
		}
		var bits uint64
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&bits)), 8), span.Value().Bytes()[in.Offset:][:in.Size])
		if spare := 64 - 8*in.Size; in.Signed {
			return int64(bits) << spare >> spare
		}
		return int64(bits)
	case format.Length:
		if !span.Direct {
			return min(int64(l.Args.MeanLength(span.Node)), format.MaxLength)
		}
		return int64(span.Len - span.Spare)
	case format.Capacity:
		return int64(span.Len)
	case format.NotNil:
		if span.Ptr != nil {
			return 1
		}
	case format.GridSize:
		return int64(l.Grid.Size[in.Dim])
	case format.GroupSize:
		return int64(l.Grid.Group[in.Dim])
	case format.MaxProcs:
		return int64(runtime.GOMAXPROCS(0))
	case format.NumCPU:
		return int64(runtime.NumCPU())
	}
	return 0
}

func (p *planner) choose(d *Device, l *device.Launch) bool {
	variants := l.Kernel.Variants
	for i := range variants {
		if variants[i].Name == p.prefer && p.try(d, l, &variants[i]) {
			return true
		}
	}
	for i := range variants {
		v := &variants[i]
		pays := d.suits(v) && float64(device.Volume(tiles(l.Grid.Size, v, format.Division{})))*float64(max(v.Team, 1)) >= float64(v.Threads*int64(d.Info.ComputeUnits))
		if (pays || v == l.Kernel.General()) && p.try(d, l, v) && p.worthwhile() {
			return true
		}
	}
	return false
}

func (p *planner) worthwhile() bool {
	return !slices.ContainsFunc(p.variant.Worth, func(step int) bool { return p.results[step].Empty() || p.results[step].Hi < 0 })
}

// tensorCores is the macro for NVIDIA's, from Ampere on.
const tensorCores = "-DGO_TENSOR_CORES"

func (d *Device) suits(v *format.Variant) bool {
	if v.Name == "tensor" {
		return slices.Contains(d.macros, tensorCores)
	}
	return v.Only == "" || (v.Only == "cpu") == (d.Kind == device.CPU)
}

// driverLocal is the local memory that a team leaves for a driver to use.
const driverLocal = 256

// overlaps reports whether the launch may write memory that it also reaches in another way.
func (p *planner) overlaps(set *args.Set) bool {
	return set.MayOverlapInGraph() || slices.ContainsFunc(p.regions, func(r args.Region) bool { return r.Written && r.Used > 1 })
}

// try takes v, if it is right for the launch.
func (p *planner) try(d *Device, l *device.Launch, v *format.Variant) bool {
	if d.beyond(v, p.sure) != nil || v.Disjoint && p.overlaps(&l.Args) {
		return false
	}
	for _, node := range v.Current {
		if span := &l.Args.Spans[node]; !span.Current && !span.Copied {
			return false
		}
	}
	p.variant, p.division = v, format.Division{}
	if holds := p.judge(v); !holds || v == l.Kernel.General() {
		return holds
	}
	if v.Team > 0 {
		if p.countLocal(d) != nil || p.local+v.Local > d.Info.LocalMemory-driverLocal {
			return false
		}
		p.division = v.Divide(l.Grid.Size, p.results, d.Info.ComputeUnits)
	}
	_, err := d.shape(l, v, p.division, d.Info.MaxGroup)
	return err == nil
}

func (p *planner) countLocal(d *Device) error {
	p.local = 0
	for _, param := range p.variant.Params {
		if param.Kind != format.LocalMemory {
			continue
		}
		size := p.results[param.Index]
		if size.Empty() || size.Lo < 0 {
			return fmt.Errorf("the length of a LocalSlice is negative, or too large for the limit of %d bytes a group on %s",
				d.Info.LocalMemory, d.Name)
		}
		p.local += min(size.Hi, 1<<56)
	}
	return d.checkLocal(p.local + p.variant.Local)
}

func (d *Device) checkLocal(bytes int64) error {
	if bytes > d.Info.LocalMemory {
		return device.Unfitf("%d bytes of local memory are too many for %s, whose limit is %d a group", bytes, d.Name, d.Info.LocalMemory)
	}
	return nil
}
