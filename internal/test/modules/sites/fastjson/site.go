// Package fastjson calls `Parser.Parse` and `GetInt`.
package fastjson

import "github.com/valyala/fastjson"

var Inputs = []string{
	`{"user": {"name": "Ada", "age": 36}, "tags": ["a", "b"]}`,
	`{"tags": [], "user": {"age": -7, "name": "Zo\u00eb"}}`,
	`{"user": null}`,
	`{"user": {"age": `,
	"",
}

//gokernel:foreach
func Site(record string) int {
	var p fastjson.Parser
	v, err := p.Parse(record)
	if err != nil {
		return -1
	}
	return v.GetInt("user", "age")
}
