// Package host is what the kernels of the walk over the standard library import: a place for results, and types for
// the host to put in interfaces.
package host

import (
	"hash"
	"io"
)

// Results gathers what a call returns. Floats stand apart, since they may differ in their last places.
type Results struct {
	Seed   uint64
	Sum    uint64
	Floats [4]float64
}

func (r *Results) Word(v uint64) { r.Sum = r.Sum*0x9e3779b97f4a7c15 + v + 1 }
func (r *Results) Swap(i, j int) { r.Word(uint64(i<<16 + j)) }

func (r *Results) Float(f float64) {
	r.Floats[r.Sum%4] = f
	r.Sum++
}

func (r *Results) Flag(b bool) {
	if r.Word(0); b {
		r.Word(1)
	}
}

func (r *Results) Text(s string) {
	for i := range len(s) {
		r.Word(uint64(s[i]))
	}
}

func (r *Results) Write(p []byte) (int, error) {
	for _, b := range p {
		r.Word(uint64(b))
	}
	return len(p), nil
}

func (r *Results) Color(red, green, blue, alpha uint32) {
	r.Word(uint64(red)<<48 ^ uint64(green)<<32 ^ uint64(blue)<<16 ^ uint64(alpha))
}

func (r *Results) Hash(h hash.Hash) {
	var sum [64]byte
	h.Write([]byte("6f6b é\n世界 \xff")[r.Seed%8:])
	r.Write(h.Sum(sum[:0]))
}

// Block uses a cipher.Block.
func (r *Results) Block(b interface{ Encrypt(dst, src []byte) }) {
	block := [16]byte{byte(r.Seed)}
	b.Encrypt(block[:], block[:])
	r.Write(block[:])
}

func IsOdd[T int | rune](v T) bool { return v&1 == 1 }
func SameParity(a, b int) bool     { return (a^b)&1 == 0 }
func Shift(r rune) rune            { return r + 1 }

// A Stream reads its bytes, each as a rune of its own.
type Stream struct {
	Bytes []byte
	Next  int
}

func (s *Stream) Read(p []byte) (int, error) {
	if s.Next >= len(s.Bytes) {
		return 0, io.EOF
	}
	n := copy(p, s.Bytes[s.Next:])
	s.Next += n
	return n, nil
}

func (s *Stream) ReadByte() (byte, error) {
	var b [1]byte
	_, err := s.Read(b[:])
	return b[0], err
}

func (s *Stream) ReadRune() (rune, int, error) {
	var b [1]byte
	n, err := s.Read(b[:])
	return rune(b[0]), n, err
}

// Ints is a heap.Interface.
type Ints []int

func (s *Ints) Len() int           { return len(*s) }
func (s *Ints) Less(i, j int) bool { return (*s)[i] < (*s)[j] }
func (s *Ints) Push(x any)         { *s = append(*s, x.(int)) }

// Swap checks its indexes in turn, since Go leaves open which of two panics in one statement comes first.
func (s *Ints) Swap(i, j int) {
	a := (*s)[i]
	(*s)[i] = (*s)[j]
	(*s)[j] = a
}

func (s *Ints) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}

// A launch may bring the types that a kernel's imports put in interfaces.
var (
	Writer io.Writer              = new(Results)
	Reader io.Reader              = new(Stream)
	Heap   interface{ Len() int } = new(Ints)
)
