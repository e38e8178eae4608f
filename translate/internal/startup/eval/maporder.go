package eval

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Go ranges over a map in any order. The result is the same in all if no iteration touches what another writes, the
// loop runs to its end, and its variables only gather what is the same in any order.

const usesOrder = "ranges over a map, whose order could change the result"

// A mapLoop is a range over a map that is under way.
type mapLoop struct {
	iterator      *Word
	objects       int // one that is newer can pass between iterations only through an older one
	iteration     int
	read, written map[spot]int // by which iteration, or by several
}

const several = -1

// A spot is a byte of an object, an entry of a map, or a map's set of keys.
type spot struct {
	object *Object
	offset int64
	key    string
}

const entrySpot, keysSpot = -1, -2

func (m *Machine) nextEntry(iterator Value, ordered bool) *Entry {
	o, at := iterator[0].To, &iterator[2]
	if n := m.count(o); n == 0 && at.N == 0 {
		return nil
	} else if at.N == 0 {
		if ordered && n > 1 {
			m.fail(usesOrder)
		}
		m.loops = append(m.loops, &mapLoop{at, m.objects, 0, map[spot]int{}, map[spot]int{}})
	}
	loop := m.loops[len(m.loops)-1]
	if loop.iterator != at {
		m.fail(usesOrder) // it has left an inner loop early
	}
	loop.iteration++
	for m.count(o); at.N < uint64(len(o.entries)); {
		at.N++
		if e := o.entries[at.N-1]; e != nil {
			m.find(o.Type, o, e.Key, false)
			return e
		}
	}
	m.loops = m.loops[:len(m.loops)-1]
	return nil
}

func (m *Machine) noteBytes(p Word, size int64, write bool) {
	if p.To.Sealed || p.To.id > m.loops[len(m.loops)-1].objects {
		return
	}
	m.spend(4 * size)
	for i := range size {
		m.note(spot{p.To, int64(p.N) + i, ""}, write)
	}
}

func (m *Machine) note(s spot, write bool) {
	for _, loop := range m.loops {
		if s.object.id > loop.objects {
			continue
		}
		other := func(by map[spot]int) bool { return by[s] != 0 && by[s] != loop.iteration }
		if write && other(loop.read) || other(loop.written) && (!write || s.offset != keysSpot) {
			m.fail(usesOrder)
		}
		by := loop.read
		if write {
			by = loop.written
		}
		if other(by) {
			by[s] = several
		} else {
			by[s] = loop.iteration
		}
	}
}

// unwatched makes a call whose accesses do not count.
func (m *Machine) unwatched(call func([]Value) Value) func([]Value) Value {
	return func(args []Value) Value {
		loops := m.loops
		m.loops = nil
		result := call(args)
		m.loops = loops
		return result
	}
}

// carriesOrder reports whether a variable of the loop with this header could show the order of its iterations.
func carriesOrder(header *ssa.BasicBlock) bool {
	return slices.ContainsFunc(header.Instrs, func(instr ssa.Instruction) bool {
		phi, ok := instr.(*ssa.Phi)
		return ok && gathers(phi) == nil
	})
}

// sortedLater reports whether call appends to a variable of a loop over a map, which is sorted after the loop.
func sortedLater(call *ssa.Call) bool {
	if operation(call) != "append" {
		return false
	}
	for b := call.Block(); b != nil; b = b.Idom() {
		if slices.ContainsFunc(b.Instrs, func(instr ssa.Instruction) bool { _, ok := instr.(*ssa.Next); return ok }) {
			return slices.ContainsFunc(b.Instrs, func(instr ssa.Instruction) bool {
				phi, ok := instr.(*ssa.Phi)
				return ok && slices.Contains(gathers(phi), ssa.Value(call))
			})
		}
	}
	return false
}

// gathers returns the values that a loop's variable goes through, if the loop only adds to it with one operation whose
// order does not matter. Otherwise it returns nil.
func gathers(phi *ssa.Phi) []ssa.Value {
	body := phi.Block().Succs[0]
	values, op := []ssa.Value{phi}, ""
	var after []ssa.Instruction
	for i := 0; i < len(values); i++ {
		for _, use := range *values[i].Referrers() {
			v, _ := use.(ssa.Value)
			if _, joins := use.(*ssa.Phi); !body.Dominates(use.Block()) && v != phi {
				after = append(after, use)
				continue
			} else if !joins && (operation(use) == "" || op != "" && op != operation(use)) {
				return nil
			} else if !joins {
				op = operation(use)
			}
			if !slices.Contains(values, v) {
				values = append(values, v)
			}
		}
	}
	for _, v := range values {
		if !continues(v, body, values) {
			return nil
		}
	}
	if op == "append" && !slices.ContainsFunc(after, func(use ssa.Instruction) bool { return sortsFirst(use, after) }) {
		return nil
	}
	return values
}

// continues reports whether v is made from exactly one of the values, on each path within the loop.
func continues(v ssa.Value, body *ssa.BasicBlock, values []ssa.Value) bool {
	if phi, ok := v.(*ssa.Phi); ok {
		for i, edge := range phi.Edges {
			if body.Dominates(phi.Block().Preds[i]) && !slices.Contains(values, edge) {
				return false
			}
		}
		return true
	}
	operands := slices.DeleteFunc(v.(ssa.Instruction).Operands(nil), func(o *ssa.Value) bool { return !slices.Contains(values, *o) })
	call, ok := v.(*ssa.Call)
	return len(operands) == 1 && (!ok || operation(call) != "append" || *operands[0] == call.Call.Args[0])
}

// operation names what instr does, if it can be done in any order. Append can if its result is sorted.
func operation(instr ssa.Instruction) string {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		if numberOf(instr.Type()).integer() && slices.Contains([]token.Token{token.ADD, token.MUL, token.AND, token.OR, token.XOR}, instr.Op) {
			return instr.Op.String()
		}
	case *ssa.Call:
		if b, ok := instr.Call.Value.(*ssa.Builtin); ok && slices.Contains([]string{"min", "max", "append"}, b.Name()) {
			return b.Name()
		}
	}
	return ""
}

// sortsFirst reports whether use sorts integers or strings, before all the other uses.
func sortsFirst(use ssa.Instruction, all []ssa.Instruction) bool {
	call, ok := use.(*ssa.Call)
	if !ok || call.Call.StaticCallee() == nil {
		return false
	}
	switch fn := call.Call.StaticCallee(); FullName(fn) {
	case "sort.Ints", "sort.Strings":
	case "slices.Sort":
		if numberOf(fn.TypeArgs()[1]).float {
			return false // -0 and 0 stay in their order
		}
	default:
		return false
	}
	return !slices.ContainsFunc(all, func(other ssa.Instruction) bool {
		if b := use.Block(); other.Block() == b {
			return slices.Index(b.Instrs, other) < slices.Index(b.Instrs, use)
		}
		return !use.Block().Dominates(other.Block())
	})
}
