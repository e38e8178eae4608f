package kernel

import "github.com/gokernel/gokernel/internal/item"

// A Dim is a place or a size in three dimensions. In an unused dimension, a place is 0 and a size is 1.
type Dim struct{ X, Y, Z int }

// An Item is one call of a kernel. Only a launch makes one.
type Item item.State

// X returns the item's place in the grid's first dimension.
func (it Item) X() int { return item.State(it).X() }

// Y returns the item's place in the grid's second dimension.
func (it Item) Y() int { return item.State(it).Y() }

// Z returns the item's place in the grid's third dimension.
func (it Item) Z() int { return item.State(it).Z() }

// Size returns the size of the grid.
func (it Item) Size() Dim { return Dim(item.State(it).Group().Grid) }

// Local returns the item's place in its group.
func (it Item) Local() Dim { return Dim(item.State(it).Local()) }

// Group returns the place of the item's group among the groups.
func (it Item) Group() Dim { return Dim(item.State(it).Group().Place) }

// GroupSize returns the size of each group.
func (it Item) GroupSize() Dim { return Dim(item.State(it).Group().Size) }

// Groups returns the number of groups in each dimension.
func (it Item) Groups() Dim { return Dim(item.State(it).Group().Count) }

// Barrier waits until every item of the group has reached it or returned. What they wrote before it, to local or
// global memory, they all see after it. Items that wait at different barriers fault. A barrier is a chain of call
// sites in the source, so a deferred one is the same whichever return leads to it.
func (it Item) Barrier() { item.State(it).Group().Barrier() }

// Local returns a variable that the items of a group share. There is one for each group and chain of call sites, and
// it is zero when the group starts.
func Local[T any](it Item) *T { return &item.Shared[T](item.State(it).Group(), 1)[0] }

// LocalSlice is [Local] for n elements, where n is computed from constants, parameters and the group's size. It
// must be the same each time that a group comes to the call.
func LocalSlice[T any](it Item, n int) []T { return item.Shared[T](item.State(it).Group(), n) }
