// Package format2hints holds frozen generated files with the records for memory that decides no loop, and for settings of
// GODEBUG. Never regenerate them.
package format2hints

import "net/url"

//gokernel:foreach
func churn(n int32) (sum int32) {
	for range 1000 {
		sum += n*sum + 1
	}
	return sum
}

//gokernel:foreach
func keys(query string) int {
	values, _ := url.ParseQuery(query)
	return len(values)
}
