package corpus

import "github.com/gokernel/gokernel/kernel"

// In these kernels all the cases of a switch do the same, or there are none. What the host brings must be checked even so.

type (
	hooks struct {
		weigh func(int8, int16) int // no listed function has this signature
		note  func(int16, int8)     // and only ignoreNote has this one
		held  any
		next  *hooks
	}
	tasted interface{ Taste() int }
)

func ignoreNote(int16, int8) {}

func (h *hooks) weight() int {
	if h.weigh != nil {
		return h.weigh(1, 2)
	}
	return 5
}

//gokernel:kernel
func weighIfHooked(_ kernel.Item, out []int, h *hooks) { out[0] = h.weight() }

//gokernel:kernel
func weighByValue(_ kernel.Item, out []int, h hooks) { out[0] = h.weight() }

//gokernel:kernel
func weighFarHooks(_ kernel.Item, out []int, h *hooks) {
	for h = h.next; h != nil; h = h.next {
		out[0] += h.weight()
	}
}

//gokernel:kernel
func weighNamedHooks(_ kernel.Item, out []int, named map[string][]hooks) {
	for _, h := range named["a"] {
		out[0] += h.weight()
	}
}

//gokernel:kernel
func weighHeldHooks(_ kernel.Item, out []int, h *hooks) {
	if out[0] = 5; h != nil {
		if inner, ok := h.held.(hooks); ok {
			out[0] = inner.weight()
		}
	}
}

//gokernel:kernel
func noteIfHooked(_ kernel.Item, out []int, h *hooks) {
	if out[0] = 5; h.note != nil {
		h.note(1, 2)
	}
}

//gokernel:kernel
func tasteIfPossible(_ kernel.Item, out []int, h *hooks) {
	if out[0] = 5; h.held == nil {
		return
	}
	if t, ok := h.held.(tasted); ok {
		out[0] = t.Taste()
	}
}

// It copies both functions and calls one, so the other may be anything.
//
//gokernel:kernel
func weighBesideNote(_ kernel.Item, out []int, h []hooks) {
	first := h[0]
	out[0] = first.weight()
}
