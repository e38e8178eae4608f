package conformance

import (
	"flag"
	"fmt"
	"go/types"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/gokernel/gokernel/internal/test/scratch"
	"github.com/gokernel/gokernel/translate"
)

var (
	walk           = flag.String("walk", "", "translate every function of the standard packages that match this `regexp`, and not a sample")
	compareLibrary = flag.Bool("library", false, "also run the standard functions that translate beside Go")
)

var standard = strings.Fields(`bytes cmp container/heap container/list container/ring
	crypto/aes crypto/cipher crypto/des crypto/ed25519 crypto/hkdf crypto/hmac crypto/md5 crypto/pbkdf2 crypto/rc4
	crypto/sha1 crypto/sha256 crypto/sha3 crypto/sha512 crypto/subtle encoding/base64 encoding/binary encoding/hex fmt
	hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash image image/color iter math math/big math/bits math/cmplx
	math/rand/v2 net/netip regexp slices sort strconv strings time unicode unicode/utf16 unicode/utf8`)

// inPart has the functions that are tried of packages whose others take too long to translate.
var inPart = map[string]*regexp.Regexp{
	"crypto/ed25519": regexp.MustCompile(`\.|^(NewKeyFromSeed|Sign|Verify|VerifyWithOptions)$`),
	"math/big":       regexp.MustCompile(`^(NewInt|Int\.(Abs|Add|And|BitLen|Bytes|Cmp|Int64|Lsh|Mod|Mul|Neg|Or|Rsh|Set|SetBytes|SetInt64|Sign|String|Sub|Xor))$`),
	"regexp":         regexp.MustCompile(`^(QuoteMeta|Regexp\.(MatchString|FindStringSubmatch|ReplaceAllString|NumSubexp|String|SubexpIndex))$`),
}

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
		if !object.Exported() {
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
	if tried := inPart[pkg.Path()]; tried != nil {
		calls = slices.DeleteFunc(calls, func(c call) bool { return !tried.MatchString(c.name) })
	}
	slices.SortFunc(calls, func(a, b call) int { return strings.Compare(a.name, b.name) })
	return calls
}

// TestLibrary holds docs/library.md to the translator. It translates a sample of the functions, or with -walk all.
func TestLibrary(t *testing.T) {
	t.Parallel()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedName}, standard...)
	must(t, err)
	all := map[string][]call{}
	for _, p := range loaded {
		if all[p.PkgPath] = exported(p.Types); all[p.PkgPath] == nil {
			t.Fatalf("found no function in %s", p.PkgPath)
		}
	}
	introduction, listed := parseListing(read(t, root, listingPath))
	m, chosen := module(t, "library"), maps.Clone(all)
	if *walk == "" {
		chosen = sample(all)
	} else {
		pattern, err := regexp.Compile(*walk)
		must(t, err)
		if maps.DeleteFunc(chosen, func(path string, _ []call) bool { return !pattern.MatchString(path) }); len(chosen) == 0 {
			t.Fatalf("no listed package matches %s", pattern)
		}
	}
	found, _ := translateCalls(t, m, chosen)

	if *walk != "" && *update {
		maps.Copy(listed, found)
		keep(t, listingPath, introduction+listed.String())
	} else {
		listed.check(t, all, found)
	}
	if *compareLibrary {
		for path, calls := range chosen {
			chosen[path] = slices.DeleteFunc(slices.Clone(calls), func(c call) bool { return found[path][c.name] != works })
		}
		maps.DeleteFunc(chosen, func(_ string, calls []call) bool { return len(calls) == 0 })
		runBesideGo(t, chosen)
	}
}

// sample picks the same few calls each time. One that stores through the host's pointers and interfaces is always among them.
func sample(all map[string][]call) map[string][]call {
	const size, seed = 12, 1
	var calls []call
	for _, path := range standard {
		calls = append(calls, all[path]...)
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	chosen := map[string][]call{}
	for i, c := range calls {
		if i < size || c.name == "Paletted.Set" {
			chosen[c.pkg.Path()] = append(chosen[c.pkg.Path()], c)
		}
	}
	return chosen
}

// translateCalls gives each standard package a package of kernels, since imports decide what a launch may bring.
func translateCalls(t *testing.T, m scratch.Module, calls map[string][]call) (listing, []*translate.Package) {
	var patterns []string
	for path := range calls {
		must(t, os.MkdirAll(filepath.Join(string(m), "calls", path), 0o777))
		must(t, m.Write(filepath.Join("calls", path, "kernels.go"), kernelsFor(calls[path])))
		patterns = append(patterns, "./calls/"+path)
	}
	translated, err := translate.Packages(t.Context(), translate.Config{Dir: string(m), Progress: func(s string) { t.Log(s) }}, patterns...)
	must(t, err)
	found := listing{}
	for _, p := range translated {
		path := strings.TrimPrefix(p.Path, "library/calls/")
		found[path] = map[string]string{}
		for _, c := range calls[path] {
			prefix := fmt.Sprintf("kernel %s: ", c.kernelName())
			if i := slices.IndexFunc(p.Diagnostics, func(d translate.Diagnostic) bool { return strings.HasPrefix(d.Message, prefix) }); i >= 0 {
				t.Log(p.Diagnostics[i].Format(string(m)))
				found[path][c.name] = refusal(strings.TrimPrefix(p.Diagnostics[i].Message, prefix))
			} else if slices.ContainsFunc(p.Kernels, func(k translate.Kernel) bool { return k.Name == c.kernelName() }) {
				found[path][c.name] = works
			}
		}
		for _, d := range p.Diagnostics {
			if !strings.HasPrefix(d.Message, "kernel Call_") || strings.Contains(d.Message, "a bug to report") {
				t.Error(d.Format(string(m)))
			}
		}
		if len(found[path]) != len(calls[path]) {
			t.Errorf("%s: %d of %d calls are translated or refused", path, len(found[path]), len(calls[path]))
		}
	}
	return found, translated
}

func runBesideGo(t *testing.T, calls map[string][]call) {
	m := module(t, "library")
	_, translated := translateCalls(t, m, calls)
	for _, p := range translated {
		path := strings.TrimPrefix(p.Path, "library/calls/")
		t.Run(path, func(t *testing.T) {
			must(t, p.Write())
			must(t, m.Write(filepath.Join("calls", path, "kernels_test.go"), testFor(calls[path])))
			binary := program(t, "library-"+strings.ReplaceAll(path, "/", "-")+".test")
			_, err := m.Go(t.Context(), "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary, "./calls/"+path)
			must(t, err)
			if *binaries == "" {
				run(t, "opencl", binary)
			}
		})
	}
}
