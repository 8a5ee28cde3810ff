// This program is golangci-lint with the detvet plugin inside. It is what
// "golangci-lint custom" builds, but needs nothing other than modules.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/detvet/detvet/golangci"
)

func main() {
	if err := commands.Execute(buildInfo()); err != nil {
		fmt.Fprintln(os.Stderr, "golangci-lint:", err)
		if exit, ok := errors.AsType[*exitcodes.ExitError](err); ok {
			os.Exit(exit.Code)
		}
		os.Exit(exitcodes.Failure)
	}
}

func buildInfo() commands.BuildInfo {
	// With this version, golangci-lint keys its cache on the program itself, so
	// a newer detvet never gets an older one's results.
	info := commands.BuildInfo{GoVersion: runtime.Version(), Version: "(devel)", Date: "(unknown)"}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range build.Deps {
			if strings.HasPrefix(dep.Path, "github.com/golangci/golangci-lint/") {
				info.Commit = dep.Version + " with detvet"
			}
		}
	}
	return info
}
