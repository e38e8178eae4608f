// Dist packs the module in the current folder into dist/, for make dist.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/gokernel/gokernel/internal/cmd/dist/release"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: dist VERSION")
	}
	archive, err := release.Write("dist", ".", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("wrote", archive)
}
