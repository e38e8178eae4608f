// Package bloom calls `TestString` on the host's filter.
package bloom

import "github.com/bits-and-blooms/bloom/v3"

var Inputs = []string{"ada", "grace", "a longer key, of more than sixteen bytes", ""}

var filter = bloom.NewWithEstimates(100, 0.01).AddString("ada").AddString("")

//gokernel:foreach
func Site(key string) bool { return filter.TestString(key) }
