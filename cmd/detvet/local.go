package main

import (
	"encoding/json"
	"fmt"
	"os"

	"golang.org/x/tools/go/analysis/unitchecker"
)

// reportLocal makes the package of a go vet configuration report its findings
// if it is in a main module, even when it is wanted only as a dependency.
//
// Go 1.26 caches both kinds of run under one key. A package that was first seen
// as a dependency would otherwise have no findings when it is asked for.
func reportLocal(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var unit unitchecker.Config
	if err := json.Unmarshal(data, &unit); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if !unit.VetxOnly || !inMainModule(&unit) {
		return nil
	}
	unit.VetxOnly = false
	if data, err = json.Marshal(unit); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}

// inMainModule reports whether a package is in a module that has no version.
func inMainModule(unit *unitchecker.Config) bool {
	if m := unit.Module; m != nil { // from Go 1.27 on
		return m.Path != "" && m.Version == ""
	}
	return unit.ModulePath != "" && unit.ModuleVersion == ""
}
