// Package ulid calls `ParseStrict` and `Time`.
package ulid

import "github.com/oklog/ulid/v2"

var Inputs = []string{"01ARZ3NDEKTSV4RRFFQ69G5FAV", "01ARZ3NDEKTSV4RRFFQ69G5FA!", ""}

//gokernel:foreach
func Site(s string) uint64 {
	id, err := ulid.ParseStrict(s)
	if err != nil {
		return 0
	}
	return id.Time()
}
