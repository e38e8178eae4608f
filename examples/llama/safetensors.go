package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/kernel"
)

// A safetensors file is the length of a JSON header, in 8 bytes, then that header, then the tensors' elements.

// A tensor is an entry of the header.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // from the header's end

	path  string
	start int64 // in the file
}

// maxHeader is the format's own limit.
const maxHeader = 100_000_000

// A checkpoint is the tensors of all of a folder's safetensors files, since a large model comes in several.
type checkpoint map[string]tensor

func openCheckpoint(folder string) (checkpoint, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	c := checkpoint{}
	for _, e := range entries {
		// Copying from a Mac leaves a hidden file beside each.
		if name := e.Name(); filepath.Ext(name) == ".safetensors" && name[0] != '.' {
			if err := c.add(filepath.Join(folder, name)); err != nil {
				return nil, err
			}
		}
	}
	if len(c) == 0 {
		return nil, fmt.Errorf("%s has no .safetensors file with tensors", folder)
	}
	return c, nil
}

// add reads a file's header.
func (c checkpoint) add(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	truncated := func(need int64) error {
		return fmt.Errorf("%s is truncated: it has %d bytes, and needs at least %d; fetch it again", path, info.Size(), need)
	}
	var first [9]byte
	if info.Size() < int64(len(first)) {
		return truncated(int64(len(first)))
	}
	if _, err := io.ReadFull(f, first[:]); err != nil {
		return err
	}
	length := binary.LittleEndian.Uint64(first[:])
	if string(first[:]) == "version h" {
		return fmt.Errorf("%s is a Git LFS pointer; fetch the weights with git lfs pull", path)
	} else if length > maxHeader || first[8] != '{' {
		return fmt.Errorf("%s is not a safetensors file: it starts with %q", path, first)
	}
	data := 8 + int64(length)
	if data > info.Size() {
		return truncated(data)
	}
	var header map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(f, 8, int64(length))).Decode(&header); err != nil {
		return fmt.Errorf("%s has a damaged header: %w", path, err)
	}
	delete(header, "__metadata__")
	var end int64
	for name, entry := range header {
		t := tensor{path: path}
		if json.Unmarshal(entry, &t) != nil || t.Offsets[0] < 0 || t.Offsets[1] < t.Offsets[0] || t.Offsets[1] > math.MaxInt64-data {
			return fmt.Errorf("%s has a damaged header: %q is %.200s", path, name, entry)
		}
		if other, ok := c[name]; ok {
			return fmt.Errorf("%s and %s both have %q; keep one model in a folder", other.path, path, name)
		}
		t.start, end = data+t.Offsets[0], max(end, data+t.Offsets[1])
		c[name] = t
	}
	if end > info.Size() {
		return truncated(end)
	}
	return nil
}

// An encoding is a dtype. All are rounded to bfloat16.
type encoding struct {
	size   int
	decode func([]byte) kernel.BFloat16
}

var encodings = map[string]encoding{
	"BF16": {2, func(b []byte) kernel.BFloat16 { return kernel.BFloat16FromBits(binary.LittleEndian.Uint16(b)) }},
	"F16": {2, func(b []byte) kernel.BFloat16 {
		return kernel.ToBFloat16(kernel.Float16FromBits(binary.LittleEndian.Uint16(b)).Float32())
	}},
	"F32": {4, func(b []byte) kernel.BFloat16 {
		return kernel.ToBFloat16(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	}},
}

// appendTensor appends the elements of a tensor, which must have that shape.
func (c checkpoint) appendTensor(w weights, name string, shape []int) (weights, error) {
	t, found := c[name]
	e, known := encodings[t.Type]
	switch {
	case !found:
		return nil, fmt.Errorf("the checkpoint has no tensor %s: a file is missing, or it is not the model that config.json describes", name)
	case !slices.Equal(t.Shape, shape):
		return nil, fmt.Errorf("%s: %s has the shape %v, and config.json needs %v", t.path, name, t.Shape, shape)
	case !known:
		return nil, fmt.Errorf("%s: %s has the type %q, and only BF16, F16 and F32 are supported", t.path, name, t.Type)
	case t.Offsets[1]-t.Offsets[0] != elements(shape)*int64(e.size):
		return nil, fmt.Errorf("%s has a damaged header: the offsets of %s do not suit its shape", t.path, name)
	}
	f, err := os.Open(t.path)
	if err != nil {
		return nil, err
	}
	w = slices.Grow(w, int(elements(shape)))
	buffer := make([]byte, min(elements(shape)*int64(e.size), 1<<20))
	for at, end := t.start, t.start+elements(shape)*int64(e.size); at < end && err == nil; at += int64(len(buffer)) {
		buffer = buffer[:min(int64(len(buffer)), end-at)]
		_, err = f.ReadAt(buffer, at)
		for i := 0; i < len(buffer); i += e.size {
			w = append(w, e.decode(buffer[i:]))
		}
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, fmt.Errorf("reading %s from %s: %w", name, t.path, err)
	}
	return w, nil
}

func elements(shape []int) int64 {
	n := int64(1)
	for _, size := range shape {
		n *= int64(size)
	}
	return n
}
