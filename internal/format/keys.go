package format

import (
	"maps"
	"slices"
)

// Keys returns the keys of the file's kernels, sorted.
func (f *File) Keys() []string { return slices.Sorted(maps.Keys(f.kernels)) }
