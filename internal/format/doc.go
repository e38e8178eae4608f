// Package format defines gokernel_gen.cl: OpenCL C in sections that are built apart, and a description of each
// kernel. The translator writes it and the runtime reads it.
//
// Users check these files in, and every later runtime must run them. So a word that has been written to a file
// never changes its meaning. The Go names are free to change.
//
// # Sections
//
// A line that starts with "//gokernel:" opens a section:
//
//	//gokernel:format 2
//	//gokernel:generation ID                  the .go file of the pair has the same
//	//gokernel:kernel KEY CRC ATTRIBUTE...    a [Kernel], as records
//	//gokernel:code NAME USED...              C, and the names of the sections that it uses
//	//gokernel:?sources KEY CRC               a kernel's [Sources], as records
//	//gokernel:end
//
// # Records
//
// A record is a comment line: a word, and then attributes, as name=value or, for a flag, the name alone. An
// attribute that is zero is left out. Tabs nest a record in the one above, and "//+" continues a long line.
//
//	//gokernel:kernel k_clear 6a1f03c2 name=clear
//	//	node arguments direct copied
//	//		link path=0 to=s
//	//	node s size=4 direct written
//	//	input len(s) kind=length node=s
//	//	input grid.x kind=grid
//	//	step %1 = sub len(s) grid.x
//	//	variant fast entry=k_clear_fast dims=x
//	//		param buffer of=s
//	//		require %1 in [0,max]
//
// The steps are operations of package guard on inputs, earlier steps, numbers and intervals. Variants share them.
//
// # Additions
//
// A reader skips a section, record or attribute that it does not know if its name starts with "?". It answers any
// other unknown name, operation or kind with "upgrade". The checksum tells that case from damage. So most additions
// need no new Version, and cost nothing to the kernels that do not use them.
//
// To add a field, give it a tag, `wire:"name"`, whose zero value means what files without it meant. A slice of
// structs or of strings becomes records, and anything else an attribute. After a comma, a tag may say:
//
//	first   the value comes right after the record's word, without a name
//	label   as first, and other records refer to this one by it
//	node    the number is a node's, and is written as its label
//	step    the number is a step's, in the variant's guard
//	index   the number counts what the Param's kind says
package format
