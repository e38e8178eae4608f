package runtime

import "github.com/gokernel/gokernel/runtime/internal/device"

// A Grid is the items of a launch. A mistake in it becomes the error of the Wait after that launch.
type Grid device.Grid

// Range returns a grid of exactly these items, in 1 to 3 dimensions, of any size. An empty grid runs nothing.
func Range(size ...int) Grid { return Grid(device.Range(size)) }

// Group returns g in groups of that size, which must divide the range.
//
// Without it, a kernel that uses its group gets one of at most 256 items that divides the range, the same on every
// device. A kernel that does not use its group runs in whatever shape suits the device.
func (g Grid) Group(size ...int) Grid { return Grid(device.Grid(g).WithGroup(size)) }
