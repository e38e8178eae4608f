package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/test/tool"
)

// checkVariants has clang read every variant of the generated packs in dir. A driver builds only those that run.
func checkVariants(ctx context.Context, dir string, packs int) error {
	if tool.Lacks("clang") {
		return nil
	}
	text, err := os.ReadFile(filepath.Join(dir, "gokernel_gen.cl"))
	if err != nil {
		return err
	}
	file, err := format.Parse(string(text))
	if err != nil {
		return err
	}
	var paths []string
	for i := range packs {
		k, err := file.Kernel(fmt.Sprint("k_pack", i))
		if err != nil {
			return err
		}
		for _, v := range k.Variants {
			source, err := file.Source(v.Entry)
			path := filepath.Join(dir, v.Entry+".cl")
			if err := errors.Join(err, os.WriteFile(path, []byte(source), 0o666)); err != nil {
				return err
			}
			paths = append(paths, path)
		}
	}
	return checkC(ctx, paths...)
}

// checkC fails unless the files are valid OpenCL C 1.2.
func checkC(ctx context.Context, paths ...string) error {
	// Unlike the driver, the front end takes all the files in one process. It only warns of some breaches of C99.
	flags := []string{
		"-cc1", "-triple", "spir64", "-x", "cl", "-cl-std=CL1.2", "-finclude-default-header", "-fdeclare-opencl-builtins", "-fsyntax-only",
		"-Wno-everything", "-Werror=incompatible-pointer-types", "-Werror=compare-distinct-pointer-types", "-Werror=pointer-sign",
		"-Werror=int-conversion", "-Werror=implicit-function-declaration", "-Werror=return-type", "-fno-caret-diagnostics",
	}
	// The second reading is NVIDIA's, since some macros expand only there.
	for _, driver := range [][]string{nil, {"-D__NV_CL_C_VERSION=120", "-Dasm=__asm__", "-triple", "nvptx64", "-cl-ext=+all"}} {
		if out, err := exec.CommandContext(ctx, tool.Clang(), slices.Concat(flags, driver, paths)...).CombinedOutput(); err != nil {
			return fmt.Errorf("checking the variants with clang, which scripts/need clang installs: %w\n%.4000s", err, out)
		}
	}
	return nil
}
