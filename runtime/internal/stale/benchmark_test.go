package stale

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/gokernel/gokernel/internal/format"
)

// BenchmarkFirstLaunch gives what a process's first launch pays to read its kernel, without the check and with it.
func BenchmarkFirstLaunch(b *testing.B) {
	for _, dir := range []string{"cmd/gokernel/testdata/format2", "examples/pathtracer/scene", "parallel"} {
		path, err := filepath.Abs("../../../" + dir + "/gokernel_gen")
		must(b, err)
		content, err := os.ReadFile(path + ".cl")
		must(b, err)
		text := string(content)
		key := regexp.MustCompile(`gokernel:kernel (\w+)`).FindStringSubmatch(text)[1]
		for _, mode := range []string{"unchecked", "checked"} {
			b.Run(filepath.Base(dir)+"/"+mode, func(b *testing.B) {
				for b.Loop() {
					f, err := format.Parse(text)
					must(b, err)
					_, err = f.Kernel(key)
					if must(b, err); mode == "unchecked" {
						continue
					}
					sources, err := f.Sources(key)
					must(b, err)
					c := &Checker{Built: time.Now()}
					must(b, c.Check(Pair{Path: filepath.ToSlash(path + ".go")}, sources))
					if len(c.folders) == 0 {
						b.Fatal("no source was read")
					}
				}
			})
		}
	}
}
