package corpus

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"corpus/computed"

	"github.com/gokernel/gokernel/kernel"
)

type stamp struct {
	Serial uint16
	secret int8
}

type crate struct {
	stamp
	Label  string `wire:"label,omitempty" other:"x"`
	Weight float32
	Phase  complex64
	Open   bool
	Code   [3]byte
	Parts  []int32
	Notes  map[string]int
	Extra  any
	Next   *crate
	route  []byte
}

func (p crate) String() string { return p.Label }

var stringerType = reflect.TypeOf((*fmt.Stringer)(nil)).Elem()

// survey sums up all that reflection shows of a value.
func survey(v reflect.Value) (sum uint64) {
	if !v.IsValid() {
		return 1
	}
	t := v.Type()
	sum = mix(digest(v.Kind().String()), digest(t.String()), bit(v.CanAddr()), bit(v.CanSet()), bit(v.CanInterface()), bit(v.IsZero()),
		bit(t.Comparable()), bit(t.Implements(stringerType)), bit(t.AssignableTo(reflect.TypeFor[[]int32]())))
	switch v.Kind() {
	case reflect.Int8, reflect.Int32, reflect.Int:
		return mix(sum, uint64(v.Int()), uint64(t.Bits()))
	case reflect.Uint8, reflect.Uint16:
		return mix(sum, v.Uint())
	case reflect.Complex64:
		return mix(sum, word(imag(v.Complex())))
	case reflect.Pointer, reflect.Interface:
		return mix(sum, bit(v.IsNil()), survey(v.Elem()))
	case reflect.Array, reflect.Slice, reflect.String:
		for i := range v.Len() {
			sum = mix(sum, survey(v.Index(i)))
		}
		if v.Kind() == reflect.Array {
			sum += uint64(t.Len())
		} else if v.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
			sum += digest(v.Bytes())
		}
	case reflect.Map:
		for _, k := range v.MapKeys() {
			sum += mix(survey(k), survey(v.MapIndex(k)))
		}
		return mix(sum, uint64(v.Len()), survey(v.MapIndex(reflect.Zero(t.Key()))))
	case reflect.Struct:
		for i := range min(v.NumField(), t.NumField()) {
			f := t.Field(i)
			sum = mix(sum, digest(f.Name), digest(f.PkgPath), digest(f.Tag.Get("wire")), uint64(f.Offset), uint64(f.Index[0]), bit(f.Anonymous),
				bit(f.Type == v.Field(i).Type()), survey(v.Field(i)))
		}
	}
	return sum
}

//gokernel:kernel
func surveysCrates(it kernel.Item, crates []crate, out []uint64) {
	var v any = &crates[it.X()/3]
	if it.X()%3 == 1 {
		v = crates[it.X()/3]
	} else if it.X()%3 == 2 {
		v = struct {
			A, b int `k:"v"`
			None struct{}
		}{A: it.X()}
	}
	out[it.X()] = survey(reflect.ValueOf(v))
}

//gokernel:kernel
func setsCrates(it kernel.Item, crates []crate, n int64) {
	p := &crates[it.X()]
	v := reflect.Indirect(reflect.ValueOf(p))
	v.Field(0).Field(0).SetUint(uint64(n))
	v.Field(1).SetString("relabelled")
	v.Field(2).SetFloat(float64(n) / 3)
	v.Field(3).SetComplex(complex(1, float64(n)))
	v.Field(4).SetBool(v.Field(5) != reflect.Value{})
	*v.Field(5).Index(1).Addr().Interface().(*byte) += 2
	if v.Field(6).Len() > 0 {
		v.Field(6).Index(0).SetInt(n << 20)
	}
	v.Field(7).SetZero()
	fresh := reflect.New(v.Field(2).Type())
	fresh.Elem().Set(v.Field(2))
	v.Field(8).Set(fresh.Elem())
}

//gokernel:kernel
func misusesReflection(it kernel.Item, how int, p *stamp) {
	switch v := reflect.ValueOf(p).Elem(); how {
	case 0:
		v.Field(1).SetInt(1)
	case 1:
		reflect.ValueOf(*p).Field(0).SetUint(1)
	case 2:
		v.Field(0).Set(reflect.ValueOf(how))
	case 3:
		_ = v.Field(1).Interface()
	case 4:
		v.Field(how)
	case 5:
		v.Index(0)
	case 6:
		reflect.ValueOf((*stamp)(nil)).Elem().Type()
	}
}

//gokernel:kernel
func comparesDeeply(it kernel.Item, crates []crate, out []bool) {
	a, b := &crates[it.X()/len(crates)], &crates[it.X()%len(crates)]
	nan := []float64{math.NaN(), 0}
	out[2*it.X()] = reflect.DeepEqual(*a, *b)
	out[2*it.X()+1] = reflect.DeepEqual(nan, [...]any{nan, nan[:1], []float64{nan[0], 0}, nil, 1}[it.X()%5])
}

type frameHeader struct {
	Magic [2]byte
	_     int16
	Size  uint32
	Gain  float64
	Last  bool
}

//gokernel:kernel
func encodesStructs(it kernel.Item, wire [][17]byte, out []frameHeader, sizes []int) {
	h := &out[it.X()]
	if _, err := binary.Decode(wire[it.X()][:17-it.X()%2], binary.BigEndian, h); err == nil {
		h.Size++
		_, _ = binary.Encode(wire[it.X()][:], binary.LittleEndian, *h)
	}
	sizes[it.X()] = binary.Size([...]any{h, out[:it.X()], []int{1}, [2]stamp{}, "text", nil}[it.X()%6])
}

type fork struct {
	left, right *fork
	_           [2]int
	raw         unsafe.Pointer
}

// A literal leaves its blank field zero. Each fork is reached by 2ⁿ paths.
//
//gokernel:kernel
func comparesForks(it kernel.Item, out []bool) {
	a, b := &fork{nil, nil, [2]int{it.X(), 3}, nil}, new(fork)
	for range 40 + it.X() {
		a, b = &fork{left: a, right: a}, &fork{left: b, right: b}
	}
	if it.X() == 1 {
		b.right = b.right.left
	}
	out[it.X()] = reflect.DeepEqual(a, b) && reflect.ValueOf(computed.Gapped()).Field(1).Int() == 0
}
