// Package library is what the walk over the standard library adds its kernels to: the arguments that a launch cannot
// pass, and a place for results.
package library

import (
	"bytes"
	"hash"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
)

// Results gathers what a call returns. Floats stand apart, since they may differ in their last places.
type Results struct {
	Seed   uint64
	Sum    uint64
	Floats [4]float64
}

func (r *Results) word(v uint64) { r.Sum = r.Sum*0x9e3779b97f4a7c15 + v + 1 }
func (r *Results) swap(i, j int) { r.word(uint64(i<<16 + j)) }

func (r *Results) float(f float64) {
	r.Floats[r.Sum%4] = f
	r.Sum++
}

func (r *Results) flag(b bool) {
	if r.word(0); b {
		r.word(1)
	}
}

func (r *Results) text(s string) {
	for i := range len(s) {
		r.word(uint64(s[i]))
	}
}

func (r *Results) Write(p []byte) (int, error) {
	for _, b := range p {
		r.word(uint64(b))
	}
	return len(p), nil
}

func (r *Results) color(c color.Color) {
	if c != nil {
		red, green, blue, alpha := c.RGBA()
		r.word(uint64(red)<<48 ^ uint64(green)<<32 ^ uint64(blue)<<16 ^ uint64(alpha))
	}
}

func (r *Results) hash(h hash.Hash) {
	var sum [32]byte
	h.Write([]byte(sample)[r.Seed%8:])
	r.Write(h.Sum(sum[:0]))
}

const sample = "6f6b é\n世界 \xff"

func isOdd[T int | rune](v T) bool { return v&1 == 1 }
func sameParity(a, b int) bool     { return (a^b)&1 == 0 }
func shift(r rune) rune            { return r + 1 }

func newRand(r *Results) *rand.Rand { return rand.New(rand.NewPCG(r.Seed, 1)) }
func newColor(r *Results) color.Color {
	return color.NRGBA{uint8(r.Seed), uint8(r.Seed >> 8), 7, uint8(r.Seed >> 16)}
}
func newBuffer() *bytes.Buffer { return bytes.NewBuffer(append(make([]byte, 0, 64), sample...)) }

func newBuilder() *strings.Builder {
	b := new(strings.Builder)
	b.WriteString(sample)
	return b
}

func newPalette(r *Results) color.Palette { return color.Palette{color.Gray{9}, newColor(r)} }

func newPaletted(r *Results) *image.Paletted {
	return &image.Paletted{Pix: []uint8{0, 1, 1, 0}, Stride: 2, Rect: image.Rect(0, 0, 2, 2), Palette: newPalette(r)}
}
