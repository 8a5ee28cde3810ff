package main

import (
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/detvet/detvet/analyzers"
)

func main() { multichecker.Main(analyzers.All...) }
