package main

import (
	"image"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
	"github.com/gokernel/gokernel/examples/pathtracer/scene"
)

// Where Go fuses no operations, as on amd64, a device follows each ray through the same bounces as Go.
func TestRender(t *testing.T) {
	const passes = 3
	size := image.Pt(47, 23)
	got, err := render(t.Context(), exampletest.Queue(t), size, passes, func() error { return nil })
	exampletest.Must(t, err)
	want, world := make([]scene.Vec, size.X*size.Y), scene.New()
	for pass := range passes {
		for i := range want {
			scene.Sample(want, world, i%size.X, i/size.X, size, pass)
		}
	}
	exampletest.Equal(t, got, want)
}
