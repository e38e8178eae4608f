// Nbody animates two colliding discs of stars, with a slice of structs and fastmath.
package main

import (
	"context"
	"errors"
	"flag"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/schollz/progressbar/v3"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

type body struct{ x, y, vx, vy float32 }

// moved returns a body one time step later. All the bodies together weigh 1.
func (b body) moved(all []body) body {
	const dt, softening = 0.004, 0.002
	var ax, ay float32
	for _, other := range all {
		dx, dy := other.x-b.x, other.y-b.y
		near := kernel.Rsqrt(dx*dx + dy*dy + softening)
		ax, ay = ax+dx*near*near*near, ay+dy*near*near*near
	}
	b.vx, b.vy = b.vx+ax*dt/float32(len(all)), b.vy+ay*dt/float32(len(all))
	b.x, b.y = b.x+b.vx*dt, b.y+b.vy*dt
	return b
}

//gokernel:kernel fastmath
func move(it kernel.Item, next, bodies []body) { next[it.X()] = bodies[it.X()].moved(bodies) }

const stepsPerFrame = 6

// simulate calls show with the bodies at each frame.
func simulate(ctx context.Context, q *runtime.Queue, first []body, frames int, show func([]body) error) (err error) {
	bodies, next := runtime.Keep(q, slices.Clone(first)), runtime.Make[body](q, len(first))
	defer func() { err = errors.Join(err, runtime.Release(bodies, next)) }()
	for range frames {
		for range stepsPerFrame {
			launchMove(q, runtime.Range(len(first)), next.Slice(), bodies.Slice())
			bodies, next = next, bodies
		}
		runtime.Get(q, bodies.Slice())
		if err := q.Wait(ctx); err != nil {
			return err
		}
		if err := show(bodies.Slice()); err != nil {
			return err
		}
	}
	return nil
}

func discs(n int) []body {
	random := rand.New(rand.NewPCG(1, 2))
	bodies := make([]body, n)
	for i := range bodies {
		side := float64(i%2*2 - 1)
		r := 0.4 * random.Float64()
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		speed := 1.1 * r / math.Sqrt(r*r+0.01)
		bodies[i] = body{float32(0.8*side + r*cos), float32(r * sin), float32(-0.15*side - speed*sin), float32(0.25*side + speed*cos)}
	}
	return bodies
}

func picture(bodies []body) *image.Paletted {
	const side = 400
	palette := color.Palette{color.Black, color.RGBA{255, 200, 120, 255}, color.RGBA{130, 190, 255, 255}}
	m := image.NewPaletted(image.Rect(0, 0, side, side), palette)
	for i, b := range bodies {
		m.SetColorIndex(int(side/2+b.x*side/3), int(side/2-b.y*side/3), uint8(1+i%2))
	}
	return m
}

func main() {
	out := flag.String("o", "nbody.gif", "the `file` to write")
	n := example.Count("n", 3000, 1<<20, "how many bodies")
	count := example.Count("frames", 150, 2000, "how many frames")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		progress := progressbar.Default(int64(*count), "simulating")
		var frames []*image.Paletted
		err := simulate(ctx, q, discs(*n), *count, func(bodies []body) error {
			frames = append(frames, picture(bodies))
			return progress.Add(1)
		})
		if err != nil {
			return err
		}
		return example.SaveGIF(*out, frames)
	})
}
