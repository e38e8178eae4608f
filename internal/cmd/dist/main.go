// Dist packs the module in the current folder into dist/, for make dist.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/gokernel/gokernel/internal/dist"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: dist VERSION")
	}
	archive, err := dist.Write("dist", ".", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("wrote", archive)
}
