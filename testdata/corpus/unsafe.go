package corpus

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func unsafes(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = unsafeCase(name, a[it.X()], b[it.X()])
}

type stringWords struct {
	data unsafe.Pointer
	len  int
}

type sliceWords struct {
	data     unsafe.Pointer
	len, cap int
}

type mixedNumbers struct {
	small [4]int8
	ratio float32
	large uint64
}

type namedLink struct {
	id   uint16
	name string
	next *namedLink
}

type hiddenError struct{ code uint64 }

func (*hiddenError) Error() string { return "hidden" }
func (e *hiddenError) Short() bool { return e.code < 9 }

func wordAt(p unsafe.Pointer, at uintptr) uint32 { return *(*uint32)(unsafe.Pointer(uintptr(p) + at)) }

func ones(x uint64) int {
	if x == 0 {
		return 0
	}
	return ones(x>>1) + int(x&1)
}

func sumOfWords(p unsafe.Pointer, n int) uint32 {
	if n == 0 {
		return 0
	}
	return sumOfWords(unsafe.Add(p, 4), n-1)*3 + *(*uint32)(p)
}

func hide(p unsafe.Pointer) unsafe.Pointer {
	x := uintptr(p)
	return unsafe.Pointer(x ^ 0)
}

func shareBytes(x, y []byte) bool {
	return len(x) > 0 && len(y) > 0 && uintptr(unsafe.Pointer(&x[0])) <= uintptr(unsafe.Pointer(&y[len(y)-1])) &&
		uintptr(unsafe.Pointer(&y[0])) <= uintptr(unsafe.Pointer(&x[len(x)-1]))
}

func bytesByHeader(s string) (b []byte) {
	to, from := (*reflect.SliceHeader)(unsafe.Pointer(&b)), (*reflect.StringHeader)(unsafe.Pointer(&s))
	to.Data = from.Data
	to.Len = from.Len
	to.Cap = from.Len
	return b
}

