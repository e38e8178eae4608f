package parallel

import (
	"unsafe"

	"github.com/gokernel/gokernel/runtime"
)

// A Number is any of Go's integer and float types.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

// Kernels exist only for the types below, which keeps the generated files small. Other types are viewed as these.

// A word stands for every type of its width where only bits matter.
type word interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// An operand is for sums and products, which have the same bits for signed and unsigned integers.
type operand interface{ word | float }

type float interface{ ~float32 | ~float64 }

type class int

const (
	unsigned class = iota
	signed
	floating
)

func classOf[T Number]() class {
	switch one := T(1); {
	case one/2 != 0:
		return floating
	case -one < 0:
		return signed
	default:
		return unsigned
	}
}

// memory is the bytes of a slice whose type has been set aside.
type memory struct {
	start unsafe.Pointer
	size  int
}

func memoryOf[T any](s []T) memory {
	return memory{unsafe.Pointer(unsafe.SliceData(s)), len(s) * int(unsafe.Sizeof(s[0]))}
}

func view[T Number](m memory) []T {
	return unsafe.Slice((*T)(m.start), m.size/int(unsafe.Sizeof(T(0))))
}

// byWidth and byOperand have the host's side of the primitives, for one of the kernels' types.
type (
	byWidth[W word]      struct{}
	byOperand[T operand] struct{}
)

func widthOf[T Number]() bitwise {
	switch unsafe.Sizeof(T(0)) {
	case 1:
		return byWidth[uint8]{}
	case 2:
		return byWidth[uint16]{}
	case 4:
		return byWidth[uint32]{}
	default:
		return byWidth[uint64]{}
	}
}

func operandOf[T Number]() arithmetic {
	switch size, isFloat := unsafe.Sizeof(T(0)), classOf[T]() == floating; {
	case isFloat && size == 4:
		return byOperand[float32]{}
	case isFloat:
		return byOperand[float64]{}
	case size == 1:
		return byOperand[uint8]{}
	case size == 2:
		return byOperand[uint16]{}
	case size == 4:
		return byOperand[uint32]{}
	default:
		return byOperand[uint64]{}
	}
}

type bitwise interface {
	fill(q *runtime.Queue, dst, value memory)
	product(q *runtime.Queue, out, src memory)
	copy(q *runtime.Queue, dst, src memory)
	extreme(q *runtime.Queue, out, src memory, c class, largest bool)
	scan(q *runtime.Queue, dst, src memory, exclusive bool)
	sort(q *runtime.Queue, keys, values column, c class)
	top(q *runtime.Queue, dst, src memory, c class)
	histogram(q *runtime.Queue, counts []int64, src memory, lo, width uint64)
	markFirsts(q *runtime.Queue, marks []uint8, sorted memory, c class)
}

type arithmetic interface {
	sum(q *runtime.Queue, out, src memory)
	dot(q *runtime.Queue, out, x, y memory)
	segments(q *runtime.Queue, dst, src memory, offsets, count []int, r reduction, c class)
}
