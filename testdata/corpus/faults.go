package corpus

import (
	"errors"
	"math/bits"
	"slices"
	"time"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func faults(it kernel.Item, which int, a, b, out []uint64) {
	out[it.X()] = faultCase(which, a[it.X()], b[it.X()])
}

var errSentinel = errors.New("sentinel")

// Every case panics for some inputs.
func faultCase(which int, a, b uint64) uint64 {
	store := [4]uint64{a, b, 3, 4}
	s, text := store[:2:3], "text"[:2+a&1]
	i, j := int(a), int(b)
	var p *cell
	if a < b {
		p = &cell{level: 1}
	}
	v := [...]any{nil, meters(a), "text", s}[a%4]
	switch which {
	case 0:
		return s[i]
	case 1:
		return store[a]
	case 2:
		return uint64(text[int8(b)])
	case 3:
		return mix(s[i:j]...)
	case 4:
		return mix(s[a:]...)
	case 5:
		return mix(store[:b]...)
	case 6:
		return digest(text[i:j])
	case 7:
		return mix(s[int8(a):int8(a>>8):int8(b)]...)
	case 8:
		return mix(store[1:uint32(a):b]...)
	case 9:
		return [3]uint64(store[a%4:])[2]
	case 10:
		return uint64(p.level)
	case 11:
		return uint64(len(p.grid[0][:]))
	case 12:
		_ = *p
		return 0
	case 13:
		_ = a / b
		return 0
	case 14:
		return uint64(v.(meters))
	case 15:
		return v.(adder).plus(b)
	case 16:
		return bit(v == v)
	case 17:
		m, _ := v.(adder)
		return m.plus(b)
	case 18:
		return uint64(len(make([]byte, int8(a))))
	case 19:
		return uint64(cap(make([]byte, a%8, b%8)))
	case 20:
		q, _ := bits.Div64(a, 5, b)
		return q
	case 21:
		return slices.Max(s[:a%3])
	case 22:
		return disobedient(a)
	case 23:
		return thrown(a, b)
	case 24:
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
	switch a % 12 {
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
	}
	return b
}
