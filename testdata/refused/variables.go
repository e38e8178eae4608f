package refused

import (
	"refused/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func readsWhatEscaped(it kernel.Item, out []int) {
	out[0] = other.Registered() // want `other.registered.*may change it`
	out[1] = other.Posted()     // want `other.posted.*may change it`
	out[2] = other.Selected()   // want `other.selected.*may change it`
	out[3] = other.Thrown()     // want `other.thrown.*may change it`
}

//gokernel:kernel
func comparesWithUnnameable(it kernel.Item, c *other.Cell, out []bool) {
	out[it.X()] = c == other.End() // want `cannot be compared.*other.end`
}

type getter interface{ Get() int }

var chosen getter = &other.Cell{Value: 1}

//gokernel:kernel
func comparesWithBuiltIn(it kernel.Item, c *other.Cell, out []bool) {
	out[it.X()] = chosen == getter(c) // want `cannot be compared.*refused.chosen`
}

var (
	assigned = []func() int{func() int { return 1 }}
	computed = append([]func() int{}, func() int { return 2 })

	// An initialiser changes this through a method, before a launcher can note its value.
	early = []setter{&box{3}}
	_     = run(resetter{})
)

func init() { assigned[0] = nil }

type setter interface{ set(int) int }

type box struct{ value int }

func (b *box) set(to int) (old int) {
	old, b.value = b.value, to
	return old
}

type resetter struct{}

func (resetter) Get() int { return early[0].set(0) }

func run(g getter) int { return g.Get() }

//gokernel:kernel
func callsFromTables(it kernel.Item, out []int) {
	switch it.X() {
	case 0:
		out[0] = assigned[0]() // want `refused.assigned.*other code may change it`
	case 1:
		out[1] = computed[0]() // want `refused.computed.*computed when the program starts`
	default:
		out[2] = early[0].(*box).value // want `refused.early.*other code may change it`
	}
}

//gokernel:kernel
func assignsKeptCounter(it kernel.Item, out []int) {
	var kept [4]*int
	for i := 0; i < 4; i++ { // want `bound`
		kept[i] = &i
		i -= out[i]
	}
	out[it.X()] = *kept[out[0]]
}

//gokernel:kernel
func appendsPastCapacity(it kernel.Item, out []int) {
	stack := make([]int, 0, 16)
	for _, v := range out {
		stack = append(stack, v) // want `bound`
	}
	out[it.X()] = stack[out[0]]
}
