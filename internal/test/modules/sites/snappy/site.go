// Package snappy calls `Encode` and `Decode`.
package snappy

import (
	"strings"

	"github.com/golang/snappy"
)

var Inputs = []string{"", "a", "twelve bytes", "héllo, 世界", strings.Repeat("0123456789", 13), strings.Repeat("go, gopher! ", 99)}

//gokernel:foreach
func Site(text string) [2]string {
	packed := snappy.Encode(nil, []byte(text))
	unpacked, err := snappy.Decode(nil, packed)
	if err != nil {
		panic(err)
	}
	return [2]string{string(packed), string(unpacked)}
}
