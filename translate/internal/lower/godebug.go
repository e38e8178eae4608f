package lower

import (
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// Some of the standard library, such as net/url, asks for settings of GODEBUG. A kernel finds each unset, and a launch
// checks that the host does too.

// Settings returns the names of the settings that the kernel may ask for.
func (l *Lowering) Settings() (names []string) {
	if !l.readsSettings {
		return nil
	}
	for o := range l.constants.places {
		if o.Kind == eval.Memory && o.Type.String() == "internal/godebug.Setting" {
			names = append(names, strings.TrimPrefix(eval.String(o.Words), "#")) // its name comes first
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
