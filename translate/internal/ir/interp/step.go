package interp

import "github.com/gokernel/gokernel/translate/internal/ir"

type saved struct {
	value int64
	taint taint
}

// run goes on to the thread's next barrier, and returns that. It returns nil once the thread has ended.
func (t *thread) run() *instruction {
	code, values, taints := t.program.code, t.values, t.taints
	for next, counted := t.next, t.next; ; {
		in := &code[next]
		next++
		x, y := values[in.x], values[in.y]
		result, from := int64(0), taints[in.x]|taints[in.y]
		switch in.op {
		case branch, jump:
			if t.Steps += int64(next - counted); t.Steps > t.launch.Steps {
				panic(interruption{ErrSteps})
			}
			if in.op == branch {
				t.rely(in, from)
				in = &code[next+int(1-x)]
			}
			if next, counted = int(in.n), int(in.n); in.extra != nil {
				t.enter(in.args)
			}
			continue
		case leave:
			t.Steps += int64(next - counted)
			return nil
		case ir.TileProduct:
			t.rely(in, from)
			t.tileProduct(in, x, y)
			fallthrough // the team must be there together
		case ir.Barrier, ir.Rejoin:
			t.Steps, t.next = t.Steps+int64(next-counted), next
			return in
		case ir.Call, ir.Exit:
			if t.Steps += int64(next - counted); t.Steps > t.launch.Steps {
				panic(interruption{ErrSteps})
			}
			if in.op == ir.Call {
				next = t.callRoutine(in, next)
			} else {
				next = t.exitRoutine(in)
			}
			counted = next
			continue
		case ir.Fence, ir.Enter: // items run one at a time
		case ir.Check, ir.Report:
			if t.rely(in, taints[in.x]); x == 0 {
				if t.fail(in); in.op == ir.Check {
					t.Steps += int64(next - counted)
					return nil
				}
			}
		case ir.Select:
			chosen := in.z
			if x != 0 {
				chosen = in.y
			}
			result, from = values[chosen], taints[in.x]|taints[chosen]
		case ir.Elem:
			result = x + y*in.n
		case ir.Load, ir.LoadHeader:
			t.rely(in, from)
			result, from = t.load(in, x, y, in.typ)
		case ir.Store:
			t.rely(in, from)
			t.store(in, x, y, in.operand, values[in.z], taints[in.z])
		case ir.Convert:
			var known bool
			if result, known = convert(in.typ, in.operand, x); !known {
				from |= open
			}
		case ir.Eq, ir.Ne, ir.Lt, ir.Le:
			result = compare(in.op, in.operand, x, y)
		case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr, ir.Min, ir.Max, ir.Neg, ir.Not:
			switch {
			case from != 0:
				result, from = t.taintedArithmetic(in, x, y)
			case in.typ == ir.F32:
				result = singleBits(floating(in.op, single(x), single(y)))
			case in.typ == ir.F64:
				result = doubleBits(floating(in.op, double(x), double(y)))
			default:
				result = t.integer(in, x, y)
			}
		default:
			result, from = t.rare(in, x, y, from)
		}
		values[in.to], taints[in.to] = result, from
	}
}

// enter gives the phis of a block their values, all at once.
func (t *thread) enter(pairs []int32) {
	all := t.saved[:0]
	for i := 1; i < len(pairs); i += 2 {
		all = append(all, saved{t.values[pairs[i]], t.taints[pairs[i]]})
	}
	for i, s := range all {
		t.values[pairs[2*i]], t.taints[pairs[2*i]] = s.value, s.taint
	}
	t.saved = all
}

// rare runs the instructions that take little of the time.
func (t *thread) rare(in *instruction, x, y int64, from taint) (int64, taint) {
	switch in.op {
	case ir.Bitcast:
		return wrap(in.typ, x), from
	case ir.Builtin:
		return t.call(in)
	case ir.Pack:
		if y < 0 || y >= maxBytes {
			return 0, from | undefined
		}
		return pack(x, y), from
	case ir.RefOf:
		return int64(uint64(x) >> offsetBits), from
	case ir.OffsetOf:
		return x & (maxBytes - 1), from
	case ir.Lane, ir.Param, ir.Result:
		return t.values[in.x+int32(in.n)], t.taints[in.x+int32(in.n)]
	case ir.StackTop:
		return ir.OnStack*areaBytes + t.areas[ir.OnStack].top(), 0
	case ir.Question, ir.Starts:
		return 0, 0 // no is always a safe answer
	case ir.Expose, ir.Append:
		return 0, 0
	case ir.Start:
		return 0, from
	case ir.Fence, ir.Faulted:
		return 0, 0 // items run one at a time
	case ir.Unknown:
		return 0, open
	case ir.Print:
		t.Prints = append(t.Prints, t.message(in, in.args)...)
		return 0, 0
	case ir.Pending:
		giveUp("code that is not lowered yet")
	case ir.Refuse:
		giveUp("code that is refused")
	case ir.Only, ir.Address:
		if from != 0 {
			return 0, from
		}
	default:
	}
	t.rely(in, from)
	return t.withMemory(in, x, y)
}

func (t *thread) withMemory(in *instruction, x, y int64) (int64, taint) {
	switch in.op {
	case ir.Only:
		filter, _ := in.aux.(*ir.Filter)
		if o := t.object(x); x != 0 && o.Object != unfollowed && !filter.Accepts(o.Object) {
			t.trap(in, "the Ref names %s, which its filter does not accept", o.Name)
		}
		return x, 0
	case ir.Address:
		return t.address(in, x, y)
	case ir.Alloc:
		return t.allocate(in, x), 0
	case ir.Snapshot:
		t.rely(in, t.taints[in.z])
		return t.snapshot(in, x, y, t.values[in.z]), 0
	case ir.Claim:
		return t.claim(in, x), 0
	case ir.Unwind:
		t.unwind(in, x)
	case ir.Reserve:
		t.reserve(in, x)
	case ir.Capacity:
		return t.capacity(x), 0
	case ir.Atomic:
		return t.atomic(in, x, y)
	case ir.WideLoad, ir.WideStore, ir.WideAdd:
		return t.wide(in, x, y)
	case ir.PartialLoad, ir.PartialStore:
		return t.partial(in, x, y)
	default:
		t.trap(in, "the interpreter does not know this operation")
	}
	return 0, 0
}

func (t *thread) call(in *instruction) (int64, taint) {
	var operands [3]int64
	from := taint(0)
	if in.function == nil {
		return 0, open // an intrinsic, which need not compute what its Go function does
	}
	for i, r := range in.args {
		operands[i], from = t.values[r], from|t.taints[r]
	}
	result := wrap(in.typ, in.function(operands[0], operands[1], operands[2]))
	if f, _ := in.aux.(*ir.Function); f.Bounds != [2]int64{} && (result < f.Bounds[0] || result > f.Bounds[1]) {
		t.trap(in, "%s gives %d, outside its bounds %v", f.Name, result, f.Bounds)
	}
	return result, from
}