func unsafeCase(name string, a, b uint64) uint64 {
	var buffer [24]byte
	for i := range buffer {
		buffer[i] = byte(a>>(i%8*8)) + byte(i)
	}
	text := "some constant text"[a%8:]
	switch name {
	case "bitCasts":
		f, z := float32(int8(a)), complex(float64(uint8(b)), 2)
		*(*uint32)(unsafe.Pointer(&f)) ^= 1 << 31
		yes := a < b
		return mix(word(f), word(*(*float64)(unsafe.Pointer(&b))), (*[2]uint64)(unsafe.Pointer(&z))[a&1], uint64(*(*uint8)(unsafe.Pointer(&yes))))
	case "wordsOfBytes":
		*(*uint16)(unsafe.Pointer(&buffer[a%23])) = uint16(b)
		return mix(*(*uint64)(unsafe.Pointer(&buffer[b%17])), uint64(wordAt(unsafe.Pointer(&buffer), uintptr(a%21))),
			uint64(wordAt(unsafe.Pointer(unsafe.StringData(text)), uintptr(b%7))))
	case "bytesOfWords":
		m := mixedNumbers{[4]int8{1, int8(a)}, float32(b % 9), a}
		view := unsafe.Slice((*byte)(unsafe.Pointer(&m)), unsafe.Sizeof(m))
		view[8+b%8]++
		view[3] = 0x80
		halves := (*[2]uint32)(unsafe.Pointer(&b))
		halves[0], halves[1] = halves[1], halves[0]
		return mix(digest(view), m.large, uint64(m.small[3]), b)
	case "onTheHeap":
		numbers := make([]float32, 2+ones(a%64))
		for range b % 3 {
			numbers = append(numbers, float32(len(numbers)))
		}
		*(*uint16)(unsafe.Add(unsafe.Pointer(&numbers[0]), 1+a%2)) = 0x3f3f
		return mix(word(numbers[0]), uint64(sumOfWords(unsafe.Pointer(&numbers[0]), len(numbers))))
	case "hugeArray":
		return uint64(len((*[1 << 20]uint16)(unsafe.Pointer(&buffer[2]))[:a%12])) + uint64((*[1 << 20]uint16)(unsafe.Pointer(&buffer))[b%12])
	case "strings":
		s := unsafe.String(&buffer[a%4], b%20)
		return mix(digest(s), digest(unsafe.Slice(unsafe.StringData(text), len(text))), digest(unsafe.String(unsafe.SliceData([]byte(nil)), 0)))
	case "headers":
		part, numbers := buffer[:b%24], []int64{int64(a), -1}
		capped := struct {
			string
			int
		}{text, len(text)}
		made := sliceWords{(*stringWords)(unsafe.Pointer(&text)).data, len(text), len(text)}
		old := reflect.StringHeader{Data: (*reflect.SliceHeader)(unsafe.Pointer(&part)).Data, Len: len(part)}
		return mix(digest(*(*string)(unsafe.Pointer(&part))), digest(*(*[]byte)(unsafe.Pointer(&capped))), digest(*(*[]byte)(unsafe.Pointer(&made))),
			digest(bytesByHeader(text)), digest(*(*string)(unsafe.Pointer(&old))), mix(*(*[]uint64)(unsafe.Pointer(&numbers))...))
	case "bytesForWords": // their lengths still count bytes
		from, to := buffer[:b%24], make([]byte, 24)
		source, target := *(*[]uint64)(unsafe.Pointer(&from)), *(*[]uint64)(unsafe.Pointer(&to))
		for i, x := range source[:len(from)/8] {
			target[i] ^= x + a
		}
		return digest(to)
	case "distance":
		tail := text[b%8:]
		return uint64(uintptr((*stringWords)(unsafe.Pointer(&tail)).data) - uintptr(unsafe.Pointer(unsafe.StringData(text))))
	case "walk":
		numbers, sum := [5]float64{1, float64(a % 7), 3, 4, 5}, 0.0
		p := unsafe.Pointer(&numbers[0])
		for last := unsafe.Pointer(&numbers[b%5]); p != last; p = unsafe.Add(p, 8) {
			sum += *(*float64)(p)
		}
		var at uintptr
		data := buffer[:b%6*4]
		if len(data) > 0 {
			at = uintptr(unsafe.Pointer(&data[0]))
		}
		for end := at + uintptr(len(data)); at < end; at += 4 {
			a = a*3 + uint64(*(*uint32)(unsafe.Pointer(at)))
		}
		return mix(word(sum), a)
	case "fields":
		links := [2]namedLink{{1, "one", nil}, {2, text, nil}}
		p := hide(unsafe.Pointer(&links[a&1]))
		(*namedLink)(p).next = &links[b&1]
		return mix(digest(*(*string)(unsafe.Add(p, unsafe.Offsetof(links[0].name)))), uint64(links[a&1].next.id), uint64(*(*uint16)(p)))
	case "inInterface":
		var v any = (*uint32)(unsafe.Pointer(&buffer[b%20]))
		return uint64(*v.(*uint32))
	case "reflection":
		v := [...]any{nil, [2]meters{}, buffer[:b%9], text, &buffer}[a%5]
		if v == nil {
			return mix(bit(reflect.TypeOf(v) == nil), uint64(reflect.ValueOf(v).Kind()))
		}
		t := reflect.TypeOf(v)
		runtime.KeepAlive(v)
		a += uint64(runtime.Callers(0, nil))
		reflect.Swapper(buffer[:])(int(a%24), 0)
		return mix(uint64(t.Kind()), uint64(t.Size()), digest(t.String()), bit(t == reflect.TypeFor[string]()), uint64(reflect.ValueOf(v).Len()), digest(buffer[:]))
	case "errorsAs":
		var found *hiddenError
		var short interface{ Short() bool }
		err := [...]error{nil, errSentinel, &hiddenError{b}, fmt.Errorf("%w", &hiddenError{a})}[a%4]
		if errors.As(err, &found) {
			return mix(found.code, bit(errors.As(err, &short) && short.Short()))
		}
		return bit(errors.As(err, &short))
	case "needlessRecover":
		x, y := [...]any{a, text}[a&1], [...]any{b, text}[b&1]
		same := false
		func() {
			defer func() { _ = recover() }()
			same = x == y && digest(buffer[:b%9]) > 0
		}()
		return bit(same)
	case "overlaps":
		var other [4]byte
		at, all := &buffer[a%24], buffer[:]
		distance := reflect.ValueOf(at).Pointer() - reflect.ValueOf(all).Pointer()
		return mix(bit(shareBytes(buffer[a%9:a%9+b%5], buffer[6:9])), bit(shareBytes(other[:], buffer[:])), uint64(distance))
	case "nil":
		p := [...]*uint64{nil, &b}[a&1]
		u := hide(unsafe.Pointer(p))
		return mix(bit(u == nil), bit((*int64)(u) == nil), uint64(len(unsafe.Slice((*byte)(u), b%2*(a&1)))))
	}
	panic(noSuchCase)
}

//gokernel:kernel
func castArguments(it kernel.Item, data []byte, words []uint64, total *float64) {
	i := it.X()
	words[i] = *(*uint64)(unsafe.Pointer(&data[i]))
	for bits := (*uint64)(unsafe.Pointer(total)); ; {
		if old := atomic.LoadUint64(bits); atomic.CompareAndSwapUint64(bits, old, math.Float64bits(math.Float64frombits(old)+float64(data[i]))) {
			return
		}
	}
}
