package format2sort

import (
	"slices"
	"strconv"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestSorts(t *testing.T) {
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	entries, words := make([]entry, 9000), make([]string, 9000)
	for i := range entries {
		entries[i], words[i] = entry{int32(i * 7 % 100), int32(i)}, strconv.Itoa(i*i%1237)
	}
	wantEntries, wantWords := slices.SortedStableFunc(slices.Values(entries), byKey), slices.SortedStableFunc(slices.Values(words), byLength)
	launchByKey(q, entries)
	launchByLength(q, words)
	if err := q.Close(); err != nil || !slices.Equal(entries, wantEntries) || !slices.Equal(words, wantWords) {
		t.Errorf("got %v and %v at the front, and error %v", entries[:5], words[:5], err)
	}
}
