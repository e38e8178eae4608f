package corpus

import (
	"errors"
	"log"
	"math/bits"
	"slices"
	"time"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func faults(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = faultCase(name, a[it.X()], b[it.X()])
}

var errSentinel = errors.New("sentinel")

// Every case panics for some inputs.
func faultCase(name string, a, b uint64) uint64 {
	store := [4]uint64{a, b, 3, 4}
	s, text := store[:2:3], "text"[:2+a&1]
	i, j := int(a), int(b)
	var p *cell
	if a < b {
		p = &cell{level: 1}
	}
	v := [...]any{nil, meters(a), "text", s}[a%4]
	switch name {
	case "sliceIndex":
		return s[i]
	case "arrayIndex":
		return store[a]
	case "stringIndex":
		return uint64(text[int8(b)])
	case "sliceBounds":
		return mix(s[i:j]...)
	case "lowBound":
		return mix(s[a:]...)
	case "arrayBound":
		return mix(store[:b]...)
	case "stringBounds":
		return digest(text[i:j])
	case "narrowBounds":
		return mix(s[int8(a):int8(a>>8):int8(b)]...)
	case "capacityBound":
		return mix(store[1:uint32(a):b]...)
	case "sliceToArray":
		return [3]uint64(store[a%4:])[2]
	case "nilField":
		return uint64(p.level)
	case "nilArray":
		return uint64(len(p.grid[0][:]))
	case "unusedLoad":
		_ = *p
		return 0
	case "unusedQuotient":
		_ = a / b
		return 0
	case "assertType":
		return uint64(v.(meters))
	case "assertInterface":
		return v.(adder).plus(b)
	case "uncomparable":
		return bit(v == v)
	case "nilInterface":
		m, _ := v.(adder)
		return m.plus(b)
	case "makeLength":
		return uint64(len(make([]byte, int8(a))))
	case "makeCapacity":
		return uint64(cap(make([]byte, a%8, b%8)))
	case "divisionOverflow":
		q, _ := bits.Div64(a, 5, b)
		return q
	case "emptyMaximum":
		return slices.Max(s[:a%3])
	case "disobedientIterator":
		return disobedient(a)
	case "panicValues":
		return thrown(a, b)
	case "inDeferredCall":
		defer func() { _ = s[j&3] }()
		return a
	}
	panic(noSuchCase)
}

func disobedient(a uint64) (r uint64) {
	twice := func(yield func(uint64) bool) {
		yield(1)
		yield(2)
	}
	for v := range twice {
		if r += v; a == v {
			break
		}
	}
	return r
}

func thrown(a, b uint64) uint64 {
	switch a % 15 {
	case 1:
		panic(hostile)
	case 2:
		panic(int8(b))
	case 3:
		panic(b)
	case 4:
		panic(float32(b) * 0.1)
	case 5:
		panic(a < b)
	case 6:
		panic(errSentinel)
	case 7:
		panic(&rangeError{b})
	case 8:
		panic("computed text"[b%9:])
	case 9:
		panic(meters(b))
	case 10:
		panic(time.Duration(b))
	case 11:
		panic(nil)
	case 12:
		log.Panic("item ", b, a)
	case 13:
		log.Panicf("item %5x", b)
	case 14:
		log.Panicln("item", b)
	}
	return b
}
