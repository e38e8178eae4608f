// Package standin holds plain Go that the translator reads in place of standard functions that it cannot.
//
// Nothing links it: the tool embeds its source, and loads it beside every package that has kernels. So it imports
// next to nothing, and no function recurses on ordinary input.
package standin
