package vet

import "testing"

func TestCheckRelease(t *testing.T) {
	for goVersion, isRefused := range map[string]bool{
		"go1.25.0":                true,
		"go1.25.9 X:jsonv2":       true,
		"go1.9":                   true,
		"go1.26rc1":               false,
		"go1.26.0":                false,
		"go1.27.3 X:jsonv2":       false,
		"go1.28-devel_1a2b3c Mon": false,
		"devel go1.28-1a2b3c":     false,
	} {
		if err := checkRelease(goVersion); (err != nil) != isRefused {
			t.Errorf("checkRelease(%q) = %v", goVersion, err)
		}
	}
}
