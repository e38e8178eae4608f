// Life animates Conway's Game of Life. The boards stay on the device, and only each frame comes back.
package main

import (
	"context"
	"errors"
	"flag"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"

	"github.com/schollz/progressbar/v3"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

// step computes the next board, whose edges wrap around.
//
//gokernel:kernel
func step(it kernel.Item, next, board []uint8) {
	x, y, size := it.X(), it.Y(), it.Size()
	var around uint8 // with the cell itself
	for dy := range 3 {
		for dx := range 3 {
			around += board[(y+size.Y+dy-1)%size.Y*size.X+(x+size.X+dx-1)%size.X]
		}
	}
	var alive uint8
	if around == 3 || around == 4 && board[y*size.X+x] == 1 {
		alive = 1
	}
	next[y*size.X+x] = alive
}

// play calls show with each of the boards that follow a square one.
func play(ctx context.Context, q *runtime.Queue, first []uint8, side, turns int, show func([]uint8) error) (err error) {
	board, next := runtime.Keep(q, slices.Clone(first)), runtime.Make[uint8](q, len(first))
	defer func() { err = errors.Join(err, runtime.Release(board, next)) }()
	for range turns {
		launchStep(q, runtime.Range(side, side), next.Slice(), board.Slice())
		board, next = next, board
		runtime.Get(q, board.Slice())
		if err := q.Wait(ctx); err != nil {
			return err
		}
		if err := show(slices.Clone(board.Slice())); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	out := flag.String("o", "life.gif", "the `file` to write")
	side := example.Count("side", 384, 2048, "the board's side in cells")
	turns := example.Count("turns", 200, 2000, "how many turns to play")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		first := make([]uint8, *side**side)
		for i := range first {
			first[i] = uint8(rand.IntN(3) / 2)
		}
		palette := color.Palette{color.RGBA{16, 20, 32, 255}, color.RGBA{120, 230, 170, 255}}
		progress := progressbar.Default(int64(*turns), "playing")
		var frames []*image.Paletted
		err := play(ctx, q, first, *side, *turns, func(board []uint8) error {
			frames = append(frames, &image.Paletted{Pix: board, Stride: *side, Rect: image.Rect(0, 0, *side, *side), Palette: palette})
			return progress.Add(1)
		})
		if err != nil {
			return err
		}
		return example.SaveGIF(*out, frames)
	})
}
