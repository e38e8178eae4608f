package engine

import (
	"crypto"
	"fmt"
	"path"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/stale"
)

// A File is a generated .cl file, which is parsed at its first use.
type File struct {
	goFile string // the other half of its pair
	parse  func() (*format.File, error)
}

// NewFile returns the file with that text, which goFile embeds.
func NewFile(source, goFile string) *File {
	return &File{goFile, sync.OnceValues(func() (*format.File, error) { return format.Parse(source) })}
}

// A Kernel is a generated kernel, which is decoded at its first launch.
type Kernel struct {
	File         *File
	Key          string // as the .go file has it, with the generation
	Args         reflect.Type
	Run          func(args unsafe.Pointer, s *item.Span)
	Recycle      func(args unsafe.Pointer) // takes back a launch's argument struct
	Assumptions  []*Assumption
	Expectations []*Expectation
	Types        map[int]reflect.Type // that the launcher names, by their number in the description's Tags

	once      sync.Once
	loaded    *device.Kernel
	err       error
	variables bool // a launch reads package-level variables
}

func (k *Kernel) load() (*device.Kernel, error) {
	k.once.Do(func() {
		if k.loaded, k.err = k.decode(); k.err != nil {
			key, _, _ := strings.Cut(k.Key, format.Generation(""))
			k.err = fmt.Errorf("kernel %s in %s: %w", key, path.Dir(k.File.goFile), k.err)
		}
	})
	return k.loaded, k.err
}

func (k *Kernel) decode() (*device.Kernel, error) {
	file, err := k.File.parse()
	if err != nil {
		return nil, err
	}
	key, err := file.Key(k.Key)
	if err != nil {
		return nil, err
	}
	description, err := file.Kernel(key)
	if err != nil {
		return nil, err
	}
	sources, err := file.Sources(key)
	if err != nil {
		return nil, err
	}
	if err := stale.Program().Check(stale.Pair{Path: k.File.goFile, Generation: k.Key[len(key):]}, sources); err != nil {
		return nil, err
	}
	if err := stale.Program().CheckVersions(description.Linked); err != nil {
		return nil, err
	}
	for _, n := range description.Hashes {
		if h := crypto.Hash(n); !h.Available() {
			return nil, fmt.Errorf("it has %v built in, and the program has not registered that; import its package, or run go generate", h)
		}
	}
	layout, err := args.NewLayout(description, k.Args, k.Types)
	if err != nil {
		return nil, err
	}
	k.variables = k.Expectations != nil
	for _, n := range layout.Nodes {
		k.variables = k.variables || n.Variable
	}
	return &device.Kernel{
		Kernel: description, File: file, Dir: path.Dir(k.File.goFile), Layout: layout, Run: k.Run,
		Calls: item.Sites{Deferred: description.Deferred},
	}, nil
}

// assumed returns the address of the variable in one of the kernel's assumptions, or nil if there is none such.
func (k *Kernel) assumed(i int) unsafe.Pointer {
	if i >= len(k.Assumptions) {
		return nil
	}
	return k.Assumptions[i].parts[0].live.Ptr
}
