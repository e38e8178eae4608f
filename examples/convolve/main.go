// Convolve filters a PNG or JPEG picture, with a method as its kernel:
//
//	go run ./examples/convolve -filter edges photo.jpg
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg"
	_ "image/png"
	"os"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

type filter struct {
	weights [3][3]int32
	divisor int32
}

var filters = map[string]filter{
	"blur":    {[3][3]int32{{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}, 16},
	"sharpen": {[3][3]int32{{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}}, 1},
	"edges":   {[3][3]int32{{-1, -1, -1}, {-1, 8, -1}, {-1, -1, -1}}, 1},
	"emboss":  {[3][3]int32{{-2, -1, 0}, {-1, 1, 1}, {0, 1, 2}}, 1},
}

//gokernel:kernel
func (f filter) apply(it kernel.Item, dst, src *image.RGBA) {
	dst.SetRGBA(it.X(), it.Y(), f.at(src, it.X(), it.Y()))
}

// at filters one pixel. Beyond the picture, the edge repeats.
func (f filter) at(m *image.RGBA, x, y int) color.RGBA {
	var r, g, b int32
	for dy := range 3 {
		for dx := range 3 {
			c := m.RGBAAt(min(max(x+dx-1, 0), m.Rect.Max.X-1), min(max(y+dy-1, 0), m.Rect.Max.Y-1))
			w := f.weights[dy][dx]
			r, g, b = r+w*int32(c.R), g+w*int32(c.G), b+w*int32(c.B)
		}
	}
	alpha := m.RGBAAt(x, y).A
	channel := func(sum int32) uint8 { return uint8(min(max(sum/f.divisor, 0), int32(alpha))) }
	return color.RGBA{channel(r), channel(g), channel(b), alpha}
}

func read(path string) (*image.RGBA, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("reading %s as a PNG or JPEG: %w", path, err)
	}
	m := image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
	draw.Draw(m, m.Rect, decoded, decoded.Bounds().Min, draw.Src)
	return m, nil
}

func convolve(ctx context.Context, q *runtime.Queue, name, in, out string) error {
	f, ok := filters[name]
	if !ok {
		return fmt.Errorf("there is no filter %q; choose blur, sharpen, edges or emboss", name)
	}
	src, err := read(in)
	if err != nil {
		return err
	}
	dst := image.NewRGBA(src.Rect)
	f.launchApply(q, runtime.Range(src.Rect.Dx(), src.Rect.Dy()), dst, src)
	if err := q.Wait(ctx); err != nil {
		return err
	}
	return example.SavePNG(out, dst)
}

func main() {
	out := flag.String("o", "convolved.png", "the `file` to write")
	name := flag.String("filter", "emboss", "blur, sharpen, edges or emboss")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		if flag.NArg() != 1 {
			return errors.New("usage: convolve [-filter name] [-o file] picture")
		}
		return convolve(ctx, q, *name, flag.Arg(0), *out)
	})
}
