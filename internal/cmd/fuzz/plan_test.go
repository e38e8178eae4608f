package main

import (
	"io"
	"strings"
	"testing"
)

// TestRandomKernels is a short run. make fuzz is a long one.
func TestRandomKernels(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	p := plan{seed: 1, language: 20, packed: 10, single: 5, linked: 1, grouped: 3, pack: 10, size: 50, jobs: 2}
	total, err := p.run(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	sum := func(prefix string) (n int) {
		for name, count := range total {
			if strings.HasPrefix(name, prefix) {
				n += count
			}
		}
		return n
	}
	if sum("kernels that agree") != p.language+p.packed+p.single+p.linked+p.grouped || sum("fault: ") == 0 || sum("launches: fast") == 0 {
		t.Errorf("too little was tried:\n%s", total)
	}
}
