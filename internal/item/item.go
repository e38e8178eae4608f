// Package item holds the state of an item, and of its group, on the Go device.
package item

// A Dim is kernel.Dim.
type Dim struct{ X, Y, Z int }

// A State is an item. Go keeps a struct in registers only up to four words, so the rest is behind the pointer.
type State struct {
	x, y, z int
	group   *Group
}

// X returns the item's place in the first dimension.
func (s State) X() int { return s.x }

// Y returns the item's place in the second dimension.
func (s State) Y() int { return s.y }

// Z returns the item's place in the third dimension.
func (s State) Z() int { return s.z }

// Group returns the item's group.
func (s State) Group() *Group { return s.group }

// Local returns the item's place in its group.
func (s State) Local() Dim {
	first := &s.group.First
	return Dim{s.x - first.X, s.y - first.Y, s.z - first.Z}
}

// A Span is a run of items along the first dimension.
type Span struct {
	X, Y, Z int // of the first item, and then of the running one, which a fault names
	End     int
	Group   *Group
}

// Bounds returns the first item, and the place after the last.
func (s *Span) Bounds() (first State, end int) { return State{s.X, s.Y, s.Z, s.Group}, s.End }

// At notes that the item at x runs now, and returns it.
func (s *Span) At(first State, x int) State {
	s.X, first.x = x, x
	return first
}
