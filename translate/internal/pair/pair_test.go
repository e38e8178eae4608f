package pair

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestAwkwardNamesGetPortablePairs(t *testing.T) {
	portable := regexp.MustCompile(`^gokernel_gen_[\pL0-9.-]+_linux_test$`)
	seen := map[string]string{}
	for _, stem := range []string{"a-b", "a b", "a*b", `a"b`, "a[b", "größe", "a.b"} {
		name := For(stem+"_linux_test.go", false)
		if !portable.MatchString(name) || seen[name] != "" {
			t.Errorf("%q gets %q, which is not portable or is also that of %q", stem, name, seen[name])
		}
		seen[name] = stem
	}
}

func TestFailedApplyChangesNothing(t *testing.T) {
	dir := t.TempDir()
	first := filepath.Join(dir, Base+".cl")
	if err := Apply([]Change{{first, []byte("old")}}); err != nil {
		t.Fatal(err)
	}
	if err := Apply([]Change{{first, []byte("new")}, {filepath.Join(dir, "absent", Base+".go"), []byte("new")}}); err == nil {
		t.Fatal("writing into a missing folder gave no error")
	}
	content, _ := os.ReadFile(first)
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 || string(content) != "old" {
		t.Errorf("the folder holds %v (%v) and the file %q; want only the old file", entries, err, content)
	}
}

func TestEmptyFileIsOursOnlyUnderOurName(t *testing.T) {
	for name, want := range map[string]bool{"gokernel_gen.cl": true, "gokernel_gen-linux.go": true, "gokernel_general.cl": false} {
		if Generated(name, nil) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
