// Pathtracer renders spheres of glass, metal and clay. Its kernel, in package scene, recurses through a tree of
// interface values that the host builds.
package main

import (
	"context"
	"errors"
	"flag"
	"image"
	"image/color"

	"github.com/schollz/progressbar/v3"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/examples/pathtracer/scene"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// render returns each pixel's light, summed over the passes, and calls done after each.
func render(ctx context.Context, q *runtime.Queue, size image.Point, passes int, done func() error) (_ []scene.Vec, err error) {
	kept := runtime.Make[scene.Vec](q, size.X*size.Y)
	defer func() { err = errors.Join(err, kept.Close()) }()
	sums, world := kept.Slice(), scene.New()
	for pass := range passes {
		scene.LaunchTrace(q, runtime.Range(size.X, size.Y), sums, world, pass)
		if err := errors.Join(q.Wait(ctx), done()); err != nil {
			return nil, err
		}
	}
	runtime.Get(q, sums)
	return sums, q.Wait(ctx)
}

func main() {
	out := flag.String("o", "pathtracer.png", "the `file` to write")
	width := example.Count("width", 768, 8192, "the width in pixels")
	passes := example.Count("passes", 64, 100_000, "how many rays for each pixel")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		size := image.Pt(*width, max(*width/2, 1))
		progress := progressbar.Default(int64(*passes), "tracing")
		sums, err := render(ctx, q, size, *passes, func() error { return progress.Add(1) })
		if err != nil {
			return err
		}
		m := image.NewRGBA(image.Rectangle{Max: size})
		channel := func(sum float32) uint8 { return uint8(255 * kernel.Sqrt(min(sum/float32(*passes), 1))) }
		for i, sum := range sums {
			m.SetRGBA(i%size.X, i/size.X, color.RGBA{channel(sum.X), channel(sum.Y), channel(sum.Z), 255})
		}
		return example.SavePNG(*out, m)
	})
}
