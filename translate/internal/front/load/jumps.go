package load

import (
	"os"
	"regexp"
)

var (
	assemblyNoise = regexp.MustCompile(`(?m)//.*|^#include .*|^#define \w+\s+\d+$`)
	assemblyJump  = regexp.MustCompile(`TEXT\s+·(\w+)(?:<\w+>)?\(SB\).*\s+(?:JMP|B)\s+·(\w+)(?:<\w+>)?\(SB\)`)
	notBlank      = regexp.MustCompile(`\S`)
)

// jumps reads files of assembly in which each function only jumps to another of its package, and returns those by
// the names that lead to them. It reports false if the files hold anything else.
func jumps(files []string) (targets map[string]string, ok bool) {
	targets = map[string]string{}
	for _, name := range files {
		content, err := os.ReadFile(name)
		text := assemblyNoise.ReplaceAllString(string(content), "")
		if err != nil || notBlank.MatchString(assemblyJump.ReplaceAllString(text, "")) {
			return nil, false
		}
		for _, m := range assemblyJump.FindAllStringSubmatch(text, -1) {
			targets[m[1]] = m[2]
		}
	}
	return targets, true
}
