package translate

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/emit/launcher"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/load"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

// frozen opens each line of a .cl file's header that gives the version of code that its kernels hold.
const frozen = "// Holds code from "

// emit adds a unit's pair to files, or says why it cannot.
func emit(f *load.Folder, u *load.Unit, outcomes outcomes, files map[string][]byte) []diag.Diagnostic {
	fail := func(k *load.Kernel, err error) []diag.Diagnostic {
		problem := k.Problem(err.Error())
		return []diag.Diagnostic{{Pos: u.Program().SSA.Fset.Position(problem.Pos), Message: problem.Message}}
	}
	var device format.Writer
	host := launcher.New(launcher.Place{
		Package: u.Package.Types, Info: u.Package.Info, Pair: u.Pair, Build: u.Build, Names: f.Names, Portable: u.Portable, Imports: u.Imports,
		Standard: func(p *types.Package) bool { return u.Program().Module(p) == "" },
	})
	versions := map[string]bool{}
	for _, k := range u.Kernels {
		var passes []launcher.Pass
		for i, spec := range k.Specs {
			r := outcomes[spec].result
			if err := device.Add(spec.Symbol, r.Kernel, r.Sections); err != nil {
				return fail(k, err)
			}
			device.AddSources(spec.Symbol, u.Sources(k, i, r.Reached, r.Assumed))
			passes = append(passes, launcher.Pass{Pass: k.Passes[i], Spec: spec, Result: r})
			for _, callee := range r.Callees {
				// Our own version is left out: what it does to the output shows in the output.
				if module, version := u.Version(callee); version != "" && module != directive.Module {
					versions[frozen+module+" "+version+"\n"] = true
				}
			}
		}
		if err := host.Add(k.Draft, passes); err != nil {
			return fail(k, err)
		}
	}
	unmarked, err := host.Source("")
	// The header is left out, so that another version of Go which gives the same code gives the same pair.
	generation := fmt.Sprintf("%.8x", sha256.Sum256(append(unmarked, device.Content()...)))
	var source []byte
	if err == nil {
		source, err = host.Source(generation)
	}
	if err != nil {
		return fail(u.Kernels[0], fmt.Errorf("its launcher is not valid Go, which is a bug to report: %w", err))
	}
	files[u.Pair+".go"] = source
	files[u.Pair+".cl"] = []byte(device.Text(pair.Header+"\n"+strings.Join(slices.Sorted(maps.Keys(versions)), ""), generation))
	return nil
}

// addLinks adds the files that declare what the pairs get from the linker. That includes the pairs that this build
// leaves alone.
func addLinks(f *load.Folder, files map[string][]byte) {
	var pairs []launcher.Written
	add := func(name string, content []byte) {
		if content != nil && strings.HasSuffix(name, ".go") {
			pairs = append(pairs, launcher.Written{Name: name, Content: content, Condition: load.Condition(name, content)})
		}
	}
	for name, content := range files {
		add(name, content)
	}
	for name := range f.LeftOut {
		add(name+".go", pair.Normalize(f.Generated[name+".go"]))
	}
	maps.Copy(files, launcher.LinkFiles(pairs))
}
