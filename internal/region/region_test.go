package region

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSetHoldsExactlyWhatWasAdded(t *testing.T) {
	r, memory := rand.New(rand.NewPCG(1, 2)), make([]byte, 200)
	for range 200 {
		var set Set
		var held, joined [200]bool // joined[i]: some range holds both i-1 and i
		for range 3 {
			ranges := make([]Range, r.IntN(16))
			for i := range ranges {
				start, size := r.IntN(190), 1+r.IntN(8)
				ranges[i] = Of(memory[start:][:size])
				for j := range size {
					held[start+j], joined[start+j] = true, joined[start+j] || j > 0
				}
			}
			set.Add(ranges...)
		}
		for i := 1; i < len(memory); i++ {
			if set.Overlaps(Of(memory[i:i+1])) != held[i] || set.Contains(Of(memory[i-1:i+1])) != joined[i] {
				t.Fatalf("byte %d is wrong in %v", i, slices.Collect(set.All()))
			}
		}
	}
}
