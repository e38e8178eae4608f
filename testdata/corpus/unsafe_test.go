package corpus

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestUnsafe(t *testing.T) { cases{inGo: unsafeCase, launch: launchUnsafes}.run(t) }

func TestCastArguments(t *testing.T) {
	q, data, words, total := open(t, orWideAtomics(t)), []byte("0123456789abcdef")[1:], make([]uint64, 9), 0.5
	launchCastArguments(q, runtime.Range(8), data, words, &total)
	wait(t, q)
	want := 0.5
	for i, w := range words[:8] {
		if want += float64(data[i]); w != binary.LittleEndian.Uint64(data[i:]) {
			t.Errorf("word %d is %#x", i, w)
		}
	}
	if total != want {
		t.Errorf("the total is %v, want %v", total, want)
	}
	if q.Device().Kind() == runtime.Go || !q.Device().Info().Atomics64 { // Go reads past the end without a word
		return
	}
	launchCastArguments(q, runtime.Range(9), data, words, &total)
	if got := outcome(q); !strings.HasSuffix(got, "an unsafe.Pointer leads outside its object") {
		t.Errorf("reading past the end gave %q", got)
	}
}
