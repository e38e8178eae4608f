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
func (c checkpoint) add(path string) (err error) {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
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

var elementBytes = map[string]int64{"BF16": 2, "F16": 2, "F32": 4}

// appendDecoded rounds the other types to bfloat16.
func appendDecoded(w weights, data []byte, dtype string) weights {
	switch dtype {
	case "BF16":
		for ; len(data) >= 2; data = data[2:] {
			w = append(w, kernel.BFloat16FromBits(binary.LittleEndian.Uint16(data)))
		}
	case "F16":
		for ; len(data) >= 2; data = data[2:] {
			w = append(w, kernel.ToBFloat16(kernel.Float16FromBits(binary.LittleEndian.Uint16(data)).Float32()))
		}
	case "F32":
		for ; len(data) >= 4; data = data[4:] {
			w = append(w, kernel.ToBFloat16(math.Float32frombits(binary.LittleEndian.Uint32(data))))
		}
	}
	return w
}

// appendTensor appends the elements of a tensor, which must have that shape.
func (c checkpoint) appendTensor(w weights, name string, shape []int) (weights, error) {
	t, found := c[name]
	size := elements(shape) * elementBytes[t.Type]
	switch {
	case !found:
		return nil, fmt.Errorf("the checkpoint has no tensor %s: a file is missing, or it is not the model that config.json describes", name)
	case !slices.Equal(t.Shape, shape):
		return nil, fmt.Errorf("%s: %s has the shape %v, and config.json needs %v", t.path, name, t.Shape, shape)
	case size == 0:
		return nil, fmt.Errorf("%s: %s has the type %q, and only BF16, F16 and F32 are supported", t.path, name, t.Type)
	case t.Offsets[1]-t.Offsets[0] != size:
		return nil, fmt.Errorf("%s has a damaged header: the offsets of %s do not suit its shape", t.path, name)
	}
	f, err := os.Open(t.path)
	if err != nil {
		return nil, err
	}
	w = slices.Grow(w, int(elements(shape)))
	buffer := make([]byte, min(size, 1<<20))
	for at, end := t.start, t.start+size; at < end && err == nil; at += int64(len(buffer)) {
		buffer = buffer[:min(int64(len(buffer)), end-at)]
		_, err = f.ReadAt(buffer, at)
		w = appendDecoded(w, buffer, t.Type)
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
