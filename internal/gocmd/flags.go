package gocmd

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// keptFlags are the flags in GOFLAGS that decide which code is built, or how.
// All others are dropped, so that a flag of a later Go release is too. Among
// them are those that change what go vet does (-fix, -n, -vettool, -toolexec)
// or prints (-json, -diff, -c, -x), and those of go list (-f, -m, -find, -deps).
var keptFlags = []string{
	"tags", "race", "msan", "asan",
	"compiler", "gcflags", "gccgoflags", "asmflags", "installsuffix", "pkgdir", "trimpath",
	"p",
}

// moduleFlags are kept too, unless modules are off. The go command then ignores
// them in GOFLAGS, but refuses them as arguments.
var moduleFlags = []string{"mod", "modfile", "modcacherw"}

// splitFlags splits a value of GOFLAGS as the go command does: at white space,
// except in a word that is quoted as a whole.
func splitFlags(value string) ([]string, error) {
	const space = " \t\r\n"
	var words []string
	for {
		if value = strings.TrimLeft(value, space); value == "" {
			return words, nil
		}
		word, rest := value, ""
		if quote := value[:1]; quote == `"` || quote == "'" {
			var closed bool
			if word, rest, closed = strings.Cut(value[1:], quote); !closed {
				return nil, fmt.Errorf("%s has no closing quote", strings.TrimSpace(value))
			}
		} else if i := strings.IndexAny(value, space); i >= 0 {
			word, rest = value[:i], value[i:]
		}
		if !strings.HasPrefix(word, "-") {
			return nil, fmt.Errorf("%q is not a flag; write a flag's value as -name=value", word)
		}
		words, value = append(words, word), rest
	}
}

// ParentTrimsPaths reports whether the go command that has started this program
// has -trimpath in GOFLAGS. It exports that variable even if "go env -w" has set it.
func ParentTrimsPaths() bool {
	words, _ := splitFlags(os.Getenv("GOFLAGS")) // the go command has accepted it
	return IsOn(words, "trimpath")
}

// IsOn reports whether a list of arguments leaves a boolean flag switched on.
func IsOn(args []string, flag string) bool {
	on := false
	for _, arg := range args {
		if name, value := cutFlag(arg); name == flag {
			on, _ = strconv.ParseBool(value)
			on = on || value == ""
		}
	}
	return on
}

// cutFlag takes "-name=value" apart. The name is empty if arg is not a flag.
func cutFlag(arg string) (name, value string) {
	if !strings.HasPrefix(arg, "-") {
		return "", ""
	}
	name, value, _ = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name, value
}
