package lower

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// This file decides which calls are inlined. Proofs and schedules need one function, so all are, but for recursion.
// If the kernel then grows large, it is lowered anew, with a limit on the copies of each function.

// callHints are the decisions that hold for every later lowering.
type callHints struct {
	recursive map[*ssa.Function]bool
	large     map[*ssa.Function]bool     // too many copies of it were inlined, or some within each other
	grouped   map[*ssa.Function]bool     // it leads to a barrier or to local memory, which are known by their chain of calls
	called    map[callSite]bool          // the choices made under the limit, which must not change an allocation's site
	texts     map[*ssa.Function][]string // the constant strings for which it has a routine of its own
	types     typeutil.Map

	limited, unlimited bool
}

type callSite struct {
	site
	callee *ssa.Function
}

func newCallHints() callHints {
	return callHints{
		recursive: map[*ssa.Function]bool{}, large: map[*ssa.Function]bool{}, grouped: map[*ssa.Function]bool{}, called: map[callSite]bool{},
		texts: map[*ssa.Function][]string{},
	}
}

func (h *callHints) limits(fn *ssa.Function) bool { return h.limited && !h.grouped[fn] }

// inlining is what one lowering has inlined.
type inlining struct {
	copies    map[*ssa.Function]int
	cases     map[callSite]int
	weights   map[*ssa.Function]int
	reentered map[*ssa.Function]bool // inlined within itself
	rehinted  bool                   // the hints have changed so that other calls would be inlined
}

func newInlining() inlining {
	return inlining{
		copies: map[*ssa.Function]int{}, cases: map[callSite]int{}, weights: map[*ssa.Function]int{}, reentered: map[*ssa.Function]bool{},
	}
}

// enter lowers a call of a function that has a body.
func (l *Lowering) enter(c closure, args, bindings []val, dynamic bool) val {
	if l.inlines(c.fn, args, dynamic) {
		l.inlining.copies[c.fn]++
		return l.inline(c, args, bindings, dynamic)
	}
	return l.callRoutine(c, args, bindings)
}

func (l *Lowering) inlines(fn *ssa.Function, args []val, dynamic bool) bool {
	h := &l.config.Hints.calls
	if h.recursive[fn] || !h.grouped[fn] && (h.large[fn] || l.multiplies(fn)) {
		return false
	}
	recurs := l.recurs(fn, args, dynamic)
	if recurs && !h.limits(fn) {
		h.recursive[fn], l.inlining.rehinted = true, true
	}
	if recurs || !h.limited && (h.unlimited || !growsMap(fn)) || h.grouped[fn] {
		return !recurs
	}
	at := callSite{site{l.frame.routine, l.chain()}, fn}
	if _, decided := h.called[at]; !decided {
		h.called[at] = l.tooMany(fn, l.inlining.copies[fn]+1)
	}
	return !h.called[at]
}

// multiplies counts a call of a closure, and reports whether its switch has too many cases for closures of fn. Each case
// may make another, so inlining them all could go on for ever.
func (l *Lowering) multiplies(fn *ssa.Function) bool {
	if len(fn.FreeVars) == 0 || l.Pos.Step < 0 { // a deferred call is lowered for each return
		return false
	}
	at, most := callSite{site{l.frame.routine, l.chain()}, fn}, tuning.InlinedCases
	if l.HasRoutines() {
		most = 1 // one more costs no variant
	}
	l.inlining.cases[at]++
	return l.inlining.cases[at] > most
}

// A function may run this often inside a closure that it calls, as in nested loops over one iterator.
const maxReentries = 4

// recurs reports whether a call of fn from here is recursion with no end in sight.
func (l *Lowering) recurs(fn *ssa.Function, args []val, dynamic bool) bool {
	var innermost, outermost *frame
	reentries, direct := 0, false
	for fr := l.frame; fr != nil; fr = fr.caller {
		if fr.fn == fn {
			innermost, outermost, reentries, direct = cmp.Or(innermost, fr), fr, reentries+1, direct || !dynamic
		}
		dynamic = dynamic || fr.dynamic
	}
	if reentries == 0 {
		return false
	}
	l.inlining.reentered[fn] = true
	limited := l.config.Hints.calls.limits(fn)
	if !direct && reentries <= maxReentries && !limited {
		return false
	}
	// A constant that changes from call to call may be counting down.
	counts := slices.ContainsFunc(constantsIn(args), func(c argument) bool {
		return slices.ContainsFunc(innermost.constants, func(old argument) bool { return old.place == c.place && old.value != c.value })
	})
	return !counts || reentries > tuning.UnrolledTrips || l.NumValues()-outermost.start > tuning.InlinedRecursion || limited
}

// An argument is an integer constant among a call's scalars.
type argument struct {
	place int
	value int64
}

func constantsIn(args []val) (list []argument) {
	for i, v := range slices.Concat(args...) {
		if v.Op == ir.Const && v.Type.IsInt() {
			list = append(list, argument{i, v.Int})
		}
	}
	return list
}

