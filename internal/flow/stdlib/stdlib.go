// Package stdlib holds the summaries that the engine makes of the standard library's
// functions, for a host that does not analyse the standard library, such as Bazel's nogo.
// A function that has a row in package model needs none.
//
// The folder summaries has a file for each package, with a line for each function:
// its name, a space, and its encoded summary in base64. A test fails when they differ
// from what the engine now makes of the source. To write them again:
//
//	go test ./internal/flow/stdlib -update
package stdlib

import (
	"embed"
	"encoding/base64"
	"fmt"
	"strings"
)

//go:embed summaries/*.txt
var files embed.FS

// Summary returns the encoded summary of "Func" or "Type.Method" in a package, or nil.
func Summary(pkgPath, name string) []byte {
	text, err := files.ReadFile("summaries/" + FileName(pkgPath))
	if err != nil {
		return nil // no function of the package has one
	}
	for line := range strings.Lines(string(text)) {
		if key, encoded, _ := strings.Cut(line, " "); key == name {
			summary, err := base64.StdEncoding.DecodeString(encoded) // it skips the end of the line
			if err != nil {
				panic(fmt.Sprintf("the stored summary of %s.%s: %v", pkgPath, name, err))
			}
			return summary
		}
	}
	return nil
}

// FileName returns the name of the file that holds a package's summaries.
func FileName(pkgPath string) string { return strings.ReplaceAll(pkgPath, "/", "-") + ".txt" }

// Line returns the line that holds a function's summary.
func Line(name string, summary []byte) string {
	return name + " " + base64.StdEncoding.EncodeToString(summary) + "\n"
}
