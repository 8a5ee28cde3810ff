// Cachekey prints the cache key of a request. The manual uses it as an example.
package main

import (
	"crypto/sha256"
	"fmt"
)

func key(path string, params map[string]string) []byte {
	text := fmt.Sprintf("%q", path)
	for name, value := range params {
		text += fmt.Sprintf(" %q=%q", name, value)
	}
	sum := sha256.Sum256([]byte(text))
	return sum[:8]
}

func main() {
	fmt.Printf("%x\n", key("/search", map[string]string{"q": "go", "page": "2"}))
}
