// Gokernel-vet reports mistakes in the use of gokernel. It runs by itself, or under go vet:
//
//	go get -tool github.com/gokernel/gokernel/cmd/gokernel-vet
//	go vet -vettool="$(go tool -n gokernel-vet)" ./...
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/gokernel/gokernel/translate/analyzer"
)

func main() { singlechecker.Main(analyzer.Analyzer) }
