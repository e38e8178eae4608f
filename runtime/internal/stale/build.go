package stale

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

// The process's start, before the program can change its folder.
var (
	started      = time.Now()
	startedIn, _ = os.Getwd() // without it, the other places must do
)

// Program returns the checker for the running program.
var Program = sync.OnceValue(func() *Checker {
	c := new(Checker)
	if build, ok := debug.ReadBuildInfo(); ok {
		c.Main, c.Dependencies = build.Main.Path, build.Deps
	}
	executable, err := os.Executable()
	if err != nil {
		return c
	}
	if info, err := os.Stat(executable); err == nil {
		c.Built, c.Places = buildTime(executable, info.ModTime(), started), []string{startedIn, filepath.Dir(executable)}
	}
	return c
})

// buildTime returns a time at which the sources were as the executable has them.
func buildTime(executable string, modified, started time.Time) time.Time {
	// The go command keeps what it runs in its cache, in a folder HASH-d, and takes that again whenever the sources
	// have the same text, however new they are. And a file that is newer than the process is not the one that runs.
	const hashDigits = 64
	hash, cached := strings.CutSuffix(filepath.Base(filepath.Dir(executable)), "-d")
	if cached && len(hash) == hashDigits || modified.After(started) {
		return started
	}
	return modified
}
