// Mandelbrot draws a part of the Mandelbrot set, straight into an *image.RGBA.
package main

import (
	"context"
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"time"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

// A view places the picture in the complex plane.
type view struct{ left, top, pixel float64 }

//gokernel:kernel
func mandelbrot(it kernel.Item, m *image.RGBA, v view) {
	m.SetRGBA(it.X(), it.Y(), v.colorAt(it.X(), it.Y()))
}

func (v view) colorAt(x, y int) color.RGBA {
	c := complex(v.left+float64(x)*v.pixel, v.top-float64(y)*v.pixel)
	var z complex128
	for n := range 600 {
		z = z*z + c
		if r := real(z)*real(z) + imag(z)*imag(z); r > 256 {
			// The fraction of a turn by which z overshot smooths the bands.
			t := math.Sqrt(float64(n) + 4 - math.Log2(math.Log2(r)))
			wave := func(phase float64) uint8 { return uint8(127.5 + 127*math.Cos(0.7*t+phase)) }
			return color.RGBA{wave(2.2), wave(2.8), wave(3.5), 255}
		}
	}
	return color.RGBA{A: 255}
}

func fit(width, height int) view {
	pixel := 3.4 / float64(width)
	return view{-2.35, pixel * float64(height) / 2, pixel}
}

func draw(ctx context.Context, q *runtime.Queue, width, height int) (*image.RGBA, error) {
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	launchMandelbrot(q, runtime.Range(width, height), m, fit(width, height))
	return m, q.Wait(ctx)
}

func main() {
	out := flag.String("o", "mandelbrot.png", "the `file` to write")
	width := example.Count("width", 1536, 16384, "the width in pixels")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		height := max(*width*2/3, 1)
		start := time.Now()
		m, err := draw(ctx, q, *width, height)
		if err != nil {
			return err
		}
		fmt.Printf("drew %d×%d in %v, with the kernel's build\n", *width, height, time.Since(start).Round(time.Millisecond))
		return example.SavePNG(*out, m)
	})
}
