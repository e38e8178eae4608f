package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// InterpretTag is the build tag under which a program of the module checks its launches in the IR's interpreter.
const InterpretTag = "interpret"

// LinkInterpreter makes the package of that name in the module's top folder import package crosscheck under
// [InterpretTag]. An external test package spares the others from being compiled again.
//
// Only a package below translate may import that, so the module gets a dependency with such a path. The tag hides
// the import from the translator, which the program itself will run on this source.
func (m Module) LinkInterpreter(ctx context.Context, name string) error {
	const link = Project + "/translate/link"
	if err := os.Mkdir(filepath.Join(string(m), "link"), 0o777); err != nil {
		return err
	}
	file := "interpret.go"
	if strings.HasSuffix(name, "_test") {
		file = "interpret_test.go"
	}
	_, err := m.Go(ctx, "mod", "edit", "-require", link+"@v0.0.0", "-replace", link+"=./link")
	return errors.Join(err,
		m.Write("link/go.mod", "module "+link+"\n"),
		m.Write("link/link.go", fmt.Sprintf("package link\n\nimport _ %q\n", Project+"/translate/internal/crosscheck")),
		m.Write(file, fmt.Sprintf("//go:build %s\n\npackage %s\n\nimport _ %q\n", InterpretTag, name, link)))
}

// A Report is what the interpreter did in one run of a program.
type Report struct {
	Output string // the program's own
	Counts map[string]int
	Wrong  []string // each launch that differed from Go, in order
}

// Interpret runs a program that was built with [InterpretTag] on the Go device. It is an error if the program fails,
// or if any launch was wrong, which the program may have taken for an error that it expected.
func (m Module) Interpret(ctx context.Context, program string, args ...string) (Report, error) {
	r := Report{Counts: map[string]int{}}
	log, err := os.CreateTemp(string(m), "counts-")
	if err != nil {
		return r, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "GOKERNEL_DEVICE=go", "GOKERNEL_CROSSCHECK="+log.Name(), "CGO_ENABLED=0")
	out, runErr := cmd.CombinedOutput()
	lines, err := os.ReadFile(log.Name())
	r.Output = string(out)
	for line := range strings.Lines(string(lines)) {
		number, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if what, ok := strings.CutPrefix(name, "wrong: "); ok {
			r.Wrong = append(r.Wrong, what)
			continue
		}
		n, parseErr := strconv.Atoi(number)
		r.Counts[name], err = r.Counts[name]+n, errors.Join(err, parseErr)
	}
	if runErr != nil {
		runErr = fmt.Errorf("%w\n%.20000s", runErr, out)
	}
	if len(r.Wrong) > 0 {
		runErr = errors.Join(fmt.Errorf("%d launches are wrong; the first: %s", len(r.Wrong), r.Wrong[0]), runErr)
	}
	return r, errors.Join(runErr, err, log.Close())
}
