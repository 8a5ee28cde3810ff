package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/unitchecker"
)

func TestLocalReadsEitherFormOfModule(t *testing.T) {
	for module, reports := range map[string]bool{
		`"ModulePath": "m"`:                            true,
		`"Module": {"Path": "m"}`:                      true,
		`"ModulePath": "m", "ModuleVersion": "v1.0.0"`: false,
		`"Module": {"Path": "m", "Version": "v1.0.0"}`: false,
		`"Module": null`:                               false,
	} {
		file := filepath.Join(t.TempDir(), "vet.cfg")
		if err := os.WriteFile(file, []byte(`{"VetxOnly": true, `+module+`}`), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := readUnit(file).reportLocal(); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var config unitchecker.Config
		if err := json.Unmarshal(data, &config); err != nil {
			t.Fatal(err)
		}
		if config.VetxOnly == reports {
			t.Errorf("%s: VetxOnly = %v", module, config.VetxOnly)
		}
	}
}
