// Package semver calls `StrictNewVersion` and `Compare`.
package semver

import "github.com/Masterminds/semver/v3"

var Inputs = []string{"1.2.3", "1.4.0-rc.1", "1.4.0+build.5", "2.0.0", "1.04.0", "latest"}

var least = semver.MustParse("1.4.0")

//gokernel:foreach
func Site(text string) int {
	v, err := semver.StrictNewVersion(text)
	if err != nil {
		return -2
	}
	return v.Compare(least)
}
