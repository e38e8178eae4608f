// Package modules tests call sites in other people's modules, and writes the table of docs/modules.md.
//
// It is a module of its own, so that gokernel's users do not inherit its requirements. Each folder of sites has a
// foreach kernel named Site, its Inputs, and a package comment that says what it calls.
package modules
