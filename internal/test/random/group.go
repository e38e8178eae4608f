package random

import "fmt"

// In a group kernel, every write to local memory is followed by a barrier, and so is every read. Barriers stand only
// under conditions that are the same for a whole group, but any item may return or fault between them.
func (w *writer) group() {
	w.Dims, w.Cells, w.Grouped, w.budget = 1, 1, true, 2+w.IntN(5)
	w.line("x, l, g, items := it.X(), it.Local().X, it.Group().X, it.GroupSize().X")
	w.line("ring, one, sum := kernel.LocalSlice[int64](it, items), kernel.Local[int64](it), int64(x+g)")
	w.line("floating, small, mark := kernel.Local[float64](it), kernel.Local[int32](it), int64(0)")
	w.line("var private [4]int64")
	w.line("_, _, _, _, _, _ = ring, one, floating, small, l, private")
	unruly := w.oneIn(2) // without such steps, the fast variant has the device's own barriers
	for w.budget > 0 {
		w.together(unruly)
	}
	w.line("if %s { in.Out[x] += sum + mark }", w.someItems())
}

func (w *writer) someItems() string {
	return pick(w, "l == 0", "l == items-1", "l == items-1", "l > 0", "l&1 == 1", "sum&1 == 0", "l < in.K", "x >= in.N", "items > 0")
}

func (w *writer) allOrNone() string {
	return pick(w, "in.K < in.M", "in.N&1 == 0", "g&1 == 1", "g == 0", "items > 2", "items == 1")
}

// localAtomic returns a statement whose effect does not depend on the order of the items.
func (w *writer) localAtomic() string {
	return pick(w, "atomic.AddInt64(one, sum)", "atomic.AddInt64(one, sum)", "atomic.OrInt64(one, sum)", "kernel.AtomicXor(one, sum)",
		"kernel.AtomicMax(one, sum)", "kernel.AtomicMin(one, sum)", "kernel.AtomicAdd(floating, float64(sum&255))",
		"atomic.AddInt32(small, int32(sum))", "for o := atomic.LoadInt64(one); !atomic.CompareAndSwapInt64(one, o, o+sum); { o = atomic.LoadInt64(one) }")
}

