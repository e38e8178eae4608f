package mapping

// fmtRows covers package fmt, which finds its operands' types by reflection.
func fmtRows() []Row {
	const (
		prints = "writes to the host's standard output; use println, or write the text of fmt.Sprintf or fmt.Appendf to an argument"
		scans  = "uses reflection; take the text apart with strings.Cut and package strconv"
	)
	rows := []Row{{Name: "Errorf", Signature: "func(string, ...any) error", Primitive: Format}}
	for suffix, operands := range map[string]string{"": "...any) ", "f": "string, ...any) ", "ln": "...any) "} {
		rows = append(rows,
			Row{Name: "Sprint" + suffix, Signature: "func(" + operands + "string", Primitive: Format},
			Row{Name: "Append" + suffix, Signature: "func([]byte, " + operands + "[]byte", Primitive: Format},
			Row{Name: "Fprint" + suffix, Signature: "func(io.Writer, " + operands + "(int, error)", Primitive: Format},
			Row{Name: "Print" + suffix, Signature: "func(" + operands + "(int, error)", Refused: prints},
			Row{Name: "Sscan" + suffix, Signature: "func(string, " + operands + "(int, error)", Refused: scans},
			Row{Name: "Fscan" + suffix, Signature: "func(io.Reader, " + operands + "(int, error)", Refused: scans},
		)
	}
	return in("fmt", rows...)
}
