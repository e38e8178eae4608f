package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/gokernel/gokernel/internal/format"
)

func version(_ context.Context, c *call) error {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Replace == nil {
		release = info.Main.Version
	}
	_, err := fmt.Fprintf(c.stdout, "gokernel %s, format %d, %s %s/%s\n",
		release, format.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
