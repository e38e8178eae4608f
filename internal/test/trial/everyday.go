package trial

import (
	"math/rand/v2"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// An Everyday kernel has parameters of its own, whose lengths follow from a launch's sizes.
type Everyday struct {
	Family Family
	Fixed  int  // N, if the kernel has it as a constant
	Flat   bool // its range is all the items along X
	Exact  bool // it may reorder floats, so they must be small whole numbers

	// Bind makes the arguments, and returns the ways to call the kernel with them.
	Bind func(*Maker) (item func(x, y, z int), launch func(*runtime.Queue, runtime.Grid))
}

// Sizes are those of the range, the length of the inner loop, and that of the outer loop or of a table.
type Sizes struct{ W, H, D, N, M int }

// A Family is kernels that are scheduled alike, and so need the same sizes.
type Family string

// The families.
const (
	Rows     Family = "rows"
	Columns  Family = "columns"
	Products Family = "products"
	Searches Family = "searches"
	Atomics  Family = "atomics"
	Structs  Family = "structs"
	Stencils Family = "stencils"
)

// sizes returns launches that each go just past some part of a schedule: a tile, a chunk, a team's lanes, or the
// iterations that they have in flight. One is empty, or nearly. The first is tiny.
func (f Family) sizes(r *rand.Rand, dims int) []Sizes {
	in := func(least, most int) int { return least + r.IntN(most-least+1) }
	past := func(n int) int { return n + pick(r, -1, 0, 1, in(1, 13), in(1, 13), in(1, 13)) }
	few := func() int { return in(1, 3) }
	list := []Sizes{{in(2, 9), few(), few(), in(2, 9), in(2, 5)}, {in(1, 9), few(), few(), pick(r, 0, 0, 1), in(1, 2)}}
	switch f {
	case Rows, Columns:
		list = append(list,
			Sizes{past(pick(r, 128, 128, 256)), in(1, 2), 1, past(pick(r, 16, 32, 64)), few()},
			Sizes{in(2, 11), 1, 1, past(pick(r, 64, 256, 512, 576)), few()},
			Sizes{in(1, 2), 1, 1, past(pick(r, 1024, 2048, 4096, 8192)), in(1, 2)})
	case Products:
		list = append(list,
			Sizes{past(128), in(1, 6), 1, past(16), few()},
			Sizes{in(1, 6), past(128), 1, past(16), few()},
			Sizes{past(pick(r, 16, 64)), past(16), in(1, 2), in(1, 5), few()},
			Sizes{in(1, 9), in(1, 5), few(), past(pick(r, 32, 48)), few()})
	case Searches:
		list = append(list,
			Sizes{past(128), 1, 1, in(1, 5), past(8)},
			Sizes{in(1, 9), few(), 1, past(pick(r, 16, 32)), past(pick(r, 32, 64))},
			Sizes{few(), 1, 1, past(64), pick(r, 0, 1, 3)})
	case Atomics:
		list = append(list,
			Sizes{past(pick(r, 64, 256)), in(1, 5), few(), in(1, 5), past(pick(r, 16, 256))},
			Sizes{in(9, 70), 1, 1, past(32), past(pick(r, 512, 1024, 2048, 4096))},
			pick(r, Sizes{past(64), in(5, 9), 1, 1, in(1, 9)}, Sizes{few(), past(256), 1, 1, in(1, 9)}))
		if dims == 1 {
			list[len(list)-1] = Sizes{past(pick(r, 1024, 16384)), 1, 1, 1, in(1, 40)}
		}
	case Structs, Stencils:
		list = append(list,
			Sizes{past(pick(r, 128, 256)), in(1, 5), few(), in(1, 4), few()},
			Sizes{4 * in(1, 9), past(pick(r, 8, 16)), in(3, 6), in(1, 4), few()},
			Sizes{in(3, 37), in(3, 9), in(3, 9), in(1, 4), few()})
		if dims == 1 {
			list[len(list)-1].W = past(pick(r, 1024, 2048))
		}
	}
	return list
}

// large returns a launch that the runtime divides otherwise, on a device with that many compute units: so many items
// that its teams take larger tiles, or loops so long that they take several passes.
func (k Kernel) large(r *rand.Rand, units int) []Sizes {
	odd := r.IntN(99)
	switch {
	case k.Family == Atomics && !k.Exact && r.IntN(2) == 0:
		items := units << pick(r, 12, 14)
		return []Sizes{{items>>(10*min(k.Dims-1, 1)) + odd, 1 << 10, 1, 1, 1 + r.IntN(40)}}
	case k.Family != Rows && k.Family != Columns:
		return nil
	case r.IntN(2) == 0 || k.Fixed > 0:
		return []Sizes{{units<<pick(r, 5, 6, 7) + odd, 1, 1, 1 + r.IntN(40), 1}}
	}
	return []Sizes{{1 + r.IntN(2), 2, 1, 1<<pick(r, 15, 16, 17) + odd, 1}}
}

// makers returns the launches of an everyday kernel: all its sizes, and then the first with each slice too short.
// Without compute units there is no large one.
func (k Kernel) makers(units int) (list []*Maker) {
	r, dims := rand.New(rand.NewPCG(k.Seed, 2)), k.Dims
	flavours := []flavour{varied, tied, special, faulty}
	sizes := k.Family.sizes(r, dims)
	if units > 0 {
		sizes = append(sizes, k.large(r, units)...)
	}
	for i, s := range sizes {
		if dims < 3 {
			s.D = 1
		}
		if dims < 2 {
			s.H = 1
		}
		if k.Fixed > 0 {
			s.N = k.Fixed
		}
		list = append(list, &Maker{Sizes: s, seed: r.Uint64(), flavour: flavours[(int(k.Seed%4)+i)%4], exact: k.Exact})
	}
	tiny := *list[0]
	tiny.flavour = varied
	counted := tiny
	k.bind(&counted)
	for i := range counted.blocks {
		short := tiny
		short.short = i + 1
		list = append(list, &short)
	}
	return list
}

func (k Kernel) bind(m *Maker) (item func(x, y, z int), launch func(*runtime.Queue, runtime.Grid)) {
	m.random = rand.New(rand.NewPCG(m.seed, 4))
	return k.Bind(m)
}

// everyday runs a launch in Go, and returns it for a device to repeat.
func (k Kernel) everyday(m *Maker) attempt {
	item, launch := k.bind(m)
	grid, dims := [3]int{m.W, m.H, m.D}, k.Dims
	if k.Flat {
		grid, dims = [3]int{m.W * m.H * m.D, 1, 1}, 1
	}
	before, want := m.save(), outcome{faults: map[kernel.Dim]fault{}}
	want.run(grid, true, func(at kernel.Dim) { item(at.X, at.Y, at.Z) })
	after := m.save()
	return attempt{Stringer: m, grid: grid, short: m.short > 0, want: want, run: func(q *runtime.Queue) (differ, err error) {
		m.restore(before)
		launch(q, runtime.Range(grid[:dims]...))
		err = wait(q)
		return m.differ(after), err
	}}
}
