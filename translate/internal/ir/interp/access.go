package interp

import (
	"encoding/binary"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

func read(b []byte, size int64) int64 {
	switch size {
	case 1:
		return int64(b[0])
	case 2:
		return int64(binary.LittleEndian.Uint16(b))
	case 4:
		return int64(binary.LittleEndian.Uint32(b))
	}
	return int64(binary.LittleEndian.Uint64(b))
}

func write(b []byte, size, value int64) {
	switch size {
	case 1:
		b[0] = byte(value)
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(value))
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(value))
	default:
		binary.LittleEndian.PutUint64(b, uint64(value))
	}
}

// everyByte, times a taint, gives each byte of a word that taint.
const everyByte = 0x0101010101010101

func (t *thread) object(ref int64) *binding { return &t.objects[ref&objectMask] }

// follow returns the object that an access goes to.
func (t *thread) follow(in *instruction, ref int64) *binding {
	o := t.object(ref)
	switch {
	case o.Object == nil:
		t.trap(in, "an access through nil")
	case o.Space == ir.Opaque && t.program.stage <= ir.Whole:
		giveUp("code that is refused")
	case o.Space > ir.Global:
		t.trap(in, "an access to %s, which is not memory", o.Name)
	}
	t.expected(in, o)
	return o
}

// expected traps if the compiler has ruled o out, so that the printed code would take it for another object.
func (t *thread) expected(in *instruction, o *binding) {
	if in.targets != nil && !slices.Contains(in.targets, o.Object) {
		t.trap(in, "the Ref names %s, which is not among its targets", o.Name)
	}
}

func (t *thread) outside(in *instruction, o *binding, offset, size int64) {
	t.trap(in, "an access of %d bytes at offset %d lies outside %s", size, offset, o.Name)
}

func (t *thread) aligned(in *instruction, at, size int64) {
	if at&(size-1) != 0 && !t.program.exposed {
		t.trap(in, "an access of %d bytes is misaligned", size)
	}
}

func (t *thread) constant(in *instruction, o *binding, offset, size int64) []byte {
	if offset < 0 || offset > int64(len(o.data))-size {
		t.outside(in, o, offset, size)
	}
	return o.data[offset:]
}

func (t *thread) load(in *instruction, ref, offset int64, typ ir.Type) (int64, taint) {
	o, size := t.follow(in, ref), typ.Size()
	if o.Space == ir.Global && o.argument == nil && t.launch.Nodes == nil {
		return 0, open // the finished kernel does without it, so the launch has not passed it
	}
	if o.Space == ir.Global {
		value := t.loadArgument(in, o, offset, size)
		t.touch(in, ref, o.argument.Base+offset, size, reading)
		return wrap(typ, value), 0
	}
	if t.aligned(in, offset, size); o.Space == ir.Constant {
		return wrap(typ, read(t.constant(in, o, offset, size), size)), 0
	}
	c, at := t.cells(in, o, ref, offset, size)
	t.touch(in, ref, offset, size, reading)
	if taints := read(c.taints[at:], size); taints&(everyByte*int64(open)) != 0 {
		return 0, open
	} else if taints != 0 {
		return 0, undefined
	}
	return wrap(typ, read(c.data[at:], size)), 0
}

func (t *thread) store(in *instruction, ref, offset int64, typ ir.Type, value int64, from taint) {
	switch o, size := t.follow(in, ref), typ.Size(); {
	case o.Space == ir.Constant || o.ReadOnly.Why != "":
		t.trap(in, "a store to %s, which is read-only", o.Name)
	case o.Space == ir.Global && in.header:
		t.rely(in, from)
		t.storeHeader(in, o, offset, value)
	case o.Space == ir.Global:
		t.rely(in, from)
		if t.storeArgument(in, o, offset, size, value) { // items may all set one flag
			t.touch(in, ref, o.argument.Base+offset, size, writing)
		}
	default:
		t.aligned(in, offset, size)
		c, at := t.cells(in, o, ref, offset, size)
		t.touch(in, ref, offset, size, writing)
		write(c.data[at:], size, value)
		write(c.taints[at:], size, everyByte*int64(from))
	}
}

