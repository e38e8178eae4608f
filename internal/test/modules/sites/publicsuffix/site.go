// Package publicsuffix calls `publicsuffix.PublicSuffix`.
package publicsuffix

import "golang.org/x/net/publicsuffix"

var Inputs = []string{"www.example.com", "shop.example.co.uk", "pages.github.io", "localhost"}

//gokernel:foreach
func Site(host string) string {
	suffix, _ := publicsuffix.PublicSuffix(host)
	return suffix
}
