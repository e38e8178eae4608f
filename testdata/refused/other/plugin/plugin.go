// Package plugin registers itself.
package plugin

import "refused/other"

func init() { other.Enrol(1) }
