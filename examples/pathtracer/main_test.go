package main

import (
	"image"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

// Where Go fuses no operations, as on amd64, a device follows each ray through the same bounces as Go.
func TestRender(t *testing.T) {
	const passes = 3
	size := image.Pt(47, 23)
	got, err := render(t.Context(), exampletest.Queue(t), size, passes, func() error { return nil })
	exampletest.Must(t, err)
	want := make([]vec, size.X*size.Y)
	for pass := range passes {
		for i := range want {
			want[i] = want[i].add(sample(spheres, i%size.X, i/size.X, size, pass))
		}
	}
	exampletest.Equal(t, got, want)
}
