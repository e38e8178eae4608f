package engine

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A File is a generated .cl file, which is parsed at its first use.
type File struct {
	dir   string
	parse func() (*format.File, error)
}

// NewFile returns the file with that text, of the package in dir.
func NewFile(source, dir string) *File {
	return &File{dir, sync.OnceValues(func() (*format.File, error) { return format.Parse(source) })}
}

// A Kernel is a generated kernel, which is decoded at its first launch.
type Kernel struct {
	File        *File
	Key         string
	Args        reflect.Type
	Run         func(args unsafe.Pointer, s *item.Span)
	Recycle     func(args unsafe.Pointer) // takes back a launch's argument struct
	Assumptions []*Assumption

	once      sync.Once
	loaded    *device.Kernel
	err       error
	variables bool // it reads package-level variables
}

func (k *Kernel) load() (*device.Kernel, error) {
	k.once.Do(func() {
		if k.loaded, k.err = k.decode(); k.err != nil {
			k.err = fmt.Errorf("kernel %s in %s: %w", k.Key, k.File.dir, k.err)
		}
	})
	return k.loaded, k.err
}

func (k *Kernel) decode() (*device.Kernel, error) {
	file, err := k.File.parse()
	if err != nil {
		return nil, err
	}
	description, err := file.Kernel(k.Key)
	if err != nil {
		return nil, err
	}
	if err := validate(description); err != nil {
		return nil, fmt.Errorf("the generated .cl file is damaged: %w; run go generate", err)
	}
	layout, err := args.NewLayout(description.Nodes, k.Args)
	if err != nil {
		return nil, err
	}
	for _, n := range layout.Nodes {
		k.variables = k.variables || n.Variable
	}
	return &device.Kernel{Kernel: description, File: file, Dir: k.File.dir, Layout: layout, Run: k.Run}, nil
}

// validate checks the numbers that a launch uses as indices, so that a damaged file is an error and not a panic.
func validate(k *format.Kernel) error {
	valid := true
	below := func(i, n int) { valid = valid && i >= 0 && i < n }
	for _, in := range k.Inputs {
		below(in.Node, len(k.Nodes))
		below(in.Dim, 3)
		below(in.Size, 9)
		valid = valid && in.Offset >= 0
	}
	for _, v := range k.Variants {
		limits := map[format.ParamKind]int{
			format.Value: len(k.Inputs), format.Computed: len(v.Guard), format.LocalMemory: len(v.Guard), format.Origin: 3,
			format.Buffer: len(k.Nodes), format.Offset: len(k.Nodes), format.HeadersOffset: len(k.Nodes),
		}
		for _, p := range v.Params {
			if limit, indexed := limits[p.Kind]; indexed {
				below(p.Index, limit)
			}
			below(p.Size, 9)
		}
		for _, node := range v.Steady {
			below(node, len(k.Nodes))
		}
		for _, f := range v.Fills {
			below(f.Node, len(k.Nodes))
			below(f.Count, len(v.Guard))
		}
	}
	if !valid {
		return fmt.Errorf("a number in the description of %s is out of range", k.Name)
	}
	return nil
}
