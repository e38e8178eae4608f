package device

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// builtSettings are those of go.mod and of //go:debug lines.
var builtSettings = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		if i := slices.IndexFunc(build.Settings, func(s debug.BuildSetting) bool { return s.Key == "DefaultGODEBUG" }); i >= 0 {
			return build.Settings[i].Value
		}
	}
	return ""
})

// Contradicted returns a setting of GODEBUG that the program has and that k's translation takes to be unset, or "".
func (k *Kernel) Contradicted() string {
	if k.Unset == nil {
		return ""
	}
	for setting := range strings.SplitSeq(os.Getenv("GODEBUG")+","+builtSettings(), ",") {
		if name, _, _ := strings.Cut(setting, "="); slices.Contains(k.Unset, name) {
			return setting
		}
	}
	return ""
}
