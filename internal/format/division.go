package format

import "github.com/gokernel/gokernel/internal/format/guard"

// Teamwork describes a variant's teams. It is zero for a variant that has none.
type Teamwork struct {
	Team int    `wire:"team"`
	Tile [3]int `wire:"tile"`

	// These bound a [Division].
	Teams    int64  `wire:"teams"`      // it aims at this many groups for each compute unit
	Scale    [3]int `wire:"scale"`      // how often the tile may be doubled; in one dimension at most
	Trips    []int  `wire:"trips,step"` // the iterations of the loops that a team shares
	Reach    int64  `wire:"reach"`      // as many of those as keep a team with one Tile busy
	Least    int    `wire:"least"`      // doublings that are wanted however long they are
	Passes   int    `wire:"passes"`     // if the loops can be shared among several groups
	Partials int64  `wire:"partials"`   // bytes that each of those groups then needs
}

// A Division is how one launch is shared among a variant's teams. Both numbers are counts of doublings, and one of
// them at least is zero. Any within the variant's bounds gives the same result, but for what fastmath allows.
//
// With Parts, each tile has that many adjacent groups in X, and the whole launch is run once for each of the variant's
// Passes, in order. Otherwise only the last pass is run.
type Division struct {
	Scale int // of the tile
	Parts int
}

// MaxPartials is the size of the buffer in which a launch's passes keep their results.
const MaxPartials = 2 << 20

const (
	maxScale = 24

	// partReaches is how many times its Reach a loop must be, to be worth the commands of several passes.
	partReaches = 4

	// A team whose loops fall short of its Reach spends its time on merging. Busy teams are better, even if there are
	// only one in busyShare of those that are wanted.
	busyShare = 4
)

// Divide chooses a division for a range, given the results of the guard, on a device with that many compute units.
func (v *Teamwork) Divide(size [3]int, results []guard.Interval, units int) (d Division) {
	var trips int64
	for _, step := range v.Trips {
		trips = max(trips, results[step].Hi)
	}
	wanted := float64(v.Teams) * float64(units)
	groups := func(d Division) float64 {
		n := v.Groups(size, d)
		return float64(n[0]) * float64(n[1]) * float64(n[2])
	}
	enough := wanted
	if v.Reach > 0 && v.Least == 0 {
		enough /= busyShare
	}
	for d.Scale < max(v.Scale[0], v.Scale[1], v.Scale[2]) && groups(Division{Scale: d.Scale + 1}) >= enough &&
		(d.Scale < v.Least || trips <= v.Reach>>(d.Scale+1)) {
		d.Scale++
	}
	if v.Passes > 1 && trips >= partReaches*max(v.Reach, 1) {
		for groups(d) < wanted && trips>>(d.Parts+1) >= v.Reach && 2*groups(d)*float64(v.Partials) <= MaxPartials {
			d.Parts++
		}
	}
	return d
}

// Items returns the size of a tile.
func (v *Teamwork) Items(d Division) (tile [3]int) {
	for dim := range tile {
		tile[dim] = max(v.Tile[dim], 1) << min(d.Scale, v.Scale[dim])
	}
	return tile
}

// Groups returns how many teams a range has.
func (v *Teamwork) Groups(size [3]int, d Division) [3]int {
	for dim, n := range v.Items(d) {
		size[dim] = (size[dim]-1)/n + 1
	}
	size[0] <<= d.Parts
	return size
}

// PassRange returns the first and the last pass that are run.
func (v *Teamwork) PassRange(d Division) (first, last int) {
	if last = max(v.Passes-1, 0); d.Parts == 0 {
		return last, last
	}
	return 0, last
}

// Input returns the value of an input in a pass, or reports false if a division does not decide that kind.
func (d Division) Input(kind InputKind, pass int) (int64, bool) {
	switch kind {
	case Scale:
		return int64(d.Scale), true
	case Parts:
		return int64(d.Parts), true
	case Pass:
		return int64(pass), true
	default:
		return 0, false
	}
}
