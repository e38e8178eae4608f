package device

import (
	"errors"
	"fmt"
	"math"
)

// A Grid is runtime.Grid, which must have no exported field.
type Grid struct{ box Box }

// A Box is the contents of a grid. Unused dimensions have size 1.
type Box struct {
	Size  [3]int
	Group [3]int // zero if the user gave none
	Dims  int
	Err   error

	// Elastic says that the groups are a line, and that the kernel does the same work with fewer items in each.
	Elastic bool
}

// Range returns a grid of that size.
func Range(size []int) Grid {
	g := Box{Size: [3]int{1, 1, 1}, Dims: len(size)}
	copy(g.Size[:], size)
	switch {
	case len(size) < 1 || len(size) > 3:
		g.Err = fmt.Errorf("a range has 1 to 3 dimensions, not %d", len(size))
	case min(g.Size[0], g.Size[1], g.Size[2]) < 0:
		g.Err = fmt.Errorf("the range %s is negative", g.Show(g.Size))
	case !g.Empty() && int64(g.Size[0]) > math.MaxInt64/int64(g.Size[1])/int64(g.Size[2]):
		g.Err = fmt.Errorf("the range %s has more than 2⁶³ items", g.Show(g.Size))
	}
	return Grid{g}
}

// Box returns the grid's contents.
func (g Grid) Box() Box { return g.box }

// WithGroup returns g, in groups of that size.
func (g Grid) WithGroup(size []int) Grid { return Grid{g.box.WithGroup(size)} }

// WithGroup returns g, in groups of that size.
func (g Box) WithGroup(size []int) Box {
	if g.Validate() != nil {
		return g
	}
	g.Group = [3]int{1, 1, 1}
	copy(g.Group[:], size)
	if len(size) < 1 || len(size) > 3 {
		g.Err = fmt.Errorf("a group has 1 to 3 dimensions, not %d", len(size))
		return g
	}
	g.Dims = max(g.Dims, len(size))
	for d, n := range g.Group {
		if n < 1 || g.Size[d]%n != 0 {
			g.Err = fmt.Errorf("the group %s does not divide the range %s", g.Show(g.Group), g.Show(g.Size))
		}
	}
	return g
}

// Elastic returns g, with groups that a device may shrink.
func (g Grid) Elastic() Grid {
	g.box.Elastic = true
	return g
}

// Shrink cuts elastic groups down to a limit, and keeps their number. It reports whether that changed g.
func (g *Box) Shrink(limit int) bool {
	if !g.Elastic || g.Group[0] <= limit || limit < 1 {
		return false
	}
	g.Size[0], g.Group[0] = g.Size[0]/g.Group[0]*limit, limit
	return true
}

// Validate returns what is wrong with g on any device.
func (g Box) Validate() error {
	if g.Err == nil && g.Dims == 0 {
		return errors.New("the grid was not made by runtime.Range")
	}
	return g.Err
}

// Empty reports whether g has no items.
func (g Box) Empty() bool { return min(g.Size[0], g.Size[1], g.Size[2]) == 0 }

// Show returns a size as in "64×32".
func (g Box) Show(size [3]int) string {
	text := fmt.Sprint(size[0])
	for _, n := range size[1:max(g.Dims, 1)] {
		text += fmt.Sprint("×", n)
	}
	return text
}

// Volume returns the product of a size, which must not overflow.
func Volume(size [3]int) int64 { return int64(size[0]) * int64(size[1]) * int64(size[2]) }

// CheckGroup returns an error if g has a group that is too large for the device.
func (g Box) CheckGroup(d *Description) error {
	if Volume(g.Group) > int64(d.Info.MaxGroup) {
		return Unfitf("a group of %s items is too large for %s, whose limit is %d", g.Show(g.Group), d.Name, d.Info.MaxGroup)
	}
	for dim, limit := range d.Info.MaxGroupSize {
		if g.Group[dim] > limit {
			return Unfitf("a group of %s items is too large for %s, whose limit in dimension %c is %d",
				g.Show(g.Group), d.Name, 'X'+dim, limit)
		}
	}
	return nil
}

// DefaultGroup returns a group that divides the range, for items with that much private memory. A kernel's results
// may depend on its group, so no device has a say.
func (g Box) DefaultGroup(private int64) [3]int {
	const items, frames = 256, 256 << 10
	room := int(max(1, min(items, frames/max(private, 1))))
	var group [3]int
	group[0] = divisor(g.Size[0], min(room, 16))
	group[1] = divisor(g.Size[1], room/group[0])
	group[0] = divisor(g.Size[0], room/group[1])
	group[2] = divisor(g.Size[2], min(room/group[0]/group[1], 64))
	return group
}

// divisor returns the greatest divisor of n that is at most limit.
func divisor(n, limit int) int {
	for limit = min(n, limit); n%limit != 0; {
		limit--
	}
	return limit
}
