package translate

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p progress
		var lines []string
		stop := p.watch(5*time.Second, func(line string) { lines = append(lines, line) })
		time.Sleep(6 * time.Second)
		p.expect(3)
		p.begin("p.first")()
		p.begin("p.second")
		time.Sleep(10 * time.Second)
		stop()
		time.Sleep(time.Hour)
		want := []string{"after 5s, still loading packages", "after 15s, 1 of 3 kernels are done; translating p.second"}
		if !slices.Equal(lines, want) {
			t.Errorf("got %q, want %q", lines, want)
		}
	})
}
