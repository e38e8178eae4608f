package modules

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate"
)

var (
	update = flag.Bool("update", false, "rewrite the table of docs/modules.md")
	only   = flag.String("sites", "", "try only the sites whose folders match this `regexp`")
)

const (
	project = "github.com/gokernel/gokernel"
	self    = project + "/internal/test/modules"
	root    = "../../.."
	page    = root + "/docs/modules.md"
	header  = "<!-- The rest is written by: make test-modules MODULES=-update -->\n\n| Module | Version | Call site | Result |\n|---|---|---|---|\n"
)

var (
	comment   = regexp.MustCompile(`^// Package \w+ calls (.*)\.`)
	directive = regexp.MustCompile(`(//gokernel:foreach) ?(.*)`)
	imported  = regexp.MustCompile(`(?m)^(?:import |\t)"([\w.]+\.\w+/.*)"$`)
	link      = regexp.MustCompile(`/sites/(\w+)/`)
)

// A site is a folder of sites.
type site struct{ name, source string }

func (s site) options() string { return directive.FindStringSubmatch(s.source)[2] }

// TestSites translates the sites in a copy of this module, runs them beside Go, and holds the page to the results.
func TestSites(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(".")))
	checkout, err := filepath.Abs(root)
	must(t, err)
	goCommand(t, dir, "mod", "edit", "-replace", project+"="+checkout)

	sites := chosen(t)
	var patterns []string
	for _, s := range sites {
		if patterns = append(patterns, "./sites/"+s.name); s.options() != "" { // to show that they are needed
			write(t, filepath.Join(dir, "plain", s.name, "site.go"), directive.ReplaceAllString(s.source, "$1"))
			patterns = append(patterns, "./plain/"+s.name)
		}
	}
	translated, err := translate.Packages(t.Context(), translate.Config{Dir: dir, Progress: func(s string) { t.Log(s) }}, patterns...)
	must(t, err)
	refusals := map[string]string{}
	for _, p := range translated {
		if len(p.Diagnostics) == 0 {
			must(t, p.Write())
		} else {
			refusals[strings.TrimPrefix(p.Path, self+"/")] = cause(t, p.Diagnostics, dir)
		}
	}

	rows := map[string]string{}
	var accepted []site
	for _, s := range sites {
		result := "**Works**"
		if why := refusals["sites/"+s.name]; why != "" {
			result = "Refused: " + why
		} else if accepted = append(accepted, s); s.options() != "" {
			if result = fmt.Sprintf("Works with `%s`", s.options()); refusals["plain/"+s.name] == "" {
				t.Errorf("%s does not need %s", s.name, s.options())
			}
		}
		module := goCommand(t, dir, "list", "-f", "{{.Module.Path}} | {{.Module.Version}}", imported.FindStringSubmatch(s.source)[1])
		rows[s.name] = fmt.Sprintf("| %s | [%s](../internal/test/modules/sites/%s/site.go) | %s |\n",
			module, comment.FindStringSubmatch(s.source)[1], s.name, result)
	}
	if len(accepted) > 0 {
		runBesideGo(t, dir, accepted)
	}
	keep(t, rows)
}

func chosen(t *testing.T) (sites []site) {
	pattern, err := regexp.Compile(*only)
	must(t, err)
	folders, err := os.ReadDir("sites")
	must(t, err)
	for _, f := range folders {
		if pattern.MatchString(f.Name()) {
			sites = append(sites, site{f.Name(), read(t, filepath.Join("sites", f.Name(), "site.go"))})
		}
	}
	if len(sites) == 0 {
		t.Fatalf("no site matches %s", pattern)
	}
	return sites
}

// cause returns a kernel's first refusal, without the way out. Any other diagnostic is an error.
func cause(t *testing.T, diagnostics []translate.Diagnostic, dir string) string {
	const prefix = "kernel Site: "
	for _, d := range diagnostics {
		if t.Log(d.Format(dir)); !strings.HasPrefix(d.Message, prefix) || strings.Contains(d.Message, "a bug to report") {
			t.Errorf("this is no refusal: %s", d.Format(dir))
		}
	}
	why, _, _ := strings.Cut(strings.TrimPrefix(diagnostics[0].Message, prefix), ";")
	return why
}

func runBesideGo(t *testing.T, dir string, sites []site) {
	var imports, tests strings.Builder
	for _, s := range sites {
		fmt.Fprintf(&imports, "import %q\n", path.Join(self, "sites", s.name))
		fmt.Fprintf(&tests, "func Test_%s(t *testing.T) { beside.Go(t, %[1]s.LaunchSite, %[1]s.Site, %[1]s.Inputs) }\n", s.name)
	}
	write(t, filepath.Join(dir, "run", "run_test.go"), fmt.Sprintf("package run\nimport \"testing\"\nimport %q\n%s%s", self+"/beside", &imports, &tests))
	t.Log(goCommand(t, dir, "test", "-v", "-vet=off", "-timeout=1h", "./run"))
}

// keep compares the page's rows with these, or rewrites them under -update.
func keep(t *testing.T, rows map[string]string) {
	old := read(t, page)
	introduction, table, _ := strings.Cut(old, header)
	for row := range strings.Lines(table) {
		if name := link.FindStringSubmatch(row)[1]; *only != "" && rows[name] == "" {
			rows[name] = row
		}
	}
	text := introduction + header + strings.Join(slices.Sorted(maps.Values(rows)), "")
	if *update && !t.Failed() {
		write(t, page, text)
	} else if text != old {
		t.Errorf("docs/modules.md is out of date; run make test-modules MODULES=-update, and read the change")
	}
}

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(os.Environ(), "POCL_WORK_GROUP_SPECIALIZATION=0") // one build of each kernel is enough
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	return string(text)
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(text), 0o666))
}
