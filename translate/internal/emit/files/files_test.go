package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

func TestFailedApplyChangesNothing(t *testing.T) {
	dir := t.TempDir()
	first := filepath.Join(dir, pair.Base+".cl")
	if err := Apply([]Change{{first, []byte("old")}}); err != nil {
		t.Fatal(err)
	}
	if err := Apply([]Change{{first, []byte("new")}, {filepath.Join(dir, "absent", pair.Base+".go"), []byte("new")}}); err == nil {
		t.Fatal("writing into a missing folder gave no error")
	}
	content, _ := os.ReadFile(first)
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 || string(content) != "old" {
		t.Errorf("the folder holds %v (%v) and the file %q; want only the old file", entries, err, content)
	}
}

func TestSweepTakesOnlyTemporaryFilesAndBreaksNoApply(t *testing.T) {
	dir := t.TempDir()
	killed := Change{filepath.Join(dir, pair.Base+".cl"), []byte("new")}
	aside := map[string]string{}
	if err := killed.writeAside(aside); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, ".gokernel_gen.cl.swp"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	holds := func(want ...string) {
		t.Helper()
		entries, err := os.ReadDir(dir)
		if err != nil || !slices.EqualFunc(entries, want, func(e os.DirEntry, name string) bool { return e.Name() == name }) {
			t.Errorf("the folder holds %v (%v), want %v", entries, err, want)
		}
	}
	if err := Sweep(dir); err != nil {
		t.Fatal(err)
	}
	holds(".gokernel_gen.cl.swp")
	if err := killed.rename(aside); err != nil { // it was alive after all
		t.Fatal(err)
	}
	holds(".gokernel_gen.cl.swp", "gokernel_gen.cl")

	var generators sync.WaitGroup
	for range 8 {
		generators.Go(func() {
			for range 20 {
				if err := errors.Join(Sweep(dir), Apply([]Change{killed, {filepath.Join(dir, "gone.go"), nil}})); err != nil {
					t.Error(err)
				}
			}
		})
	}
	generators.Wait()
	holds(".gokernel_gen.cl.swp", "gokernel_gen.cl")
}
