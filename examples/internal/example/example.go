// Package example holds what the examples share: opening a queue, and saving files.
package example

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"log"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

// Main parses the flags and calls run with a queue on the best device. An interrupt ends run's context.
func Main(run func(context.Context, *runtime.Queue) error) {
	log.SetFlags(0)
	flag.Parse()
	q, err := runtime.Open()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("device: %s (%v)\n", q.Device().Name(), q.Device().Kind())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	start := time.Now()
	err = errors.Join(run(ctx, q), q.Close())
	stop()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("time in all:", time.Since(start).Round(time.Millisecond))
}

// Count defines a flag for a number from 1 to most.
func Count(name string, value, most int, usage string) *int {
	flag.Func(name, fmt.Sprintf("%s, a `number` up to %d (default %d)", usage, most, value), func(text string) error {
		if _, err := fmt.Sscanln(text, &value); err != nil || value < 1 || value > most {
			return fmt.Errorf("want a whole number from 1 to %d", most)
		}
		return nil
	})
	return &value
}

// SavePNG writes a picture.
func SavePNG(path string, m image.Image) error {
	var file bytes.Buffer
	if err := png.Encode(&file, m); err != nil {
		return err
	}
	return Save(path, file.Bytes())
}

// SaveGIF writes an animation, at 25 frames a second.
func SaveGIF(path string, frames []*image.Paletted) error {
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: frames, Delay: slices.Repeat([]int{4}, len(frames))}); err != nil {
		return err
	}
	return Save(path, file.Bytes())
}

// Save writes a file, and says so.
func Save(path string, content []byte) error {
	if err := os.WriteFile(path, content, 0o644); err != nil {
		return err
	}
	fmt.Println("wrote", path)
	return nil
}
