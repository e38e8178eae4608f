package support_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/support"
)

func TestStringsAsInGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	bytes := []byte{0, 'a', 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF}
	text := func() string {
		s := make([]byte, 1+r.IntN(4))
		for i := range s {
			s[i] = bytes[r.IntN(len(bytes))]
		}
		return string(s)
	}
	for range 100_000 {
		a, b := text(), text()
		if support.EqualStrings(a, b) != (a == b) || support.LessStrings(a, b) != (a < b) {
			t.Fatalf("comparing %q and %q", a, b)
		}
		var got []rune
		for rest := a; rest != ""; {
			c, width := support.DecodeRune(rest)
			got, rest = append(got, c), rest[width:]
		}
		if !slices.Equal(got, []rune(a)) {
			t.Fatalf("decoding %q: got %U", a, got)
		}
		c, room := rune(r.Uint32())>>r.IntN(32), make([]byte, 4)
		if got := string(room[:support.EncodeRune(room, int64(c))]); got != string(c) {
			t.Fatalf("encoding %U: got %q", c, got)
		}
	}
}

func TestDivideAsInGo(t *testing.T) {
	parts := []float64{0, math.Copysign(0, -1), 1, -4, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(math.NaN(), -1)}
	var numbers []complex128
	for _, re := range parts {
		for _, im := range parts {
			numbers = append(numbers, complex(re, im))
		}
	}
	same := func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	}
	for _, x := range numbers {
		for _, y := range numbers {
			negative := [4]bool{math.Signbit(real(x)), math.Signbit(imag(x)), math.Signbit(real(y)), math.Signbit(imag(y))}
			if got, want := support.Divide(x, y, negative), x/y; !same(real(got), real(want)) || !same(imag(got), imag(want)) {
				t.Errorf("%v / %v: got %v, want %v", x, y, got, want)
			}
		}
	}
}