func instructions(fn *ssa.Function) (n int) {
	for _, b := range fn.Blocks {
		n += len(b.Instrs)
	}
	return n
}

func (l *Lowering) tooMany(fn *ssa.Function, copies int) bool {
	return !passesFormat(fn) && (copies-1)*instructions(fn) > tuning.InlinedCopies && l.weight(fn) > tuning.AlwaysInlined
}

// weight counts the instructions of fn and of all that it calls, until that is more than a call should save.
func (l *Lowering) weight(fn *ssa.Function) int {
	const heavy = tuning.AlwaysInlined + 1
	if w, known := l.inlining.weights[fn]; known {
		return w
	}
	if _, mapped := l.row(fn); mapped {
		return 0
	}
	if fn.Pkg != nil {
		fn.Pkg.Build()
	}
	l.inlining.weights[fn] = heavy // for a call of itself
	w := instructions(fn)
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			call, ok := instr.(ssa.CallInstruction)
			if !ok || w >= heavy {
				continue
			}
			if callee := call.Common().StaticCallee(); callee != nil {
				w += l.weight(callee)
			} else if _, builtin := call.Common().Value.(*ssa.Builtin); !builtin {
				w = heavy
			}
		}
	}
	l.inlining.weights[fn] = w
	return w
}

// Reconsider reports whether the kernel is better lowered anew, with other calls inlined.
func (l *Lowering) Reconsider() bool {
	h := &l.config.Hints.calls
	if !l.inlining.rehinted && !h.limited && !h.unlimited && (l.Size() > tuning.InlinedSize || l.NumValues() > tuning.InlinedWork) {
		// Calls of the functions that were inlined within themselves may be all that it takes.
		maps.DeleteFunc(l.inlining.reentered, func(fn *ssa.Function, _ bool) bool { return h.large[fn] || h.grouped[fn] })
		maps.Copy(h.large, l.inlining.reentered)
		h.limited, l.inlining.rehinted = len(l.inlining.reentered) == 0, true
		for fn, n := range l.inlining.copies {
			if h.limited && l.tooMany(fn, n) {
				h.large[fn] = true
			}
		}
		if len(h.large) == 0 && l.Size() > MaxSize {
			return false // it would be as large again
		}
	}
	return l.inlining.rehinted
}

// Rehinted reports whether this lowering has already shown that other calls should be inlined.
func (l *Lowering) Rehinted() bool { return l.inlining.rehinted }

// InlineAll is the last resort for a kernel that was refused. In a routine, the analyses cannot tell one call from
// another. It reports whether lowering anew without the limit could fare better.
func (l *Lowering) InlineAll() bool {
	h := &l.config.Hints.calls
	if h.unlimited || !h.limited && len(h.called)+len(h.large) == 0 || !l.HasRoutines() {
		return false
	}
	g, sizes := l.CallGraph(), map[*ir.Code]int{}
	var size func(c *ir.Code) int
	size = func(c *ir.Code) int {
		if _, known := sizes[c]; !known {
			sizes[c] = 0 // for a call of itself, which either stays one or ends after a few copies
			n := 0
			for _, b := range c.Blocks {
				n += len(b.Values) + 1
			}
			for _, call := range c.Calls {
				n += size(g.Callee(call))
			}
			sizes[c] = min(n, MaxSize)
		}
		return sizes[c]
	}
	if size(g.Codes[len(g.Codes)-1]) == MaxSize {
		return false
	}
	h.limited, h.unlimited = false, true
	clear(h.large)
	return true
}

// needsChain notes that the current code is known by its chain of calls, and reports whether it has one.
func (l *Lowering) needsChain(does string) bool {
	if l.inGoroutine() {
		l.refuse("a goroutine is no part of its item's group; use barriers and local memory before or after this call", does)
		return false
	}
	if l.frame.routine == (routineKey{}) {
		return true
	}
	h := &l.config.Hints.calls
	for fr := l.frame; fr != nil; fr = l.callerOf(fr) {
		if fr.fn != nil && !h.grouped[fr.fn] {
			h.grouped[fr.fn], l.inlining.rehinted = true, true
		}
	}
	l.refuse("a recursive function cannot use a barrier or local memory, since those are known by their chain of calls; use a loop", does)
	return false
}

// largest is how many functions the refusal of a large kernel names.
const largest = 5

// TooLarge returns the reason for refusing a kernel past MaxSize or MaxWork.
func (l *Lowering) TooLarge() string {
	sizes := map[string]int{}
	for v := range l.Values() {
		if v.Pos != nil && v.Pos.Func != "" {
			sizes[v.Pos.Func]++
		}
	}
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], strings.Compare(a, b)) })
	names = names[:min(len(names), largest)]
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%d)", name, sizes[name])
	}
	return fmt.Sprintf("%s; the largest parts are %s; split the work among several kernels, or give one of those a smaller form with //gokernel:replace",
		tooLarge, strings.Join(names, ", "))
}
