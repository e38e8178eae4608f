package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/test/tool"
)

func TestClangRejectsBadC(t *testing.T) {
	tool.Need(t, "clang")
	dir := t.TempDir()
	write := func(name, body string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("kernel void k(global const int *in, global int *out) { "+body+" }"), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	good := write("good.cl", "out[get_global_id(0)] = abs(in[0]);")
	if err := checkC(t.Context(), good, good); err != nil {
		t.Fatal(err)
	}
	for _, body := range []string{"in[0] = 1;", "out = in;", "global long *p = out;", "local int *p = out;", "unknown();"} {
		if err := checkC(t.Context(), good, write("bad.cl", body), good); err == nil || !strings.Contains(err.Error(), "bad.cl:1:") {
			t.Errorf("for %s got %v", body, err)
		}
	}
}
