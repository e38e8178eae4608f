package eval

import (
	"fmt"

	"golang.org/x/tools/go/ssa"
)

// A Failure is why a run could not go on, and what it has left undone.
type Failure struct {
	Does  string          // completes a sentence about the innermost function
	Cause error           // if a variable was not admitted, or memory was spoilt
	Stack []*ssa.Function // outermost first

	Rest []ssa.Instruction // of the calls under way, that could still have run
	Held []*Object         // that their operands name
}

func (f *Failure) Error() string { return f.Does }

func (m *Machine) fail(format string, args ...any) {
	panic(m.describe(&Failure{Does: fmt.Sprintf(format, args...)}))
}

func (m *Machine) check(err error) {
	if err != nil {
		panic(m.describe(&Failure{Does: err.Error(), Cause: err}))
	}
}

// describe adds the calls under way to f.
func (m *Machine) describe(f *Failure) *Failure {
	for i, fr := range m.stack {
		if fr.fn != nil {
			f.Stack = append(f.Stack, fr.fn)
		}
		step := fr.step
		if call, ok := fr.block.steps[step].Instruction.(*ssa.Call); ok && i+1 < len(m.stack) && call.Call.Value == m.stack[i+1].fn {
			step++ // the next frame has all that is left of it
		}
		f.leave(fr, step)
	}
	return f
}

// leave adds what is left of a frame, from that step of its block on.
func (f *Failure) leave(fr *frame, step int) {
	hold := func(v Value) {
		for _, w := range v {
			if w.To != nil {
				f.Held = append(f.Held, w.To)
			}
		}
	}
	blocks, seen := []*block{{steps: fr.block.steps[step:], from: fr.block.from}}, map[*block]bool{}
	for i := 0; i < len(blocks); i++ {
		for _, s := range blocks[i].steps {
			f.Rest = append(f.Rest, s.Instruction)
			for _, o := range s.Operands(nil) {
				hold(fr.get(fr.code.slots[*o]))
			}
		}
		for _, to := range blocks[i].from.Succs {
			if next := fr.code.blocks[to]; next != nil && !seen[next] {
				blocks, seen[next] = append(blocks, next), true
			}
		}
	}
	for _, d := range fr.defers {
		f.Rest = append(f.Rest, d.instr)
		for _, v := range d.args {
			hold(v)
		}
	}
}
