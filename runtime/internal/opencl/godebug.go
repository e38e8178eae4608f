package opencl

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/gokernel/gokernel/runtime/internal/device"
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

// checkSettings returns an error if the program has a setting of GODEBUG that k takes to be unset.
func checkSettings(k *device.Kernel) error {
	if k.Unset == nil {
		return nil
	}
	for setting := range strings.SplitSeq(os.Getenv("GODEBUG")+","+builtSettings(), ",") {
		if name, _, _ := strings.Cut(setting, "="); slices.Contains(k.Unset, name) {
			return device.Unfitf("it has the standard library's default behaviour, and the program has the GODEBUG setting %s; remove that, %s", setting, otherWays)
		}
	}
	return nil
}