// address puts the host's memory first, and other objects after it in the order of their IDs.
func (t *thread) address(in *instruction, ref, offset int64) (int64, taint) {
	const hostStart = 1 << 12
	o := t.object(ref)
	switch {
	case o.Object == nil:
		return offset, 0
	case o.Space == ir.Global && o.argument == nil, o.Space != ir.Global && o.hasOriginal:
		return 0, open // it may yet prove to be the same as some argument
	case o.Space == ir.Global:
		t.expected(in, o)
		if o.argument.Copied && !o.hasOriginal {
			offset += ref << offsetBits
		}
		return hostStart + o.argument.Base + offset, 0
	}
	t.current(in, o, ref)
	const idShift = 62 - objectBits
	return -1<<63 | int64(o.ID)<<idShift | (ref>>objectBits<<offsetBits+offset)&(1<<idShift-1), 0
}

func (t *thread) atomic(in *instruction, ref, offset int64) (int64, taint) {
	old, from := t.load(in, ref, offset, in.operand)
	for _, r := range in.args[2:] {
		from |= t.taints[r]
	}
	t.rely(in, from)
	switch x := t.values[in.z]; in.n {
	case ir.AtomicLoad:
	case ir.AtomicCompareAndSwap:
		stored := old // even a swap that fails needs memory that may be written
		if old == x {
			stored = t.values[in.args[3]]
		}
		t.store(in, ref, offset, in.operand, stored, 0)
		return bit(old == x), 0
	default:
		t.store(in, ref, offset, in.operand, combine(in.n, in.operand, old, x), 0)
	}
	return old, 0
}

var atomicOps = [...]ir.Op{
	ir.AtomicAdd: ir.Add, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor, ir.AtomicMin: ir.Min, ir.AtomicMax: ir.Max,
}

// combine returns what an atomic operation stores.
func combine(op int64, typ ir.Type, old, x int64) int64 {
	switch {
	case op == ir.AtomicSwap:
		return x
	case typ == ir.F32:
		return singleBits(floating(atomicOps[op], single(old), single(x)))
	case typ == ir.F64:
		return doubleBits(floating(atomicOps[op], double(old), double(x)))
	case op != ir.AtomicAdd:
		return logical(atomicOps[op], typ, old, x)
	}
	return old + x
}

// wide runs an access to adjacent elements, which must be aligned as a whole.
func (t *thread) wide(in *instruction, ref, offset int64) (int64, taint) {
	lanes, size := in.n, in.operand.Size()
	if in.op != ir.WideLoad {
		lanes = int64(len(in.args) - 2)
	}
	at := offset
	if o := t.follow(in, ref); o.Space == ir.Global {
		at = t.position(in, o, offset, lanes*size)
	}
	t.aligned(in, at, lanes*size)
	for i := range int32(lanes) {
		offset := offset + int64(i)*size
		if in.op == ir.WideLoad {
			t.values[in.to+i], t.taints[in.to+i] = t.load(in, ref, offset, in.operand)
			continue
		}
		value, from := t.values[in.args[2+i]], t.taints[in.args[2+i]]
		if in.op == ir.WideAdd {
			old, stale := t.load(in, ref, offset, in.operand)
			value, from = combine(ir.AtomicAdd, in.operand, old, value), from|stale
		}
		t.store(in, ref, offset, in.operand, value, from)
	}
	return t.values[in.to], t.taints[in.to]
}

// partial runs an access to the first few of some adjacent elements.
func (t *thread) partial(in *instruction, ref, offset int64) (int64, taint) {
	t.rely(in, t.taints[in.z])
	count, size := t.values[in.z], in.operand.Size()
	if in.op == ir.PartialStore {
		for i, r := range in.args[3:] {
			if int64(i) < count {
				t.store(in, ref, offset+int64(i)*size, in.operand, t.values[r], t.taints[r])
			}
		}
		return 0, 0
	}
	for i := range int32(in.n) {
		if t.values[in.to+i], t.taints[in.to+i] = 0, 0; int64(i) < count {
			t.values[in.to+i], t.taints[in.to+i] = t.load(in, ref, offset+int64(i)*size, in.operand)
		}
	}
	return t.values[in.to], t.taints[in.to]
}
