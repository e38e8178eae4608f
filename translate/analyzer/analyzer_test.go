package analyzer

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

func TestAnalyzer(t *testing.T) {
	analysistest.Run(t, analysistest.TestData()+"/../../..", Analyzer,
		"./translate/analyzer/testdata/directives", "./translate/analyzer/testdata/use")
}
