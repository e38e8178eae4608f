package device

import (
	"path"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/runtime/internal/args"
)

// A Kernel is a generated kernel, in the forms that both kinds of device need.
type Kernel struct {
	*format.Kernel
	File   *format.File
	Dir    string // of its package, as Go's own stack traces give it
	Layout *args.Layout
	Calls  item.Sites // for the Go device

	// Run calls the user's function for each item of a span.
	Run func(args unsafe.Pointer, s *item.Span)
}

// Path returns the file of a site.
func (k *Kernel) Path(site *format.Site) string {
	if path.IsAbs(site.File) {
		return site.File
	}
	return path.Join(k.Dir, site.File)
}

// General returns the variant that serves any launch.
func (k *Kernel) General() *format.Variant { return &k.Variants[len(k.Variants)-1] }

// A Launch is one call of a launcher.
type Launch struct {
	Kernel *Kernel
	Grid   Box // valid, and not empty; it has a group if the kernel is Grouped
	Args   args.Set
}
