// Package jsonparser calls `GetString`.
package jsonparser

import "github.com/buger/jsonparser"

var Inputs = []string{
	`{"user": {"name": "Ada", "age": 36}, "tags": ["a", "b"]}`,
	`{"tags": [], "user": {"age": -7, "name": "Zo\u00eb"}}`,
	`{"user": null}`,
	`{"user": {"age": `,
	"",
}

//gokernel:foreach
func Site(record string) string {
	name, err := jsonparser.GetString([]byte(record), "user", "name")
	if err != nil {
		return "unknown"
	}
	return name
}
