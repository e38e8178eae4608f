package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
)

// A Config says where and how to run the go command.
type Config struct {
	Dir  string   // "" is the current folder
	Tags []string // nil takes those of GOFLAGS
}

// A query is one run of go list.
type query struct {
	target   target
	patterns []string
	mode     packages.LoadMode
	tests    bool
}

// list runs queries side by side. It asks for metadata alone, so nothing is compiled and no C compiler is needed.
func (c Config) list(ctx context.Context, queries ...query) ([]*packages.Package, error) {
	results := make([][]*packages.Package, len(queries))
	var group errgroup.Group
	for i, q := range queries {
		if len(q.patterns) == 0 {
			continue
		}
		group.Go(func() (err error) {
			results[i], err = packages.Load(&packages.Config{
				Context: ctx, Dir: c.Dir, Env: q.target.env(), Tests: q.tests,
				Mode:       q.mode | packages.NeedName | packages.NeedFiles | packages.NeedModule,
				BuildFlags: []string{"-tags=" + strings.Join(q.target.tags(c.Tags), ",")},
			}, q.patterns...)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		_, said, found := strings.Cut(err.Error(), "stderr: ")
		if found {
			return nil, errors.New(strings.TrimSpace(said))
		}
		return nil, err
	}
	return slices.Concat(results...), nil
}

// toolchain returns the go command's version, and the tags of GOFLAGS, which our own -tags flag would override.
func (c Config) toolchain(ctx context.Context) (version string, tags []string, err error) {
	cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION", "GOFLAGS")
	cmd.Dir = c.Dir
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", nil, fmt.Errorf("running the go command: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	version, flags, _ := strings.Cut(string(out), "\n")
	for flag := range strings.FieldsSeq(flags) {
		if list, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = strings.Split(list, ",")
		}
	}
	return strings.TrimSpace(version), tags, nil
}

// match returns the packages that patterns name, each folder once, in order of import path.
func (c Config) match(ctx context.Context, patterns []string) ([]*packages.Package, error) {
	queries := []query{{target: usual, patterns: patterns}}
	if slices.ContainsFunc(patterns, func(p string) bool { return strings.Contains(p, "...") }) {
		// A wildcard passes over a package that has no file for the target.
		queries = append(queries,
			query{target: target{"darwin", "arm64", true, true}, patterns: patterns},
			query{target: target{"windows", "amd64", false, false}, patterns: patterns})
	}
	matched, err := c.list(ctx, queries...)
	if err != nil {
		return nil, err
	}
	if len(matched) == 0 {
		return nil, fmt.Errorf("%s matches no package; run gokernel inside a Go module", strings.Join(patterns, " "))
	}
	slices.SortStableFunc(matched, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(matched, func(a, b *packages.Package) bool { return a.ID == b.ID }), nil
}
