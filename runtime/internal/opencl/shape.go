package opencl

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A shape is how a launch's items become groups of threads, and those become commands.
type shape struct {
	group  [3]int // threads
	groups [3]int
	step   [3]int // groups in one command

	divisible bool   // the variant can run any box of the groups by itself
	fine      [3]int // a group that divides the other, for items so slow that a piece cannot hold one of those
}

func (s *shape) threads() float64 {
	return float64(device.Volume(s.groups)) * float64(device.Volume(s.group))
}

// What one command may cover. OpenCL states no limits, but drivers have them.
const (
	maxThreadsX = 1<<31 - 1
	maxGroupsYZ = 1<<16 - 1
	maxGroups   = 1 << 30
)

// maxPrivate is the private memory that a GPU gives a thread.
const maxPrivate = 512 << 10

var threadStack = sync.OnceValue(cl.ThreadStack)

func ceilDiv(a, b int) int { return (a-1)/b + 1 }

// tiles returns how many threads cover a range, or how many teams if v has those. A team may have more threads than
// items, and so more than an int can count.
func tiles(size [3]int, v *format.Variant, division format.Division) [3]int {
	if v.Team > 0 {
		return v.Groups(size, division)
	}
	for d := range size {
		size[d] = ceilDiv(size[d], max(v.Per[d], 1))
	}
	return size
}

// itemsPerThread returns how many items a thread of v runs, or 1 if it runs only a part of one.
func itemsPerThread(v *format.Variant) float64 {
	items := 1.0
	for d := range v.Per {
		items *= float64(max(v.Per[d], v.Tile[d], 1))
	}
	return max(items/float64(max(v.Team, 1)), 1)
}

// shape lays out a launch of v, whose groups may have that many threads unless the kernel sees them.
func (d *Device) shape(l *device.Launch, v *format.Variant, division format.Division, limit int) (s shape, err error) {
	room, err := d.roomFor(v.Private)
	if err != nil {
		return s, err
	}
	want := tiles(l.Grid.Size, v, division)
	switch {
	case l.Kernel.Grouped:
		if s.group = l.Grid.Group; device.Volume(s.group) > int64(room) {
			return s, d.tooMuchPrivate(l.Grid, v.Private, room)
		}
	case v.Team > 0:
		if s.group = [3]int{v.Team, 1, 1}; v.Team > min(room, d.Info.MaxGroupSize[0]) {
			return s, device.Unfitf("a team of %d threads is too large for %s", v.Team, d.Name)
		}
	case d.Kind == device.CPU:
		s.group = d.clamp(cpuGroup(want, v, d.Info.ComputeUnits), min(limit, room))
	default:
		s.group = d.clamp(gpuGroup(want, v), min(limit, room))
	}
	limits, left := [3]int{maxThreadsX / s.group[0], maxGroupsYZ, maxGroupsYZ}, maxGroups
	s.divisible, s.fine = true, s.group
	for dim := range want {
		if s.groups[dim] = want[dim]; v.Team == 0 {
			s.groups[dim] = ceilDiv(want[dim], s.group[dim])
		}
		s.step[dim] = min(s.groups[dim], limits[dim], left)
		left /= s.step[dim]
		movable := !v.Dims[dim] || slices.ContainsFunc(v.Params, func(p format.Param) bool { return p.Kind == format.Origin && p.Index == dim })
		s.divisible = s.divisible && (movable || s.groups[dim] == 1)
		if movable && d.Kind == device.CPU && !l.Kernel.Grouped && v.Team == 0 && device.Volume(s.group) == int64(s.group[dim]) && s.group[dim]%shortRun == 0 {
			s.fine[dim] = shortRun
		}
		if s.step[dim] < s.groups[dim] && !movable {
			return s, device.Unfitf("the range %s is too large for one command on %s", l.Grid.Show(l.Grid.Size), d.Name)
		}
	}
	return s, nil
}

// roomFor returns how many threads with that much private memory a group can have. A CPU keeps the whole group's on
// one stack, and reports limits that overflow it.
func (d *Device) roomFor(private int64) (int, error) {
	limit := int64(maxPrivate)
	if d.Kind == device.CPU {
		limit = threadStack() / 2
	}
	if private > limit {
		return 0, device.Unfitf("%d bytes of private memory are too many for %s, whose limit is %d an item", private, d.Name, limit)
	}
	if d.Kind != device.CPU {
		return d.Info.MaxGroup, nil
	}
	return int(min(int64(d.Info.MaxGroup), limit/max(private, 1))), nil
}

func (d *Device) tooMuchPrivate(g device.Box, private int64, room int) error {
	return device.Unfitf("a group of %s items with %d bytes of private memory each is too large for %s, whose limit is %d such items",
		g.Show(g.Group), private, d.Name, room)
}

// clamp halves a group until the device takes it.
func (d *Device) clamp(group [3]int, limit int) [3]int {
	for dim := range group {
		group[dim] = min(group[dim], d.Info.MaxGroupSize[dim])
	}
	for dim := 2; dim >= 0; dim-- {
		for group[dim] > 1 && device.Volume(group) > int64(limit) {
			group[dim] /= 2
		}
	}
	return group
}

// gpuGroup takes the variant's own shape, and gives what a thin dimension cannot use to the others.
func gpuGroup(want [3]int, v *format.Variant) [3]int {
	budget := int(device.Volume(v.Group))
	if budget == 0 {
		budget = 256
	}
	var group, most [3]int
	for d := range group {
		most[d] = 1
		if v.Dims[d] {
			most[d] = 1 << bits.Len(uint(min(want[d], budget)-1))
		}
		group[d] = max(1, min(v.Group[d], most[d]))
	}
	for d := range group {
		for group[d] < most[d] && 2*device.Volume(group) <= int64(budget) {
			group[d] *= 2
		}
	}
	return group
}

// shortRun is the smallest group that a CPU is given for a kernel that does not see it.
const shortRun = 16

// cpuGroup returns a run along one dimension, which the driver turns into a vectorised loop. PoCL compiles a kernel
// anew for each shape, so there are few: the longest run that still leaves every core several groups.
// A variant with a tall group walks some memory by columns, and keeps that shape, which suits a cache too.
func cpuGroup(want [3]int, v *format.Variant, cores int) [3]int {
	group, dims := [3]int{1, 1, 1}, v.Dims
	along := slices.Index(dims[:], true)
	if along < 0 {
		return group
	}
	if v.Group[1] > v.Group[0] && want[0] >= v.Group[0] && want[1] >= v.Group[1] {
		return v.Group
	}
	for d := along + 1; d < len(want); d++ {
		if dims[d] && want[along] < shortRun/4 && want[d] > want[along] {
			along = d
		}
	}
	group[along] = shortRun
	for _, run := range []int{256, 4096} {
		if want[along] >= run && device.Volume(want) >= int64(4*run*cores) {
			group[along] = run
		}
	}
	return group
}
