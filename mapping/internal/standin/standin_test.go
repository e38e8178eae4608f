package standin

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func agree[T comparable](t *testing.T, name string, got, want T, input ...any) {
	t.Helper()
	if got != want {
		t.Fatalf("%s%v = %v, want %v", name, input, got, want)
	}
}

// outcome is two results, or a panic in a Fault's words.
func outcome[T any](f func(hi, lo, y T) (T, T), hi, lo, y T) (text string) {
	defer func() {
		if p := recover(); p != nil {
			text = strings.TrimPrefix(fmt.Sprint(p), "runtime error: ")
		}
	}()
	return fmt.Sprint(f(hi, lo, y))
}

func TestBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	word := func() uint64 {
		halves := []uint64{0, 1, 1 << 31, 1<<32 - 1, 1<<32 - 2, uint64(r.Uint32()), uint64(r.Uint32())}
		return (halves[r.IntN(7)]<<32 | halves[r.IntN(7)]) >> (r.IntN(2) * r.IntN(64))
	}
	for range 50_000 {
		hi, lo, y := word(), word(), word()
		if r.IntN(4) == 0 {
			hi = y - 1
		}
		agree(t, "Div64", outcome(Div64, hi, lo, y), outcome(bits.Div64, hi, lo, y), hi, lo, y)
		a, b, c := uint32(hi), uint32(lo), uint32(y)
		agree(t, "Div32", outcome(Div32, a, b, c), outcome(bits.Div32, a, b, c), a, b, c)
		agree(t, "Mul64", fmt.Sprint(Mul64(hi, lo)), fmt.Sprint(bits.Mul64(hi, lo)), hi, lo)
		agree(t, "Reverse8", Reverse8(uint8(lo)), bits.Reverse8(uint8(lo)), lo)
		agree(t, "Reverse16", Reverse16(uint16(lo)), bits.Reverse16(uint16(lo)), lo)
	}
}

func TestPow(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	bases := []float64{0, math.Copysign(0, -1), 1, -1, 2, -10, 1e-310, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 100 {
		bases = append(bases, r.NormFloat64(), math.Ldexp(r.Float64(), r.IntN(40)-20))
	}
	for _, x := range bases {
		for y := -40.0; y <= 40; y += 0.5 {
			agree(t, "Pow", fmt.Sprint(Pow(x, y)), fmt.Sprint(math.Pow(x, y)), x, y)
		}
	}
}

func TestText(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"a", "b", "é", "世", "😀", "\ufffd", "\xff", "\xe4", "\xb8", "\x96", "\xc3", "\x00"}
	text := func(n int) (s string) {
		for range r.IntN(n) {
			s += pieces[r.IntN(len(pieces))]
		}
		return s
	}
	for range 50_000 {
		s, u := text(14), text(4)
		a, b, c := []byte(s), []byte(u), (u + "a")[0]
		agree(t, "Equal", Equal(a, b), bytes.Equal(a, b), a, b)
		agree(t, "Compare", Compare(a, b), bytes.Compare(a, b), a, b)
		agree(t, "Count", Count(a, c), bytes.Count(a, []byte{c}), a, c)
		agree(t, "IndexByte", IndexByte(a, c), bytes.IndexByte(a, c), a, c)
		agree(t, "Index", Index(a, b), bytes.Index(a, b), a, b)
		agree(t, "IndexAny", IndexAny(a, u), bytes.IndexAny(a, u), a, b)
		agree(t, "LastIndexAny", LastIndexAny(a, u), bytes.LastIndexAny(a, u), a, b)
	}
	agree(t, "MakeBytes", string(MakeBytes(2)), "\x00\x00")
	grown := GrowBytes([]byte("ab"), 50)
	agree(t, "GrowBytes", string(grown[:52]), "ab"+string(make([]byte, 50)))
}

func TestDelete(t *testing.T) {
	deleted := func(f func([]int, int, int) []int, i, j int) string {
		s := []int{1, 2, 3, 4, 5}
		return outcome(func(int, int, int) (int, int) { return len(f(s[:4], i, j)), 0 }, 0, 0, 0) + fmt.Sprint(s)
	}
	for n := range 49 {
		i, j := n/7-1, n%7-1
		agree(t, "Delete", deleted(Delete, i, j), deleted(slices.Delete, i, j), i, j)
	}
}

func TestSort(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	byTens := func(a, b int) int { return cmp.Compare(a/10, b/10) }
	for n := range 70 {
		floats := make([]float64, n)
		for i := range floats {
			floats[i] = []float64{math.NaN(), math.Inf(-1), 0, r.NormFloat64(), r.NormFloat64()}[r.IntN(5)]
		}
		want := slices.Sorted(slices.Values(floats))
		Sort(floats)
		agree(t, "Sort", fmt.Sprint(floats), fmt.Sprint(want))

		ints := r.Perm(n)
		stable := slices.SortedStableFunc(slices.Values(ints), byTens)
		unstable := slices.SortedFunc(slices.Values(ints), byTens)
		got := slices.Clone(ints)
		SortStableFunc(got, byTens)
		agree(t, "SortStableFunc", fmt.Sprint(got), fmt.Sprint(stable))
		SortFunc(ints, byTens)
		agree(t, "SortFunc", slices.CompareFunc(ints, unstable, byTens), 0, ints)
		if n <= fewElements {
			agree(t, "SortFunc", fmt.Sprint(ints), fmt.Sprint(unstable))
		}
	}
}

type listError []int

func (listError) Error() string        { return "list" }
func (listError) Is(target error) bool { return errors.Is(target, io.ErrNoProgress) }

func TestIsAndAs(t *testing.T) {
	all := []error{
		nil, io.EOF, io.ErrNoProgress, listError{1}, fmt.Errorf("%w", io.EOF), fmt.Errorf("%w", listError{2}),
		errors.Join(io.ErrShortWrite, fmt.Errorf("%w", io.EOF)),
	}
	for _, err := range all {
		for _, target := range all {
			agree(t, "Is", Is(err, target), errors.Is(err, target), err, target)
		}
		var got, want listError
		agree(t, "As", fmt.Sprint(As(err, &got), []int(got)), fmt.Sprint(errors.As(err, &want), []int(want)), err)
	}
}

func TestChaCha8Block(t *testing.T) {
	key := [32]byte([]byte("thirty-two bytes make a full key"))
	var seed [4]uint64
	for i := range seed {
		seed[i] = binary.LittleEndian.Uint64(key[8*i:])
	}
	source := rand.NewChaCha8(key)
	var block [32]uint64
	for counter := uint32(0); counter < 12; counter += 4 { // the fourth block's end becomes the next key
		ChaCha8Block(&seed, &block, counter)
		for i, word := range block {
			agree(t, "ChaCha8Block", word, source.Uint64(), counter, i)
		}
	}
}
