package interp

import "github.com/gokernel/gokernel/translate/internal/ir"

// An Enter has a register for each parameter, and a Call for each result, as a wide load has for its lanes.

// A routine is where an [ir.Routine] is in a program.
type routine struct {
	enter     int // instruction
	registers []int32
	recursive bool
}

// An activation is a call that has not returned.
type activation struct {
	call   *instruction
	next   int
	caller *routine
	saved  []saved // the caller's registers, if it may run again meanwhile
}

// findRoutines gives the values of each routine their registers.
func (l *loader) findRoutines(f *ir.Func) {
	if !f.HasRoutines() {
		return
	}
	l.routines, l.lanes = map[*ir.Routine]*routine{}, map[*ir.Value]int{}
	g := f.CallGraph()
	for _, c := range g.Codes {
		for _, call := range c.Callers {
			l.lanes[c.Enter] = len(call.Args)
			if len(c.Exits) > 0 {
				l.lanes[call] = len(c.Exits[0].Args)
			}
		}
	}
	for _, c := range g.Codes {
		r := &routine{recursive: c.Recursive()}
		for _, b := range c.Blocks {
			for _, v := range b.Values {
				for i := range int32(max(l.lanes[v], 1)) {
					r.registers = append(r.registers, l.of(v)+i)
				}
			}
		}
		l.routines[c.Routine] = r
	}
}

// pass copies an instruction's arguments to the registers from first on.
func (t *thread) pass(args []saved, first int32) {
	for i, s := range args {
		t.values[first+int32(i)], t.taints[first+int32(i)] = s.value, s.taint
	}
}

func (t *thread) read(registers []int32) (list []saved) {
	for _, r := range registers {
		list = append(list, saved{t.values[r], t.taints[r]})
	}
	return list
}

// callRoutine returns the instruction after the callee's Enter.
func (t *thread) callRoutine(in *instruction, next int) int {
	key, _ := in.aux.(*ir.Routine)
	callee, a := t.program.routines[key], activation{call: in, next: next, caller: t.running}
	if a.caller != nil && a.caller.recursive {
		a.saved = t.read(a.caller.registers)
		t.Steps += int64(len(a.saved) / 8)
	}
	t.calls, t.running = append(t.calls, a), callee
	t.pass(t.read(in.args), t.program.code[callee.enter].to)
	return callee.enter + 1
}

// exitRoutine returns the instruction after the Call.
func (t *thread) exitRoutine(in *instruction) int {
	a, results := t.calls[len(t.calls)-1], t.read(in.args)
	for i, s := range a.saved {
		t.values[a.caller.registers[i]], t.taints[a.caller.registers[i]] = s.value, s.taint
	}
	t.calls, t.running = t.calls[:len(t.calls)-1], a.caller
	t.pass(results, a.call.to)
	return a.next
}

// userPos returns the innermost of a position and the running calls that has a line of the user's.
func (t *thread) userPos(pos *ir.Pos) *ir.Pos {
	for i := len(t.calls) - 1; i >= 0 && (pos == nil || !pos.User.IsValid()); i-- {
		pos = t.calls[i].call.pos
	}
	return pos
}
