// Package uuid calls `Parse`, `NewSHA1` and `String`.
package uuid

import "github.com/google/uuid"

var Inputs = []string{"6ba7b810-9dad-11d1-80b4-00c04fd430c8", "urn:uuid:F47AC10B-58CC-0372-8567-0E02B2C3D479", "6ba7b810", ""}

//gokernel:foreach
func Site(text string) string {
	space, err := uuid.Parse(text)
	if err != nil {
		return "invalid"
	}
	return uuid.NewSHA1(space, []byte("example.com")).String()
}
