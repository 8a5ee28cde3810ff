package main

import (
	"encoding/json"
	"os"
)

// reportLocal makes the package report its findings if it is in a main module,
// even when it is wanted only as a dependency.
//
// Go 1.26 caches both kinds of run under one key. A package that was first seen
// as a dependency would otherwise have no findings when it is asked for.
func (u *unit) reportLocal() error {
	if u.err != nil || !u.VetxOnly || !u.inMainModule() {
		return u.err
	}
	u.VetxOnly = false
	data, err := json.Marshal(u.Config)
	if err != nil {
		return err
	}
	return os.WriteFile(u.file, data, 0o666)
}

// inMainModule reports whether the package is in a module that has no version.
func (u *unit) inMainModule() bool {
	if m := u.Module; m != nil { // from Go 1.27 on
		return m.Path != "" && m.Version == ""
	}
	return u.ModulePath != "" && u.ModuleVersion == ""
}
