package fingerprint

import (
	"go/build"
	"path"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkReadFolder gives what a large package adds to the first launch that reaches it.
func BenchmarkReadFolder(b *testing.B) {
	for _, pkg := range []string{"image", "go/types", "net/http"} {
		b.Run(path.Base(pkg), func(b *testing.B) {
			var size int
			for b.Loop() {
				size = 0
				for _, f := range ReadFolder(filepath.Join(build.Default.GOROOT, "src", pkg), path.Base(pkg), false, time.Time{}).Files {
					size += len(f.text)
				}
			}
			if b.ReportMetric(float64(size)/1e3, "kB"); size == 0 {
				b.Fatal("no source was read")
			}
		})
	}
}
