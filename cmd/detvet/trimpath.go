package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// printCheckoutID answers go vet's -V=full with an ID of this program and of the checkout.
//
// The ID is a part of the cache key. With -trimpath nothing else in the key names
// a folder, so a second checkout would get the findings and the fixes of the
// first, with the paths of the first.
func printCheckoutID() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	_, err = fmt.Printf("detvet version devel buildID=%x\n", sha256.Sum256(append(program, moduleRoot(dir)...)))
	return err
}

// moduleRoot returns the nearest folder from dir upwards that has a go.mod, or else dir.
func moduleRoot(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			return root
		}
	}
	return dir
}
