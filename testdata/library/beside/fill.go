package beside

import (
	"bytes"
	"container/heap"
	"container/list"
	"container/ring"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha3"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"regexp"
	"sort"
	"strings"
	"time"
	"unicode"

	"library/host"
)

var pieces = []string{"a", "a", "B", "0", "f", " ", "\n", "é", "É", "世", "\xff", "\x00"}

// fill makes values that are mostly small, so that they often fit together.
func fill(r *rand.Rand, v reflect.Value) {
	text := func() (s string) {
		for range r.IntN(1 + r.IntN(4)*r.IntN(9)) {
			s += pieces[r.IntN(len(pieces))]
		}
		return s
	}
	real := func() float64 {
		specials := []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, math.Inf(1), math.Inf(-1), math.NaN()}
		return []float64{specials[r.IntN(len(specials))], r.Float64(), r.NormFloat64() * 10}[r.IntN(3)]
	}
	switch value := valid(r, v.Addr().Interface()); {
	case value != nil:
		v.Set(reflect.ValueOf(value))
	case v.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.Kind() == reflect.Int: // counts of iterations, among others
		v.SetInt([]int64{r.Int64N(3), r.Int64N(8) - 1, r.Int64N(200) - 60}[r.IntN(3)])
	case v.CanInt():
		v.SetInt([]int64{int64([]rune(text() + "a")[0]), r.Int64N(0x3000), int64(r.Uint64()) >> r.IntN(64)}[r.IntN(3)])
	case v.CanUint():
		v.SetUint(r.Uint64() >> r.IntN(64))
	case v.CanFloat():
		v.SetFloat(real())
	case v.CanComplex():
		v.SetComplex(complex(real(), real()))
	case v.Kind() == reflect.String:
		v.SetString(text())
	case v.Type() == reflect.TypeFor[[]byte]():
		b := []byte(text())
		v.SetBytes(b[:len(b):len(b)])
	case v.Kind() == reflect.Slice:
		n := r.IntN(1 + r.IntN(30))
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			fill(r, v.Index(i))
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(r, v.Elem())
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(r, reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
		}
	}
}

func random[T any](r *rand.Rand) (v T) {
	fill(r, reflect.ValueOf(&v).Elem())
	return v
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func first[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// valid returns a value for what p points to, if that is an interface or has invariants that random fields would break.
func valid(r *rand.Rand, p any) any {
	switch p.(type) {
	case *io.Reader, *io.ByteReader, *io.RuneReader:
		return &host.Stream{Bytes: random[[]byte](r)}
	case *io.Writer:
		return new(host.Results)
	case *sort.Interface, *heap.Interface:
		return new(random[host.Ints](r))
	case *any:
		return r.Float64()
	case *error:
		return io.EOF
	case *binary.ByteOrder:
		return pick[any](r, binary.BigEndian, binary.LittleEndian)
	case *color.Color:
		return pick[any](r, random[color.NRGBA](r), random[color.Gray16](r), random[color.YCbCr](r))
	case *image.Rectangle:
		return image.Rect(r.IntN(3)-1, r.IntN(3)-1, r.IntN(5), r.IntN(5))
	case *rand.Source:
		return rand.NewPCG(r.Uint64(), 1)
	case **rand.Zipf:
		return rand.NewZipf(random[*rand.Rand](r), 1.5, 1, 99)
	case **rand.ChaCha8:
		return rand.NewChaCha8(random[[32]byte](r))
	case **bytes.Buffer:
		return bytes.NewBuffer(random[[]byte](r))
	case **strings.Builder:
		b := new(strings.Builder)
		b.WriteString(random[string](r))
		return b
	case **strings.Replacer:
		return strings.NewReplacer("a", "b")
	case *unicode.SpecialCase:
		return unicode.TurkishCase
	case **unicode.RangeTable:
		return pick(r, unicode.Greek, unicode.Nd, unicode.Latin)
	case **list.List:
		return list.New()
	case **list.Element:
		l := list.New()
		l.PushBack(r.Float64())
		return l.PushFront(r.Float64())
	case **ring.Ring:
		return ring.New(1 + r.IntN(4))
	case *cipher.Block:
		return first(aes.NewCipher(new(random[[16]byte](r))[:]))
	case **sha3.SHA3:
		return sha3.New256()
	case **sha3.SHAKE:
		return sha3.NewSHAKE128()
	case *base64.Encoding:
		return *pick(r, base64.StdEncoding, base64.RawURLEncoding)
	case *big.Int:
		n := new(big.Int).SetBytes(random[[]byte](r))
		return *pick(r, n, n, new(big.Int).Neg(n))
	case *big.Rat:
		return *big.NewRat(r.Int64N(2000)-1000, 1+r.Int64N(1000))
	case *big.Float:
		return *big.NewFloat(r.NormFloat64())
	case *netip.Addr:
		return pick(r, netip.AddrFrom4(random[[4]byte](r)), netip.AddrFrom16(random[[16]byte](r)), netip.Addr{})
	case *netip.Prefix:
		return netip.PrefixFrom(random[netip.Addr](r), r.IntN(40))
	case **regexp.Regexp:
		return regexp.MustCompile(pick(r, `a+`, `^(a|B)0?`, `(?i)(?P<letter>é)\s*`))
	case *time.Time:
		return time.Unix(r.Int64N(1<<32), r.Int64N(1e9)).In(random[*time.Location](r))
	case **time.Location:
		return pick(r, time.UTC, time.FixedZone("east", 19800))
	}
	return nil
}
