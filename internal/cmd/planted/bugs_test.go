package main

import (
	"go/parser"
	"go/token"
	"testing"
)

// The bugs are planted by their text, so a change to the compiler can leave one without a place.
func TestEachBugHasItsPlace(t *testing.T) {
	sources, err := readSources("../../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range bugs {
		path, text, err := b.plant(sources)
		if err == nil {
			_, err = parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		}
		if err != nil {
			t.Errorf("%s: %v", b.where, err)
		}
	}
}
