// Pathtracer renders spheres of glass, metal and clay. Its kernel uses an interface and math/rand/v2, like any Go.
package main

import (
	"context"
	"errors"
	"flag"
	"image"
	"image/color"
	"math/rand/v2"

	"github.com/schollz/progressbar/v3"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

// sample returns the light of one random ray through a pixel. Each pixel and pass has its own random numbers.
func sample(scene []sphere, x, y int, size image.Point, pass int) vec {
	const spread = 0x9e3779b97f4a7c15 // neighbors' seeds should differ in many bits
	r := rand.New(rand.NewPCG(uint64(y*size.X+x)*spread, uint64(pass)*spread))
	right := (float32(x-size.X/2) + r.Float32()) / float32(size.X)
	down := (float32(y-size.Y/2) + r.Float32()) / float32(size.X)
	return light(scene, vec{0, 1.6, 7}, vec{right, -0.11 - down, -1}.unit(), r)
}

//gokernel:kernel
func trace(it kernel.Item, sums []vec, scene []sphere, pass int) {
	size := image.Pt(it.Size().X, it.Size().Y)
	sum := &sums[it.Y()*size.X+it.X()]
	*sum = sum.add(sample(scene, it.X(), it.Y(), size, pass))
}

// render returns each pixel's light, summed over the passes, and calls done after each.
func render(ctx context.Context, q *runtime.Queue, size image.Point, passes int, done func() error) (_ []vec, err error) {
	kept := runtime.Make[vec](q, size.X*size.Y)
	defer func() { err = errors.Join(err, kept.Close()) }()
	sums := kept.Slice()
	for pass := range passes {
		launchTrace(q, runtime.Range(size.X, size.Y), sums, spheres, pass)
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
			m.SetRGBA(i%size.X, i/size.X, color.RGBA{channel(sum.x), channel(sum.y), channel(sum.z), 255})
		}
		return example.SavePNG(*out, m)
	})
}
