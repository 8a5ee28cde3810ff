// Package app is the code that the stored files beside it are about. They stand
// for files that users have, so none of them may change.
package app

import (
	"crypto/sha256"
	"fmt"
)

type Cache struct{ params map[string]string }

func (c *Cache) Key() [32]byte {
	text := ""
	for name, value := range c.params {
		text += fmt.Sprintf(" %q=%q", name, value)
	}
	return sha256.Sum256([]byte(text))
}

func Show(sets map[string]map[string]bool) {
	for größe := range sets["a \"b\""] {
		fmt.Println(größe)
	}
	for größe := range sets["a \"b\""] {
		fmt.Println(größe)
	}
}
