// Package gjson calls `Get` and `Int`.
package gjson

import "github.com/tidwall/gjson"

var Inputs = []string{
	`{"user": {"name": "Ada", "age": 36}, "tags": ["a", "b"]}`,
	`{"tags": [], "user": {"age": -7.5e1, "name": "Zo\u00eb"}}`,
	`{"us\u0065r": {"age": "12"}}`,
	`{"user": null}`,
	`{"user": {"age": `,
	"",
}

//gokernel:foreach
func Site(record string) int64 { return gjson.Get(record, "user.age").Int() }
