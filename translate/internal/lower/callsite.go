package lower

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A barrier, or a variable of Local, is known by the chain of calls in the source that leads to it, however often
// lowering, the passes or Go's compiler copy that code.
//
// The Go device finds the chain on its stack, which shows functions and lines. There, a deferred call looks like an
// ordinary call on the line of whichever return was taken. So the kernel's description lists the deferred calls that
// Go makes from more than one place, and the device takes all calls between those two functions for one.

// A link is one call of a chain.
type link struct {
	caller token.Pos // the function that makes it
	at     token.Pos
	names  string // of the caller and the callee, as format.CallName gives them
	merged bool   // it stands for all calls of that name in the caller
}

type sharedVariable struct {
	*ir.Object
	chain []link
}

// sharedSites are the chains that have led to a barrier or a Local.
type sharedSites struct {
	locals   []sharedVariable
	barriers [][]link // by the barrier's number
}

// callChain returns the calls that lead to this call of callee, innermost first. Wrappers are not in the source.
func (l *Lowering) callChain(callee *ssa.Function) (chain []link) {
	for fr, pos := l.frame, l.Pos; fr.fn != nil; fr, pos = fr.caller, pos.Caller {
		if isWrapper(fr.fn) {
			continue
		}
		names := format.CallName(fr.name, displayName(callee))
		merged := mayDeferTwice(fr) && (pos.Step < 0 || slices.ContainsFunc(fr.defers, func(d deferred) bool {
			return names == format.CallName(fr.name, calleeName(&d.instr.Call))
		}))
		chain, callee = append(chain, link{fr.fn.Pos(), pos.At, names, merged}), fr.fn
	}
	return chain
}

// isWrapper reports whether go/ssa made fn only to call another. The rest of its description holds the user's names.
func isWrapper(fn *ssa.Function) bool {
	return slices.ContainsFunc([]string{"wrapper for ", "thunk for ", "bound method wrapper for ", "instantiation wrapper of "},
		func(kind string) bool { return strings.HasPrefix(fn.Synthetic, kind) })
}

// mayDeferTwice reports whether the frame's deferred calls are not one for one with places in Go's code. They are
// copied to each return, and may share one place.
func mayDeferTwice(fr *frame) bool {
	n := 0
	for _, b := range fr.fn.Blocks {
		if _, returns := b.Instrs[len(b.Instrs)-1].(*ssa.Return); returns && b != fr.fn.Recover {
			n += len(fr.defers)
		}
	}
	return n > 1
}

// calleeName returns the name of the function that a call names, or "" for a function value.
func calleeName(c *ssa.CallCommon) string {
	if c.IsInvoke() {
		return c.Method.Name()
	} else if fn := c.StaticCallee(); fn != nil {
		return strings.TrimSuffix(displayName(fn), "$bound")
	}
	return ""
}

// barrierNumber returns a number that is the same for the copies of one barrier.
func (l *Lowering) barrierNumber(chain []link) int64 {
	for i := range chain {
		if chain[i].merged {
			chain[i].at = token.NoPos
		}
	}
	i := slices.IndexFunc(l.shared.barriers, func(c []link) bool { return slices.Equal(c, chain) })
	if i < 0 {
		i, l.shared.barriers = len(l.shared.barriers), append(l.shared.barriers, chain)
	}
	return int64(i)
}

// DeferredCalls returns the names of the calls that the Go device must merge. It refuses two variables of Local that
// the device could not tell apart.
func (l *Lowering) DeferredCalls() (names []string, refusals []ir.Refusal) {
	merged, places := map[string]bool{}, map[*ir.Object]*ir.Pos{}
	note := func(chain []link) {
		for _, k := range chain {
			if k.merged {
				merged[k.names] = true
			}
		}
	}
	for v := range l.Values() {
		switch v.Op {
		case ir.Barrier:
			note(l.shared.barriers[v.Int])
		case ir.Reserve:
			places[v.Obj] = v.Pos
		default:
		}
	}
	locals := slices.DeleteFunc(slices.Clone(l.shared.locals), func(s sharedVariable) bool { return places[s.Object] == nil })
	for _, s := range locals {
		note(s.chain)
	}
	fset := l.config.Func.Prog.Fset
	alike := func(a, b link) bool {
		p, q := fset.Position(a.at), fset.Position(b.at)
		return a.at == b.at || a.names == b.names && merged[a.names] || a.caller != b.caller && p.Filename == q.Filename && p.Line == q.Line
	}
	for i, s := range locals {
		if slices.ContainsFunc(locals[:i], func(t sharedVariable) bool {
			return types.Identical(s.Go, t.Go) && slices.EqualFunc(s.chain, t.chain, alike)
		}) {
			refusals = append(refusals, ir.Refusal{Pos: places[s.Object], Reason: ir.Reason{
				Why: "the Go device cannot tell this local memory from another's, since one function both defers a call that leads here " +
					"and makes another, or two function literals share a line; wrap each such call in a function literal on its own line",
				Does: "asks for local memory",
			}})
		}
	}
	return slices.Sorted(maps.Keys(merged)), refusals
}
