package vet

import (
	"fmt"
	"go/version"
	"strings"
)

// checkRelease fails for a go command that is too old, given its GOVERSION.
// Before Go 1.26, go vet mixes the JSON of its tool with its own errors, and
// shortens the paths in it, even those in the text of a fix.
func checkRelease(goVersion string) error {
	release, _, _ := strings.Cut(goVersion, " ") // experiments may follow
	if version.IsValid(release) && version.Compare(release, "go1.26") < 0 {
		return fmt.Errorf("the go command is %s, and this needs Go 1.26 or later; upgrade Go, set GOTOOLCHAIN, or use go vet -vettool", release)
	}
	return nil
}
