package files

import (
	"os"
	"path/filepath"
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
