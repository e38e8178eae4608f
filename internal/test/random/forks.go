package random

import "fmt"

// A kernel of forks is little but control flow around barriers that all items pass. Its few conditions recur, and some
// stay the same within a loop, so that a driver's optimiser copies code: it threads jumps, and unswitches loops.
func (w *writer) forks() {
	w.Dims, w.Cells, w.Grouped, w.budget = 1, 1, true, 4+w.IntN(8)
	w.line("x, l, g, items := it.X(), it.Local().X, it.Group().X, it.GroupSize().X")
	w.line("sum, turns, few, late := int64(x), 0, in.N&7, false")
	w.line("some, others, all := l%%3 == %d, %s, %s", w.IntN(2), w.someItems(), w.allOrNone())
	w.line("_, _, _, _, _, _, _, _ = g, items, turns, few, late, some, others, all")
	w.line("it.Barrier()")
	for w.budget > 0 {
		w.inStep()
	}
	w.line("%s", pick(w, "it.Barrier(); in.Out[x] += sum", "it.Barrier(); if some { in.Out[x] += sum }", "in.Out[x] += sum"))
}

// groupCondition returns one that is the same for a whole group, where all of it runs.
func (w *writer) groupCondition() string {
	return pick(w, "all", "!all", w.allOrNone(), "turns > in.K+9", "turns > in.K+9", "turns&3 == in.M&3", "turns == 5", "late", "few > 0")
}

func (w *writer) itemCondition() string {
	return pick(w, "some", "some", "some", "!some", "others", "sum&2 == 0", "some && all")
}

// braced writes a statement of a few steps.
func (w *writer) braced(header string, step func()) {
	w.line("%s {", header)
	w.scope(func() { w.few(step) })
	w.line("}")
}

func (w *writer) few(step func()) {
	for range 1 + w.IntN(3) {
		step()
	}
}

// inStep writes a statement that all of a group comes to.
func (w *writer) inStep() {
	w.budget--
	w.choose(
		choice{"bare barrier", 3, func() { w.line("it.Barrier()") }},
		choice{"effect", 1, w.effect},
		choice{"step of some items", 6, func() {
			around := w.loops
			w.loops = nil // an item leaves none of them alone
			w.braced("if "+w.itemCondition(), w.apart)
			w.loops = around
		}},
		choice{"return of a group", 2 + len(w.loops), func() { w.line("if %s { return }", w.groupCondition()) }},
		choice{"a group leaves a loop", 2 * min(len(w.loops), 1), func() { w.leave(w.groupCondition()) }},
		choice{"branch of a group", w.nested(3), func() {
			if w.braced("if "+w.groupCondition(), w.inStep); w.oneIn(3) {
				w.lines = w.lines[:len(w.lines)-1]
				w.braced("} else", w.inStep)
			}
		}},
		choice{"loop of a group", w.nested(6), func() {
			header := pick(w, "range in.N & 7", "range 2", "i := 0; i < in.M&7; i++", "i := 0; i <= g&3; i++", "i := in.K & 7; i != 0; i >>= 1",
				"i := 0; i < few; i++", "turns < few")
			w.loop("for "+header, func() {
				w.line("turns++; late = turns > few")
				w.few(w.inStep)
			})
		}},
		choice{"loop that a group breaks", w.nested(4), func() {
			w.loop("for", func() {
				w.line("if turns++; turns > 20 { break }; late = turns > few")
				if w.few(w.inStep); w.oneIn(2) {
					w.line("if late { break }")
				}
			})
		}},
	)
}

// apart writes a statement that only some items come to.
func (w *writer) apart() {
	w.choose(
		choice{"effect", 12, w.effect},
		choice{"a group's condition, for some items", 3, func() { w.braced("if "+pick(w, "late", "few > 0", "all"), w.effect) }},
		choice{"an item leaves a loop", 3 * min(len(w.loops), 1), func() { w.leave(pick(w, w.itemCondition(), "all")) }},
		choice{"loop of an item's own", w.nested(1), func() { w.loop(pick(w, "for range l & 3", "for range in.N & 3"), func() { w.few(w.apart) }) }},
	)
}

func (w *writer) effect() {
	w.line("%s", pick(w, "in.Out[x] += sum", "in.Out[x] ^= int64(turns)", "sum += in.C[x]", "sum += in.C[turns&7]", fmt.Sprint("sum = sum*3 + ", w.IntN(9))))
}
