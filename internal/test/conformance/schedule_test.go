package conformance

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/test/scratch"
	"github.com/gokernel/gokernel/translate"
)

// A pass that stops firing changes no result, so these tests pin what the passes achieve.
func TestSchedules(t *testing.T) {
	t.Parallel()
	m := module(t, "schedules")
	p, err := m.Translate(t.Context())
	must(t, err)
	for _, d := range p.Diagnostics {
		t.Error(d.Format(string(m)))
	}
	must(t, p.Write())
	file, err := format.Parse(read(t, string(m), "gokernel_gen.cl"))
	must(t, err)
	kernels := map[string]*format.Kernel{}
	for _, k := range p.Kernels {
		kernels[k.Name], err = file.Kernel("k_" + k.Name)
		must(t, err)
	}
	t.Run("checks", func(t *testing.T) { compareChecks(t, m, p.Kernels, kernels) })
	t.Run("shapes", func(t *testing.T) { compareShapes(t, read(t, string(m), "shapes.go"), kernels) })
	t.Run("launches", func(t *testing.T) {
		binary := program(t, "schedules.test")
		_, err := m.Go(t.Context(), "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary)
		if must(t, err); *binaries == "" {
			run(t, "opencl", binary)
		}
	})
}

var checkMark = regexp.MustCompile(`// (guarded|kept: .*)$`)

// compareChecks fails for a line that has a check and no mark, and for one that has a mark and no check.
func compareChecks(t *testing.T, m scratch.Module, described []translate.Kernel, kernels map[string]*format.Kernel) {
	place := func(file string, line int) string { return fmt.Sprintf("%s:%d", filepath.Base(file), line) }
	got, kept := map[string]string{}, map[string][]string{}
	for _, k := range described {
		for _, site := range kernels[k.Name].Sites {
			got[place(site.File, site.Line)] = "guarded"
		}
		for _, c := range k.Checks {
			at := place(c.Pos.Filename, c.Pos.Line)
			kept[at] = append(kept[at], c.What)
		}
	}
	for at, kinds := range kept {
		slices.Sort(kinds)
		got[at] = "kept: " + strings.Join(slices.Compact(kinds), ", ")
	}
	for _, file := range []string{"checks.go", "shapes.go"} {
		for i, line := range strings.Split(read(t, string(m), file), "\n") {
			at, want := place(file, i+1), ""
			if mark := checkMark.FindStringSubmatch(strings.TrimSpace(line)); mark != nil {
				want = mark[1]
			}
			if got[at] != want {
				t.Errorf("%s: its checks are %q, and its mark is %q\n%s", at, got[at], want, line)
			}
			delete(got, at)
		}
	}
	for at := range got {
		t.Errorf("%s: a check stands on no line of the kernels", at)
	}
}

var shapeMark = regexp.MustCompile(`(?:// Variants: (.*)\.\s+//\s+)?//gokernel:kernel\s+func (\w+)`)

func compareShapes(t *testing.T, source string, kernels map[string]*format.Kernel) {
	marks := shapeMark.FindAllStringSubmatch(source, -1)
	if len(marks) == 0 {
		t.Fatal("no kernel was found")
	}
	for _, mark := range marks {
		k := kernels[mark[2]]
		var list []string
		for _, v := range k.Variants[:len(k.Variants)-1] {
			if v.Team > 0 { // the corpus pins those
				continue
			}
			text := v.Name
			if v.Per != [3]int{1, 1, 1} {
				text += fmt.Sprintf(" %dx%d", v.Per[0], v.Per[1])
			}
			if text += fmt.Sprintf(" in %dx%dx%d", v.Group[0], v.Group[1], v.Group[2]); v.Only != "" {
				text += " on a " + v.Only
			}
			list = append(list, text)
		}
		if got := strings.Join(list, ", "); got != mark[1] {
			t.Errorf("%s has the variants %q, and its comment says %q", k.Name, got, mark[1])
		}
	}
}
