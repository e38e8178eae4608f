// Package scratch makes throw-away modules that use this checkout as an importer would.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gokernel/gokernel/translate"
)

// Project is this module's path. A scratch module below it may import its internal packages.
const Project = "github.com/gokernel/gokernel"

// A Module is the folder of a scratch module.
type Module string

// New makes dir a module of that path. It works from any folder of the checkout.
func New(ctx context.Context, dir, path string) (Module, error) {
	root, err := Module(".").Go(ctx, "list", "-m", "-f", "{{.Dir}}", Project)
	if err != nil {
		return "", err
	}
	root = strings.TrimSpace(root)
	mod, modErr := os.ReadFile(filepath.Join(root, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(root, "go.sum"))
	if err := errors.Join(modErr, sumErr, os.MkdirAll(dir, 0o777)); err != nil {
		return "", err
	}
	text := regexp.MustCompile(`(?m)^module .*`).ReplaceAllLiteralString(string(mod), "module "+path) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", Project, root)
	m := Module(dir)
	return m, errors.Join(m.Write("go.mod", text), m.Write("go.sum", string(sum)))
}

// Write puts a file in the module.
func (m Module) Write(name, text string) error {
	return os.WriteFile(filepath.Join(string(m), name), []byte(text), 0o666)
}

// Translate translates the module's top package, and writes nothing.
func (m Module) Translate(ctx context.Context) (*translate.Package, error) {
	packages, err := translate.Packages(ctx, translate.Config{Dir: string(m)})
	if err != nil {
		return nil, err
	}
	return packages[0], nil
}

// Generate writes the top package's generated files. A refusal is an error.
func (m Module) Generate(ctx context.Context) error {
	p, err := m.Translate(ctx)
	if err != nil {
		return err
	}
	for _, d := range p.Diagnostics {
		err = errors.Join(err, errors.New(d.Format(string(m))))
	}
	if err != nil {
		return err
	}
	return p.Write()
}

// Go runs the go command in the module, with cgo off, and returns its output.
func (m Module) Go(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = string(m), append(os.Environ(), "CGO_ENABLED=0")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), nil
}
