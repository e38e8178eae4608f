// Package protowire calls `protowire.ConsumeTag` and `ConsumeFieldValue`.
package protowire

import "google.golang.org/protobuf/encoding/protowire"

var Inputs = [][]byte{{8, 150, 1, 18, 2, 104, 105}, {8}, nil}

//gokernel:foreach
func Site(b []byte) (sum int) {
	for len(b) > 0 {
		number, kind, n := protowire.ConsumeTag(b)
		if n < 0 {
			return n
		}
		m := protowire.ConsumeFieldValue(number, kind, b[n:])
		if m < 0 {
			return m
		}
		b, sum = b[n+m:], sum+int(number)
	}
	return sum
}
