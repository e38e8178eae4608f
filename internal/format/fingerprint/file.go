// Package fingerprint finds the top-level declarations of Go source, and sums their tokens. The translator records
// the sums, and the runtime computes them again to tell whether a kernel is stale.
//
// Comments and layout do not count, nor does a declaration's place. Sums are in users' generated files, so the way
// to compute one never changes.
package fingerprint

import (
	"slices"
	"strconv"
	"strings"
)

// A File is Go source, split into declarations.
type File struct {
	Name    string
	Package string
	Decls   []Decl

	text    string
	build   string             // its //go:build line
	imports map[[2]string]bool // by name and path; the name is "" unless the file gives one
}

// A Decl is one name that a file declares.
type Decl struct {
	Name string // a method's is "T.Area"
	File *File

	keyword    string
	offset     int
	text       string   // of a constant without a value, that of the one which it repeats
	body       int      // where a function's starts in text
	directives []string // of a function
	index      int      // among the names of its line
	iota       int
}

// Parse splits a file. Text that is not Go gives some declarations, and no error.
func Parse(name, text string) *File {
	f := &File{Name: name, text: strings.TrimPrefix(text, "\uFEFF"), imports: map[[2]string]bool{}}
	l := &lexer{text: f.text}
	for keyword := l.next(); keyword != ""; keyword = l.next() {
		switch keyword {
		case "package":
			if i := slices.IndexFunc(l.directives, func(d string) bool { return strings.HasPrefix(d, "//go:build") }); i >= 0 {
				f.build = l.directives[i]
			}
			f.Package = l.next()
		case "func":
			f.function(l)
		case "import", "const", "var", "type":
			f.group(l, keyword)
		case ";":
			continue
		}
		l.directives = nil
	}
	return f
}

// rest passes a declaration, from its current token on. It returns the end of its text, where its last block starts,
// and the token after it.
func (l *lexer) rest(token string) (end, block int, after string) {
	end = l.start
	for ; token != "" && token != ";" && token != ")"; token = l.next() {
		if token == "{" {
			block = l.start
		}
		l.skip(token)
		end = l.end
	}
	return end, block, token
}

func (f *File) function(l *lexer) {
	d := Decl{File: f, keyword: "func", offset: l.start, directives: l.directives}
	token := l.next()
	if token == "(" {
		receiver := *l
		for t := receiver.next(); t != "" && t != "[" && t != ")"; t = receiver.next() {
			if isWord(t[0]) {
				d.Name = t + "."
			}
		}
		l.skip(token)
		token = l.next()
	}
	d.Name += token
	end, block, _ := l.rest(token)
	if block == 0 {
		block = end
	}
	d.text, d.body = f.text[d.offset:end], block-d.offset
	f.Decls = append(f.Decls, d)
}

func (f *File) group(l *lexer, keyword string) {
	token := l.next()
	grouped := token == "("
	if grouped {
		token = l.next()
	}
	var text string
	for n := 0; token != "" && token != ")"; n, token = n+1, l.next() {
		start, names := l.start, []string{token}
		for token = l.next(); token == ","; token = l.next() {
			names = append(names, l.next())
		}
		repeats := keyword == "const" && (token == ";" || token == ")")
		end, _, after := l.rest(token)
		if !repeats {
			text = f.text[start:end]
		}
		if keyword == "import" {
			f.addImport(names[0], token)
			names = nil
		}
		for i, name := range names {
			f.Decls = append(f.Decls, Decl{Name: name, File: f, keyword: keyword, offset: start, text: text, index: i, iota: n})
		}
		if !grouped || after != ";" {
			return
		}
	}
}

func (f *File) addImport(first, second string) {
	if path, err := strconv.Unquote(first); err == nil {
		f.imports[[2]string{"", path}] = true
	} else if path, err := strconv.Unquote(second); err == nil {
		f.imports[[2]string{first, path}] = true
	}
}

// Imports reports whether the file imports a path, under that name or under the package's own.
func (f *File) Imports(name, path string) bool {
	return f.imports[[2]string{name, path}] || f.imports[[2]string{"", path}]
}

// Line returns where the declaration starts.
func (d Decl) Line() int { return 1 + strings.Count(d.File.text[:d.offset], "\n") }
