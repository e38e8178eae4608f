package lower

import (
	"go/token"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/order"
)

// This file guesses which goroutines wait for others, so that they are refused, and do not fault or spin at each launch.

const (
	onTheHost = "; make this call on the host and pass the result in" + OrReplace
	noWaiting = "a device runs each goroutine to its end at once, so none can wait for another" + onTheHost
	noSelect  = "select cannot run on a device" + onTheHost
)

// startsHungry reports whether a receive is in a goroutine that nothing has fed. A range over a channel needs it closed.
func (l *Lowering) startsHungry(receive *ssa.UnOp) bool {
	started, ranges := false, receive.Block().Comment == "rangechan.loop"
	for fr, at := range l.callers() {
		if started = started || isGo(at); !started && anyInstruction(fr.fn, isGo) {
			return false
		}
		if anyInstruction(fr.fn, func(instr ssa.Instruction) bool {
			_, sends := instr.(*ssa.Send)
			return (sends && !ranges || isBuiltin(instr, "close")) && (at == nil || order.Precedes(instr, at))
		}) {
			return false
		}
		if started && !isStandIn(fr.fn) {
			return true
		}
	}
	return false
}

// observers are the functions by which one goroutine sees what another has done.
var observers = regexp.MustCompile(`^sync\.\w+\.(Try)?R?Lock$|^sync/atomic\.(\w+\.)?(Load|Swap|CompareAndSwap)`)

// refusePolling refuses a call of one of those in a goroutine's loop, unless that also ends by itself.
func (l *Lowering) refusePolling(row mapping.Row) {
	if !observers.MatchString(row.Package+"."+row.Name) || !l.inGoroutine() {
		return
	}
	for _, at := range l.callers() {
		if isGo(at) {
			return
		} else if at != nil && inOpenLoop(at.Block()) {
			l.refuse(noWaiting, "may be polled in a loop")
			return
		}
	}
}

// inOpenLoop reports whether b is in a loop that neither counts nor ranges.
func inOpenLoop(b *ssa.BasicBlock) bool {
	for head := b; head != nil; head = head.Idom() {
		body := []*ssa.BasicBlock{}
		for _, latch := range head.Preds {
			if head.Dominates(latch) {
				body = append(body, latch)
			}
		}
		for i := 0; i < len(body); i++ {
			for _, p := range body[i].Preds {
				if body[i] != head && !slices.Contains(body, p) {
					body = append(body, p)
				}
			}
		}
		if slices.Contains(body, b) && !slices.ContainsFunc(body, func(from *ssa.BasicBlock) bool {
			branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
			return ok && (!slices.Contains(body, from.Succs[0]) || !slices.Contains(body, from.Succs[1])) && advances(branch.Cond, head)
		}) {
			return true
		}
	}
	return false
}

// advances reports whether a condition comes of a range, or of a variable that the loop steps or reslices.
func advances(v ssa.Value, head *ssa.BasicBlock) bool {
	switch v := v.(type) {
	case *ssa.BinOp:
		return advances(v.X, head) || advances(v.Y, head)
	case *ssa.Call:
		return isBuiltin(v, "len") && advances(v.Call.Args[0], head)
	case *ssa.Extract:
		receive, ok := v.Tuple.(*ssa.UnOp)
		_, next := v.Tuple.(*ssa.Next)
		return next || ok && receive.Op == token.ARROW
	case *ssa.Phi:
		return v.Block() == head && slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool {
			step, ok := edge.(*ssa.BinOp)
			rest, reslices := edge.(*ssa.Slice)
			return ok && step.X == v || reslices && rest.X == v
		})
	}
	return false
}
