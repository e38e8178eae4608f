// Package glob calls `Match` on a package-level pattern.
package glob

import "github.com/gobwas/glob"

var Inputs = []string{"api.github.com", "api.gi.hub.com", "www.example.org", ""}

var pattern = glob.MustCompile("{api,www}.*.com", '.')

//gokernel:foreach
func Site(s string) bool { return pattern.Match(s) }
