package main

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestConvolve(t *testing.T) {
	m := image.NewGray(image.Rect(0, 0, 45, 31))
	for i := range m.Pix {
		m.Pix[i] = uint8(i * i / 7)
	}
	var asPNG, asJPEG bytes.Buffer
	exampletest.Must(t, png.Encode(&asPNG, m))
	exampletest.Must(t, jpeg.Encode(&asJPEG, m, nil))
	q, in, out := exampletest.Queue(t), filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out.png")
	for _, content := range [][]byte{asPNG.Bytes(), asJPEG.Bytes()} {
		exampletest.Must(t, os.WriteFile(in, content, 0o600))
		src, err := read(in)
		exampletest.Must(t, err)
		for name, f := range filters {
			exampletest.Must(t, convolve(t.Context(), q, name, in, out))
			got, err := read(out)
			exampletest.Must(t, err)
			want := image.NewRGBA(m.Rect)
			for i := range m.Pix {
				want.SetRGBA(i%m.Stride, i/m.Stride, f.at(src, i%m.Stride, i/m.Stride))
			}
			exampletest.Equal(t, got.Pix, want.Pix)
		}
	}
}

func TestNotAPicture(t *testing.T) {
	if _, err := read("main.go"); err == nil || !strings.Contains(err.Error(), "main.go as a PNG or JPEG") {
		t.Errorf("got %v, want an error that names the file and the formats", err)
	}
}
