package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/gokernel/gokernel/internal/format"
)

func version(_ context.Context, c *call) error {
	_, err := fmt.Fprintln(c.stdout, versionLine())
	return err
}

func versionLine() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Replace == nil {
		release = info.Main.Version
	}
	return fmt.Sprintf("gokernel %s, format %d, %s %s/%s", release, format.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
