// Beam runs a kernel over batches in an Apache Beam pipeline. README.md says how to submit it to a cluster.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/direct" // in process, and it opens no port
)

var (
	runner  = flag.String("runner", "direct", "direct; or, with the cluster build tag, flink or dataflow")
	output  = flag.String("output", "longest.txt", "the file to write")
	batches = flag.Int("batches", 16, "how many batches of 65,536 numbers")
)

func run(ctx context.Context, runner, output string, batches int) error {
	pipeline, s := beam.NewPipelineWithRoot()
	textio.Write(s, output, longest(s, batches))
	_, err := beam.Run(ctx, runner, pipeline)
	return err
}

func main() {
	flag.Parse()
	beam.Init()
	if *batches < 1 {
		log.Fatal("-batches must be at least 1")
	}
	if err := run(context.Background(), *runner, *output, *batches); err != nil {
		log.Fatal(err)
	}
}
