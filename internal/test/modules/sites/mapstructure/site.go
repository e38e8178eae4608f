// Package mapstructure calls `Decode` of the host's map.
package mapstructure

import "github.com/mitchellh/mapstructure"

var Inputs = []map[string]any{{"port": 80.0}, {"port": "http"}, nil}

//gokernel:foreach
func Site(settings map[string]any) int {
	var config struct{ Port int }
	if err := mapstructure.Decode(settings, &config); err != nil {
		return -1
	}
	return config.Port
}
