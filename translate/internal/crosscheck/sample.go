package crosscheck

import (
	"cmp"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// What the checks may cost, in the interpreter's steps.
const (
	sampleSteps     = 40_000    // tiles are added to a launch's sample until one form has taken this many
	tileSteps       = 5_000_000 // a tile that takes more is too long to check
	threadSteps     = 20        // for starting one
	teamThreadSteps = 100       // for one of a team, besides the items' own
	faultSteps      = 10_000    // for a panic in Go, and its message

	// The final forms run on every launch. The others do on a kernel's first launches, and then on one in so many.
	firstLaunches = 200
	launchStride  = 11

	// A team takes many steps even for one item. Once a variant's teams have taken the first number, only its final form
	// runs. Beyond the second, it earns some steps with each launch, and runs when it has them.
	firstTeamSteps  = 4_000_000
	teamSteps       = 40_000_000
	earnedTeamSteps = 50_000

	endlessTeamSteps = 1 << 30 // for one sample
)

// A teamShape is the threads of a team, and the items that they share. It is zero for a variant without teams.
type teamShape struct {
	team     int
	items    [3]int
	division format.Division
}

// shapeOf gives a variant another division in each launch. A device's own choice would need far larger ranges.
// Teams that share out a row in their own way can be checked only together, so the row is their tile.
func (l *launch) shapeOf(f *form) teamShape {
	v := &f.variant
	if v.Team == 0 {
		return teamShape{}
	}
	if f.flat {
		return teamShape{team: v.Team, items: [3]int{l.Size[0], 1, 1}}
	}
	choices := []format.Division{{}}
	for d := (format.Division{Scale: 1}); d.Scale <= slices.Max(v.Scale[:]); d.Scale++ {
		if tile := v.Items(d); d.Scale == 1 || tile[0]*tile[1]*tile[2] <= v.Team {
			choices = append(choices, d)
		}
	}
	for _, d := range []format.Division{{Parts: 1}, {Parts: 2}} {
		if groups := v.Groups(l.Size, d); v.Passes > 1 && float64(groups[0])*float64(groups[1])*float64(groups[2])*float64(v.Partials) <= format.MaxPartials {
			choices = append(choices, d)
		}
	}
	d := choices[rand.New(rand.NewPCG(uint64(l.launches), uint64(l.Size[0]))).IntN(len(choices))]
	return teamShape{v.Team, v.Items(d), d}
}

// A sample is some whole tiles of a launch, and what Go does with them.
type sample struct {
	teamShape
	tiles [][3]int // the first item of each, in Go's order
	steps int64    // that the pilot took for them
	want  *reference
	why   error // it cannot be checked
}

// use makes the sample for a shape the present one, and runs it in Go if it is new.
func (l *launch) use(shape teamShape) (why error) {
	if l.sample = l.samples[shape]; l.sample == nil {
		l.sample = &sample{teamShape: shape}
		l.samples[shape] = l.sample
		if l.why = l.chooseTiles(); l.tiles != nil {
			l.want, l.why = l.inGo(slices.Collect(l.threads(l.tiles, [3]int{})))
		}
	}
	return l.why
}

// stepLimit returns the steps after which a form is taken never to end. In a team, each thread may repeat the work of
// an item, or stand in for items past the range.
func (l *launch) stepLimit() int64 {
	steps := 16*l.steps + 1_000_000
	if l.team == 0 {
		return steps
	}
	return min(steps*int64(max(l.team, l.items[0]*l.items[1]*l.items[2]))<<l.division.Parts, endlessTeamSteps)
}

// tileSize is a team's tile, a group, or as many items as the largest thread has.
func (l *launch) tileSize() [3]int {
	if l.team > 0 {
		return l.items
	}
	if l.Group[0] > 0 {
		return l.Group
	}
	return l.tile
}

// tileCounts returns how many tiles the grid has in each dimension, and in all.
func (l *launch) tileCounts() (counts [3]int, total int) {
	for dim, size := range l.tileSize() {
		counts[dim] = (l.Size[dim]-1)/size + 1
	}
	return counts, counts[0] * counts[1] * counts[2]
}

// candidates yields each tile once: the corners of the grid, where a bound that is off by one shows, and then the
// others at random. Few teams are run, so they start from the far corner, which has threads to spare.
func (l *launch) candidates() iter.Seq[[3]int] {
	size := l.tileSize()
	counts, total := l.tileCounts()
	return func(yield func([3]int) bool) {
		random, seen := rand.New(rand.NewPCG(uint64(l.launches), 0)), map[[3]int]bool{}
		for i := 0; len(seen) < total; i++ {
			var first [3]int
			corner := i
			if l.team > 0 {
				corner = ^i
			}
			for dim, n := range counts {
				if first[dim] = corner >> dim & 1 * (n - 1) * size[dim]; i >= 8 {
					first[dim] = random.IntN(n) * size[dim]
				}
			}
			if !seen[first] && !yield(first) {
				return
			}
			seen[first] = true
		}
	}
}

// chooseTiles chooses those to run, and returns why there are none, if so. It tries them in the first form in which no
// meaning is left open. If that does not end, a pass may be to blame, so it tries earlier forms.
func (l *launch) chooseTiles() (why error) {
	for _, pilot := range l.pilots {
		if why = l.sampleWith(pilot); l.tiles != nil || !errors.Is(why, interp.ErrSteps) {
			break
		}
	}
	return why
}

func (l *launch) sampleWith(f *form) (why error) {
	run := l.prepare(f)
	run.Steps = tileSteps
	l.machine.Start(f.program, run)
	defer l.undo()
	for first := range l.candidates() {
		var err error
		for at := range l.threads([][3]int{first}, [3]int{}) {
			var fault *interp.Fault
			if fault, err = l.machine.Run(at); err != nil {
				break
			}
			if l.machine.Steps += threadSteps; fault != nil {
				l.machine.Steps += faultSteps
			}
		}
		if _, trap := errors.AsType[*interp.Trap](err); err == nil || trap {
			l.tiles, l.steps = append(l.tiles, first), l.machine.Steps
		} else {
			why = err
		}
		if l.machine.Steps+int64(len(l.tiles)*l.team*teamThreadSteps) > sampleSteps && (l.team == 0 || len(l.tiles) != 1) {
			break
		}
	}
	slices.SortFunc(l.tiles, func(a, b [3]int) int { return cmp.Or(a[2]-b[2], a[1]-b[1], a[0]-b[0]) })
	return why
}

// threads yields the first item of each thread in the tiles, or of each group.
func (l *launch) threads(tiles [][3]int, per [3]int) iter.Seq[[3]int] {
	size := l.tileSize()
	for dim := range per {
		per[dim] = max(per[dim], l.Group[dim], 1)
	}
	return func(yield func([3]int) bool) {
		for _, first := range tiles {
			for z := first[2]; z < min(first[2]+size[2], l.Size[2]); z += per[2] {
				for y := first[1]; y < min(first[1]+size[1], l.Size[1]); y += per[1] {
					for x := first[0]; x < min(first[0]+size[0], l.Size[0]); x += per[0] {
						if !yield([3]int{x, y, z}) {
							return
						}
					}
				}
			}
		}
	}
}

// undo takes back what the interpreter has written.
func (l *launch) undo() {
	for _, w := range l.machine.Writes {
		copy(l.Bytes[w.Start:w.End], l.before[w.Start:])
	}
}
