package main

import (
	"context"
	"fmt"
	"path"
	"strings"
	"text/tabwriter"

	"github.com/gokernel/gokernel/mapping"
)

func mappings(_ context.Context, c *call) error {
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	pkg := ""
	for _, row := range mapping.Rows() {
		if row.Package != pkg { // a line without tabs starts new columns
			if pkg != "" {
				fmt.Fprintln(table)
			}
			pkg = row.Package
			fmt.Fprintln(table, "package", pkg)
		}
		fmt.Fprintf(table, "  %s.%s%s\t%s\n", path.Base(pkg), row.Name, strings.TrimPrefix(row.Signature, "func"), becomes(row))
	}
	return table.Flush()
}

func becomes(row mapping.Row) string {
	text := row.C
	switch {
	case row.Go != "":
		text = "Go: " + path.Base(row.Go)
	case row.Refused != "":
		text = "refused: it " + row.Refused
	case row.Primitive != "":
		text = "built in: " + string(row.Primitive)
	}
	if row.Fast != "" {
		text += "; with fastmath " + row.Fast
	}
	if row.Native != "" {
		text += "; on float32 with fastmath " + row.Native
	}
	return text
}
