package generators

import (
	"bytes"
	"fmt"

	goimports "golang.org/x/tools/imports"
)

func processed(values map[string]int) ([]byte, error) {
	source := bytes.NewBufferString("package p\n")
	for name, value := range values { // want `warning: .* reaches the code that goimports.Process generates`
		fmt.Fprintf(source, "const %s = %d\n", name, value)
	}
	return goimports.Process("p.go", source.Bytes(), nil)
}
