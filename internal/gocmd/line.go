package gocmd

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Line is what a user's command line says, if it starts the go command itself.
type Line struct {
	IsGo           bool
	Verb           string   // "test"
	Dir            string   // the value of -C
	Overlay        []string // each -overlay, as "-overlay=file"
	WithoutOverlay []string // the whole line without those
}

// valueFlags are the flags of go run that may have their value in the next word.
var valueFlags = []string{
	"C", "p", "asmflags", "buildmode", "compiler", "covermode", "coverpkg", "exec", "gccgoflags", "gcflags",
	"installsuffix", "ldflags", "mod", "modfile", "overlay", "pgo", "pkgdir", "tags", "toolexec",
}

// ParseLine reads a command line, which must not be empty.
func ParseLine(args []string) Line {
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") != "go" {
		return Line{WithoutOverlay: slices.Clone(args)}
	}
	line := Line{IsGo: true, WithoutOverlay: []string{args[0]}}
	rest := args[1:]
	for len(rest) > 0 {
		name, value := cutFlag(rest[0])
		size := 1
		if slices.Contains(valueFlags, name) && !strings.Contains(rest[0], "=") && len(rest) > 1 {
			value, size = rest[1], 2
		}
		if name == "args" || rest[0] == "--" || name == "" && (line.Verb == "run" || line.Verb == "tool") {
			break // the rest is for the user's program
		}
		switch {
		case name == "C":
			line.Dir = value
		case name == "" && line.Verb == "":
			line.Verb = rest[0]
		}
		if name == "overlay" {
			line.Overlay = append(line.Overlay, "-overlay="+value)
		} else {
			line.WithoutOverlay = append(line.WithoutOverlay, rest[:size]...)
		}
		rest = rest[size:]
	}
	line.WithoutOverlay = append(line.WithoutOverlay, rest...)
	return line
}
