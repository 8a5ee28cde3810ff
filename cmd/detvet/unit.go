package main

import (
	"encoding/json"
	"fmt"
	goversion "go/version"
	"os"
	"runtime"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

// A unit is one package, as go vet describes it in a configuration file.
type unit struct {
	unitchecker.Config
	file string
	err  error // of reading the file; the driver reads it too, and will report that
}

func readUnit(file string) *unit {
	data, err := os.ReadFile(file)
	u := &unit{file: file, err: err}
	if err != nil {
		return u
	}
	if err := json.Unmarshal(data, &u.Config); err != nil {
		u.err = fmt.Errorf("%s: %w", file, err)
	}
	return u
}

// checkRelease fails if the package is written for a newer Go than detvet can
// parse. For a dependency, the driver would fail too, but without a word.
func (u *unit) checkRelease() error {
	release, _, _ := strings.Cut(runtime.Version(), " ")
	have, need := goversion.Lang(release), goversion.Lang(u.GoVersion)
	if have != "" && goversion.Compare(need, have) > 0 {
		return fmt.Errorf("built with %s, which cannot read %s code; install detvet again with that release", have, need)
	}
	return nil
}

// skipIfDependency keeps analyzers that only report from running on a
// dependency. The engine then looks no further than its facts need.
func (u *unit) skipIfDependency(reporters []*analysis.Analyzer) {
	for _, a := range reporters {
		run := a.Run
		a.Run = func(pass *analysis.Pass) (any, error) {
			if u.VetxOnly { // -local may have changed it since
				return nil, nil
			}
			return run(pass)
		}
	}
}
