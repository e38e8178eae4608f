package conformance

import (
	"flag"
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var compareLibrary = flag.Bool("library", false, "also run every standard function that translates beside Go, which takes minutes")

var standard = strings.Fields(`bytes cmp crypto/sha256 encoding/binary encoding/hex hash/adler32 hash/fnv image image/color
	iter math math/bits math/cmplx math/rand/v2 slices sort strings time unicode unicode/utf16 unicode/utf8`)

// A call is an exported function or method.
type call struct {
	pkg      *types.Package
	name     string // "Index" or "Builder.Len"
	f        *types.Func
	receiver types.Type
	variable string // that holds the receiver, if its type has no exported name
}

func exported(pkg *types.Package) (calls []call) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() || pkg.Path() == "time" && name != "Duration" || pkg.Path() == "sort" && !strings.HasPrefix(name, "Search") {
			continue
		}
		if f, ok := object.(*types.Func); ok {
			calls = append(calls, call{pkg: pkg, name: name, f: f})
			continue
		}
		named, ok := object.Type().(*types.Named)
		if !ok || named.Obj() != object && named.Obj().Exported() {
			continue
		}
		for m := range named.Methods() {
			c := call{pkg: pkg, name: name + "." + m.Name(), f: m, receiver: m.Signature().Recv().Type()}
			if named.Obj() != object {
				c.variable = pkg.Name() + "." + name
			}
			if m.Exported() {
				calls = append(calls, c)
			}
		}
	}
	slices.SortFunc(calls, func(a, b call) int { return strings.Compare(a.name, b.name) })
	return calls
}

// TestLibrary translates a call of every exported function of the packages that the manual lists.
func TestLibrary(t *testing.T) {
	t.Parallel()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedName}, standard...)
	must(t, err)
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	var calls []call
	for _, p := range loaded {
		calls = append(calls, exported(p.Types)...)
	}
	if len(calls) < 700 {
		t.Fatalf("found only %d functions", len(calls))
	}

	m := module(t, "library")
	source, header := kernelsFor(calls, nil)
	must(t, m.Write("kernels.go", source))
	p, err := m.Translate(t.Context())
	must(t, err)
	refused := map[int]string{}
	for _, d := range p.Diagnostics {
		i := (d.Pos.Line - 1 - header) / linesPerKernel
		if !strings.HasSuffix(d.Pos.Filename, "kernels.go") || d.Pos.Line <= header {
			t.Fatal(d.Format(string(m)))
		}
		if refused[i] == "" {
			t.Logf("%s.%s: %s", calls[i].pkg.Name(), calls[i].name, d.Message)
			if refused[i] = reason(d.Message); refused[i] == "" {
				t.Errorf("%s is refused for no known reason: %s", calls[i].name, d.Format(string(m)))
			}
		}
	}
	if len(p.Kernels)+len(refused) != len(calls) {
		t.Errorf("%d translated and %d refused, of %d", len(p.Kernels), len(refused), len(calls))
	}
	const path, mark = "docs/library.md", "<!-- The rest is written by: go test ./internal/test/conformance -run TestLibrary -update -->\n"
	introduction, _, _ := strings.Cut(read(t, root, path), mark)
	keep(t, path, introduction+mark+listing(calls, refused))

	if *compareLibrary {
		source, _ = kernelsFor(calls, refused)
		must(t, m.Write("kernels.go", source))
		must(t, m.Generate(t.Context()))
		binary := program(t, "library.test")
		_, err = m.Go(t.Context(), "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary)
		must(t, err)
		if *binaries == "" {
			run(t, "opencl", binary)
		}
	}
}

// reason sorts a refusal under a heading of the manual.
func reason(message string) string {
	for _, r := range [][2]string{
		{`reflect`, "Uses reflection"},
		{`bound`, "Allocates without a bound"},
		{`no Go body|goroutine|unsafe|formats text`, "Needs the runtime or package fmt"},
	} {
		if regexp.MustCompile(r[0]).MatchString(message) {
			return r[1]
		}
	}
	return ""
}

func listing(calls []call, refused map[int]string) string {
	var text strings.Builder
	for _, path := range standard {
		names := map[string][]string{}
		for i, c := range calls {
			if c.pkg.Path() == path {
				names[refused[i]] = append(names[refused[i]], c.name)
			}
		}
		fmt.Fprintf(&text, "\n## %s\n\n| | |\n|---|---|\n", path)
		for _, why := range slices.Sorted(maps.Keys(names)) {
			heading := "Refused. " + why
			if why == "" {
				heading = "**Works**"
			}
			fmt.Fprintf(&text, "| %s | %s |\n", heading, strings.Join(names[why], ", "))
		}
	}
	return text.String()
}
