package main

import (
	"encoding/json"
	"fmt"
	"os"

	"golang.org/x/tools/go/analysis/unitchecker"
)

// reportLocal makes the package report its findings if it is in a main module,
// even when it is wanted only as a dependency.
//
// Go 1.26 caches both kinds of run under one key. A package that was first seen
// as a dependency would otherwise have no findings when it is asked for.
func (u *unit) reportLocal() error {
	data, err := os.ReadFile(u.file)
	if err != nil {
		return err
	}
	var config unitchecker.Config
	if err := json.Unmarshal(data, &config); err != nil {
		return fmt.Errorf("%s: %w", u.file, err)
	}
	if !config.VetxOnly || !inMainModule(&config) {
		return nil
	}
	u.VetxOnly, config.VetxOnly = false, false
	if data, err = json.Marshal(config); err != nil {
		return err
	}
	return os.WriteFile(u.file, data, 0o666)
}

// inMainModule reports whether a package is in a module that has no version.
func inMainModule(config *unitchecker.Config) bool {
	if m := config.Module; m != nil { // from Go 1.27 on
		return m.Path != "" && m.Version == ""
	}
	return config.ModulePath != "" && config.ModuleVersion == ""
}
