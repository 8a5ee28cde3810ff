// Package nogo tests detvet's analyzers in nogo, the analysis driver of Bazel's rules_go.
//
// Bazel itself is not run. The tests build the driver, and the builder that starts
// it, from the source of rules_go, and give them the arguments that Bazel's rules do.
package nogo

import _ "github.com/bazelbuild/rules_go/go/runfiles" // keeps rules_go in go.mod
