package main

import (
	"image/color"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestDraw(t *testing.T) {
	const width, height = 93, 62
	m, err := draw(t.Context(), exampletest.Queue(t), width, height)
	exampletest.Must(t, err)
	channels := func(c color.RGBA) []float32 { return []float32{float32(c.R), float32(c.G), float32(c.B), float32(c.A)} }
	var got, want []float32
	for y := range height {
		for x := range width {
			got, want = append(got, channels(m.RGBAAt(x, y))...), append(want, channels(fit(width, height).colorAt(x, y))...)
		}
	}
	exampletest.Near(t, got, want, 1) // Log2 and Cos may differ in their last bits
	if inside, outside := m.RGBAAt(width*2/3, height/2), m.RGBAAt(0, 0); inside != (color.RGBA{A: 255}) || outside == inside {
		t.Errorf("the origin is %v and the corner %v; want only the first black", inside, outside)
	}
}
