// Package goversion calls `NewVersion` and `Segments`.
package goversion

import "github.com/hashicorp/go-version"

var Inputs = []string{"1.2.3", "v2.0.0-rc.1+meta", "x", ""}

//gokernel:foreach
func Site(s string) int {
	v, err := version.NewVersion(s)
	if err != nil {
		return -1
	}
	return v.Segments()[0]
}
