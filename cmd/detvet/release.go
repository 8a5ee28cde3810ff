package main

import (
	"encoding/json"
	"fmt"
	goversion "go/version"
	"os"
	"runtime"
	"strings"
)

// checkRelease fails if the package of a go vet configuration is written for a
// newer Go than detvet can parse. For a dependency, the driver would fail too,
// but without a word. Other faults of the file are left to the driver.
func checkRelease(file string) error {
	var unit struct{ GoVersion string }
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &unit) != nil {
		return nil
	}
	release, _, _ := strings.Cut(runtime.Version(), " ")
	have, need := goversion.Lang(release), goversion.Lang(unit.GoVersion)
	if have != "" && goversion.Compare(need, have) > 0 {
		return fmt.Errorf("built with %s, which cannot read %s code; install detvet again with that release", have, need)
	}
	return nil
}