func (w *writer) together(unruly bool) {
	w.budget--
	steps := func() {
		w.scope(func() {
			for range 1 + w.IntN(2) {
				w.together(unruly)
			}
		})
		w.line("}")
	}
	risk := 0
	if unruly {
		risk = 3
	}
	w.choose(
		choice{"exchange", 6, func() {
			w.line("ring[l] = sum; it.Barrier()")
			w.line("%s", pick(w, "sum = sum*3 + ring[items-1-l]", "if l > 0 { sum += ring[l-1] }", "sum -= ring[0]", "sum ^= ring[(l+1)%items]"))
			w.line("it.Barrier()")
		}},
		choice{"leader", 3, func() {
			w.line("if l == %s { *one += sum }", pick(w, "0", "items-1"))
			w.line("it.Barrier(); sum += *one; it.Barrier()")
		}},
		choice{"local atomic", 3, func() {
			w.line("%s", w.localAtomic())
			w.line("it.Barrier(); sum ^= *one + int64(*floating) + int64(*small); it.Barrier()")
		}},
		choice{"local atomic in a loop", 2, func() {
			w.line("for range %s { %s }", pick(w, "in.N & 3", "g + 2", "l & 3"), w.localAtomic())
			w.line("it.Barrier(); sum ^= *one + int64(*floating) + int64(*small); it.Barrier()")
		}},
		choice{"constant for some items", 3, func() {
			w.line("sum += mark; if %s { mark = %s }", w.someItems(), w.small())
		}},
		choice{"goto, into an item's loop", 2, func() {
			w.line("func() { turns := 0; if %s { goto second }", w.someItems())
			w.line("first: sum = sum*5 + 1")
			w.line("second: sum ^= 9; if turns++; turns < %s { goto first } }()", pick(w, "3", "l&3", "in.N&3"))
		}},
		choice{"goto, into a loop of barriers", w.nested(1), func() {
			w.line("func() { turns := 0; if %s { goto second }", w.allOrNone())
			w.line("first: ring[l] = sum; it.Barrier(); sum += ring[items-1-l]")
			w.line("second: it.Barrier(); if turns++; turns < 3 { goto first } }()")
		}},
		choice{"deferred barrier", 3, func() {
			w.line("func() { defer %s; if %s { return }; ring[l] = sum; if %s { return }; ring[l]++ }()",
				pick(w, "it.Barrier()", "func() { it.Barrier() }()", "wait(it)"), w.someItems(), w.someItems())
			w.line("sum = sum*3 + ring[items-1-l]; it.Barrier()")
		}},
		choice{"deferred Local", 1, func() {
			w.line("{ p := func() (p *int32) { defer func() { p = kernel.Local[int32](it) }(); if %s { return }; sum++; return }()", w.someItems())
			w.line("atomic.AddInt32(p, 1); it.Barrier(); sum += int64(*p); it.Barrier() }")
		}},
		choice{"barriers in a helper", 3, func() {
			w.line("%s", fill(pick(w, "sum = exchange(it, ring, sum)",
				"if #a { sum = exchange(it, ring, sum) } else if #b { sum = exchange(it, ring, sum*2) }"), "#a", w.allOrNone(), "#b", w.allOrNone()))
		}},
		choice{"private array", 2, func() {
			w.line("if %s { for j := range sum & 3 { private[(sum+j)&3] += int64(l); sum += private[in.M&3] } }", w.someItems())
		}},
		choice{"group function", 3 - risk, func() { w.line("sum += kernel.Group%s(it, sum)", pick(w, "Sum", "Min", "Max", "Scan")) }},
		choice{"adjacent loads", 3, func() { w.line("sum += int64(in.A[4*x] + in.A[4*x+1] - in.A[4*x+2] ^ in.A[4*x+3])") }},
		choice{"loop of an item's own", 3, func() {
			w.line("for i := l; i < %s; i += items { sum = sum*3 + int64(in.B[i]) }", pick(w, "in.N", "in.M", "g+3"))
		}},
		choice{"step of some items", 4, func() {
			w.line("if %s { %s }", w.someItems(), pick(w, "sum = 7", "sum++", "in.Out[x] += sum", "sum += in.C[x]"))
		}},
		choice{"return of a group", 2, func() { w.line("if %s { if %s { in.Out[x] -= sum }; return }", w.allOrNone(), w.someItems()) }},
		choice{"return of some items", risk, func() { w.line("if %s { in.Out[x] ^= sum; return }", w.someItems()) }},
		choice{"fault between barriers", risk, func() { w.line("%s", pick(w, "sum += in.C[in.B[x]]", "sum /= int64(x - in.K)")) }},
		choice{"barriers under a condition", w.nested(4), func() {
			w.line("if %s {", w.allOrNone())
			if steps(); w.oneIn(2) {
				w.lines[len(w.lines)-1] += " else {"
				steps()
			}
		}},
		choice{"barriers in a loop", w.nested(4), func() {
			w.line("for %s {", pick(w, "range in.N & 3", "range g", "step := 1; step < items; step *= 2", fmt.Sprint("range ", w.small())))
			if w.oneIn(3) {
				w.line("\tit.Barrier(); if %s { %s }", w.allOrNone(), pick(w, "break", "continue"))
			}
			steps()
		}},
		choice{"barriers in a switch", w.nested(2), func() {
			w.line("switch %s & 3 {", pick(w, "g", "in.N", "g + in.K"))
			w.line("case 0:")
			w.scope(func() { w.together(unruly) })
			w.line("%scase 1, 2:", pick(w, "", "fallthrough; "))
			steps()
		}},
	)
}
